#pragma once

#include <string>

#include "loop/ending.hpp"
#include "loop/program.hpp"
#include "loop/settings.hpp"
#include "timing/schedule.hpp"

namespace loopsim {

struct RunResult {
  std::string output;
  std::string stderr_text;
  Ending ending;
  Schedule schedule;  ///< Replays this run.
  Nanos duration = 0;
  Nanos delay = 0;          ///< All the time that the input does not declare.
  std::uint64_t order = 0;  ///< A hash of which callbacks ran, in order.
};

/// One run on the concrete clock. With an observer it is traced. Throws InputError if the schedule has been run
/// before and no longer fits.
RunResult run(Subject& subject, const Settings& settings, const Schedule& schedule, Observer* observer = nullptr);

/// One of many runs, of which only the ending is wanted.
Ending run_for_ending(Subject& subject, const Settings& settings, const Schedule& schedule);

}  // namespace loopsim
