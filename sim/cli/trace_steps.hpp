#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "explore/run.hpp"

namespace loopsim {

/// A callback, or a wait in poll, as `check` pins it.
struct TraceStep {
  std::uint64_t iteration = 0;
  std::string phase;
  Nanos at = 0;
  Nanos end = 0;
  std::string what;   ///< Such as "setTimeout save" or "wait for pool".
  std::string where;  ///< A scenario's step, or a program's file.
  int line = 0;       ///< In that file. Only shown, since moving code changes no order.
  std::string output;
  std::string error;  ///< The first line of what it threw.
};

struct StepsOfRun {
  std::vector<TraceStep> steps;
  RunResult result;
};

/// Makes one traced run. Errors name files below `folder` by relative paths.
StepsOfRun trace_steps(Subject& subject, const Settings& settings, const Schedule& schedule, const std::string& folder);

/// Printable lines that show the first difference in its context; none if the traces agree.
std::vector<std::string> show_divergence(const std::vector<TraceStep>& expected, const std::vector<TraceStep>& actual);

/// `text` as a short quotation. If it has to be cut, it shows the place where it parts from `other`.
std::string excerpt(std::string_view text, std::string_view other = {});

}  // namespace loopsim
