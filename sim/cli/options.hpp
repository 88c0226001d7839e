#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "confirm/confirm_options.hpp"
#include "explore/explore.hpp"
#include "host/host.hpp"
#include "report/exit_codes.hpp"

namespace loopsim {

/// Lower than a scenario's, so that a program that never ends is stopped within seconds.
inline constexpr std::uint64_t kDefaultProgramCallbacks = 250'000;

struct CommandSpec;
struct OptionSpec;

/// An option as it was typed.
struct GivenOption {
  const OptionSpec* spec = nullptr;
  std::string value;
};

/// A command line that has been read and checked.
struct Options {
  std::vector<std::string> invoked_as;  ///< The words that start loopsim in the user's shell.
  const CommandSpec* command = nullptr;
  std::vector<std::string> operands;
  std::vector<GivenOption> given;

  bool help = false;
  bool version = false;
  std::string format = "text";  ///< One of the command's formats.
  std::string output;           ///< Empty for standard output.

  std::vector<NodeVersion> nodes;  ///< As asked for: not always majors that have a profile.
  std::optional<unsigned> pool_size;
  std::optional<Latency> disk_latency;
  std::optional<Latency> net_latency;
  RunLimits limits;
  HostOptions host;  ///< All but `program`.

  std::optional<std::uint64_t> seed;
  std::optional<Schedule> schedule;
  ExploreOptions exploring;
  bool one_outcome = false;
  ConfirmOptions confirming;

  std::string expected_folder;
  bool update = false;

  /// Whether the user reads the report at once, so that standard error need not repeat it.
  [[nodiscard]] bool shows_text() const { return format == "text" && output.empty(); }
  [[nodiscard]] bool has(std::string_view option) const;

  /// Throws InputError, naming the option, if the value is bad or the option has been given already.
  void set(const OptionSpec& option, const std::string& value);
  /// If UV_THREADPOOL_SIZE is set and `--pool-size` is not, sets the option, so that replay commands and expected
  /// results record it. Its value is `forced_size` if there is one, or else the variable's.
  void inherit_pool_size(std::optional<unsigned> forced_size = {});
};

}  // namespace loopsim
