// What the targets share, and the function that libFuzzer calls.

#include "target.hpp"

#include <array>
#include <sstream>
#include <stdexcept>

#include "base/error.hpp"
#include "report/explore_report.hpp"
#include "report/run_report.hpp"

namespace loopsim::fuzz {

void require(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(std::string("it is not true that ") + claim);
}

Settings cramped(NodeVersion node) {
  Settings settings;
  settings.profile = nearest_profile(node);
  settings.limits.callbacks = 60;
  settings.limits.pending = 20;
  settings.limits.output_bytes = 4096;
  return settings;
}

void run_and_replay(Subject& subject, const Settings& settings, const Schedule& schedule, std::size_t variant) {
  constexpr std::array kFormats{TraceFormat::Text, TraceFormat::Json, TraceFormat::Perfetto};
  std::ostringstream report;
  const RunResult first = report_run(subject, settings, schedule, {}, kFormats.at(variant % kFormats.size()), report);
  try {
    const RunResult second = run(subject, settings, decode_schedule(encode(first.schedule)));
    require(second.output == first.output && second.order == first.order, "a run's schedule replays it");
  } catch (const InputError& error) {
    throw std::logic_error(std::string("a run's own schedule is refused: ") + error.what());
  }
}

void explore_briefly(Subject& subject, const Settings& settings, std::size_t variant) {
  ExploreOptions options;
  options.seeds = 2;
  options.max_states = 30;
  options.max_outcomes = 3;
  const Findings findings = assess(subject, settings, options.stall, explore(subject, settings, options));
  std::ostringstream report;
  if (variant % 2 == 0) {
    write_exploration_text({&findings, 1}, {}, report);
  } else {
    write_exploration_json({&findings, 1}, {}, report);
  }
}

std::optional<std::string> get_input_error(std::string_view input) {
  try {
    try_input(input);
    return std::nullopt;
  } catch (const InputError& error) {
    require(*error.what() != '\0', "a refusal gives a cause");
    return error.what();
  }
}

}  // namespace loopsim::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  loopsim::fuzz::get_input_error({reinterpret_cast<const char*>(data), size});
  return 0;
}
