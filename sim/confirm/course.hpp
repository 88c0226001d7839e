#pragma once

#include <vector>

#include "confirm/plan_format.hpp"
#include "explore/run.hpp"

namespace loopsim {

/// The reading at waypoint `to` is at least `ms` after that at `from`. If `to` comes first, it is a deadline.
struct Gap {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::int64_t ms = 0;

  [[nodiscard]] bool is_deadline() const { return to < from; }
};

/// What decided a simulated run. A real run that keeps the gaps and the order of the gates has the same outcome.
struct Course {
  Schedule schedule;
  std::vector<Waypoint> waypoints;
  std::vector<Nanos> declared;  ///< By waypoint: how long the main thread has had to work by then.
  std::vector<Gap> gaps;
  std::vector<Gate> gates;
  std::uint32_t trips = 0;
  Nanos duration = 0;
  /// Time shows in ways that the gaps do not cover: on the monotonic clock, or by a packet that is held back.
  bool needs_pauses = false;
};

/// Replays the schedule. The course of a very long run covers only its beginning.
Course chart_course(Subject& subject, const Settings& settings, const Schedule& schedule);

}  // namespace loopsim
