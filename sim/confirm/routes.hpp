#pragma once

#include <vector>

#include "confirm/course.hpp"
#include "explore/explore.hpp"

namespace loopsim {

/// The schedules that lead to each outcome. The search's own needs the least delay, but may also need work to take no
/// time at all; a seed's never does.
std::vector<std::vector<Schedule>> schedules_by_outcome(Subject& subject, const Settings& settings,
                                                        const Exploration& exploration, const ExploreOptions& options);

/// The few of their courses that a real machine is likeliest to keep, best first.
std::vector<Course> best_courses(Subject& subject, const Settings& settings, const std::vector<Schedule>& schedules);

}  // namespace loopsim
