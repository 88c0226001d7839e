#include "confirm/plan.hpp"

#include <span>

#include "confirm/bounds.hpp"

namespace loopsim {
namespace {

constexpr Nanos kExtraPatience = 1000 * kMillisecond;

template <class Item>
void append(std::string& bytes, std::span<const Item> items) {
  bytes.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
}

std::vector<TripGates> gates_by_trip(const Course& course) {
  std::vector<TripGates> trips(course.trips, {kNoGate, kNoGate, kNoGate});
  for (std::uint32_t index = 0; index < course.gates.size(); ++index) {
    const Gate& gate = course.gates[index];
    if (gate.is_passed == 0) trips[gate.trip][static_cast<std::size_t>(gate.point)] = index;
  }
  return trips;
}

}  // namespace

std::string plan_to_follow(const Course& course, const Tactics& tactics) {
  std::vector<Waypoint> waypoints = course.waypoints;
  std::vector<Bound> bounds;
  const std::vector<std::vector<Bound>> by_waypoint = bounds_of(course, tactics.margin_ms);
  for (std::size_t index = 0; index < waypoints.size(); ++index) {
    Waypoint& waypoint = waypoints[index];
    waypoint.first_bound = static_cast<std::uint32_t>(bounds.size());
    waypoint.bounds = static_cast<std::uint32_t>(by_waypoint[index].size());
    bounds.insert(bounds.end(), by_waypoint[index].begin(), by_waypoint[index].end());
    const bool pauses = tactics.copies_pauses && course.needs_pauses && waypoint.pause >= kMillisecond;
    waypoint.pause = pauses ? waypoint.pause + tactics.margin_ms * kMillisecond : 0;
    if (waypoint.kind == Waypoint::Kind::Date && !tactics.follows_dates) {
      waypoint.value = kAnyDate;
      waypoint.aligns = false;
    }
  }
  for (const Gap& gap : course.gaps) {
    // A timer that is to fire early by the wall clock must start in the millisecond of the date before it.
    if (gap.is_deadline()) {
      const Waypoint& previous = waypoints[gap.to - 1];
      waypoints[gap.to].aligns = previous.kind != Waypoint::Kind::Date || !previous.aligns;
    }
  }

  const PlanHeader header{.waypoints = static_cast<std::uint32_t>(waypoints.size()),
                          .bounds = static_cast<std::uint32_t>(bounds.size()),
                          .gates = static_cast<std::uint32_t>(course.gates.size()),
                          .trips = course.trips,
                          .patience = course.duration + kExtraPatience,
                          .seed = tactics.seed,
                          .hides_work = tactics.hides_work};
  std::string bytes;
  append<PlanHeader>(bytes, {&header, 1});
  append<Waypoint>(bytes, waypoints);
  append<Bound>(bytes, bounds);
  append<Gate>(bytes, course.gates);
  append<TripGates>(bytes, gates_by_trip(course));
  return bytes;
}

std::string plan_random_pauses(std::uint64_t seed, Nanos stall, bool hides_work) {
  const PlanHeader header{.seed = seed, .pause_budget = stall / 3, .hides_work = hides_work};
  std::string bytes;
  append<PlanHeader>(bytes, {&header, 1});
  return bytes;
}

}  // namespace loopsim
