#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/options.hpp"
#include "report/context.hpp"
#include "scenario/scenario.hpp"

namespace loopsim {

bool is_scenario_path(const std::string& path);
bool is_program_path(const std::string& path);

/// The file itself, or the scenarios and programs directly in a folder, sorted. Throws InputError if it is not there.
std::vector<std::string> inputs_at(const std::string& path);

/// For "-", which is standard input, too.
std::string name_in_messages(const std::string& path);

/// Throws InputError. `error` is an errno.
[[noreturn]] void refuse_reading(const std::string& path, int error);

/// A whole file, or standard input for "-". Throws InputError if it cannot be read or passes the limit.
std::string read_file(const std::string& path, std::size_t max_bytes);

/// A scenario or a program, ready to run as the options say.
class Input {
 public:
  /// Throws InputError. `options` must outlive this object.
  Input(std::string path, const Options& options);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input() = default;

  [[nodiscard]] Subject& subject() const { return *subject_; }
  [[nodiscard]] bool is_scenario() const { return scenario_.has_value(); }
  /// Empty for a program.
  [[nodiscard]] const std::string& scenario_text() const { return scenario_text_; }
  [[nodiscard]] std::span<const Expectation> expectations() const;

  /// The versions that `--node`, the schedule or the scenario asks for, else `fallback`, else the runtime's or the
  /// default.
  [[nodiscard]] std::vector<NodeVersion> wanted_nodes(const std::vector<NodeVersion>& fallback = {}) const;

  /// With the nearest profile. A bare major takes the minor of the schedule, else of the runtime, if it is theirs.
  [[nodiscard]] Settings machine(NodeVersion node) const;

  /// One for each profile; they refer to this object. Gives notice of a version that has no profile of its own.
  [[nodiscard]] std::vector<Settings> machines(const std::vector<NodeVersion>& nodes) const;

  [[nodiscard]] ReportContext context(bool colour) const;

 private:
  [[nodiscard]] Profile select_profile(NodeVersion node) const;

  std::string path_;
  const Options& options_;
  std::string scenario_text_;
  std::optional<Scenario> scenario_;
  std::optional<Runtime> runtime_;
  std::unique_ptr<Subject> subject_;
};

}  // namespace loopsim
