#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "loop/program.hpp"
#include "scenario/expectations.hpp"

namespace loopsim {

inline constexpr int kScenarioFormat = 1;
inline constexpr std::size_t kMaxScenarioBytes = std::size_t{32} << 20U;

struct Script;

/// A scenario that has been read and checked. Cheap to copy.
struct Scenario {
  std::string name;  ///< Empty if it states none.
  std::string description;
  std::optional<NodeVersion> node;  ///< As stated: not always a major that has a profile.
  std::optional<unsigned> pool_size;
  std::optional<Latency> disk_latency;
  std::optional<Latency> net_latency;
  bool is_module = false;
  std::vector<Expectation> expectations;
  std::shared_ptr<const Script> script;
};

/// Throws InputError: "file:line:column: cause". Traces name the last part of `file`.
Scenario parse_scenario(std::string_view text, const std::string& file);

/// The subject shares what it needs, so the scenario need not outlive it.
std::unique_ptr<Subject> make_subject(const Scenario& scenario);

/// A program for real Node with the same outcomes: an ES module (save it as .mjs) if `is_module`, else CommonJS.
/// It creates the scenario's files in the working directory. `pool_size` is left to UV_THREADPOOL_SIZE.
std::string to_javascript(const Scenario& scenario);

/// The JSON Schema of a scenario, for editors.
std::string json_schema();

}  // namespace loopsim
