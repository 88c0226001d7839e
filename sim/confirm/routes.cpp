#include "confirm/routes.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "confirm/bounds.hpp"

namespace loopsim {
namespace {

constexpr std::uint64_t kSeedsScanned = 400;
constexpr std::size_t kMostSchedules = 12;
constexpr std::size_t kMostCourses = 4;
/// What happens on a slow machine leaves a real one time to spare.
constexpr Nanos kSlowness = 16;

Schedule slowed(Schedule schedule) {
  for (Nanos& cost : schedule.costs.typical) cost = std::min(cost * kSlowness, 4 * kMillisecond);
  return schedule;
}

}  // namespace

std::vector<std::vector<Schedule>> schedules_by_outcome(Subject& subject, const Settings& settings,
                                                        const Exploration& exploration, const ExploreOptions& options) {
  std::vector<std::vector<Schedule>> schedules;
  std::map<std::pair<std::uint64_t, int>, std::size_t> by_ending;
  for (const Outcome& outcome : exploration.outcomes) {
    StreamHash output;
    output.append(outcome.output);
    by_ending[{output.value(), outcome.exit_code}] = schedules.size();
    schedules.push_back({outcome.schedule});
    if (outcome.seed && outcome.seed != outcome.schedule.seed) {
      schedules.back().push_back(options.schedule(outcome.seed, settings));
    }
  }
  if (schedules.size() < 2) return schedules;
  for (std::uint64_t seed = 1; seed <= kSeedsScanned && !options.is_interrupted(); ++seed) {
    const Schedule usual = options.schedule(seed, settings);
    const Schedule schedule = seed <= kSeedsScanned / 2 ? slowed(usual) : usual;
    const Ending ending = run_for_ending(subject, settings, schedule);
    if (ending.cut) break;
    const auto found = by_ending.find({ending.output_hash, ending.exit_code});
    if (found != by_ending.end() && schedules[found->second].size() < kMostSchedules) {
      schedules[found->second].push_back(schedule);
    }
  }
  return schedules;
}

std::vector<Course> best_courses(Subject& subject, const Settings& settings, const std::vector<Schedule>& schedules) {
  std::multimap<double, Course> by_risk;
  for (const Schedule& schedule : schedules) {
    Course course = chart_course(subject, settings, schedule);
    const double risk = risk_of(course);
    by_risk.emplace(risk, std::move(course));
    if (by_risk.size() > kMostCourses) by_risk.erase(std::prev(by_risk.end()));
  }
  std::vector<Course> courses;
  for (auto& [risk, course] : by_risk) courses.push_back(std::move(course));
  return courses;
}

}  // namespace loopsim
