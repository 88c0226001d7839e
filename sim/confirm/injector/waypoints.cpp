#include <algorithm>
#include <limits>
#include <utility>

#include "confirm/injector/injector.hpp"

namespace loopsim::injector {
namespace {

using Kind = Waypoint::Kind;

/// A reading this early in its millisecond is as good as aligned.
constexpr Nanos kAligned = 120 * kMicrosecond;
/// On a busy machine a hold may end late.
constexpr int kAttemptsToAlign = 4;
/// The first date ends in the same digits as the simulated one, for programs that round it.
constexpr Nanos kDateCycle = 100 * kMillisecond;

std::size_t current = 0;
Waypoint* current_poll = nullptr;
const Waypoint* last_date = nullptr;

/// The next waypoint of that kind. Node may read the clock more or less often than the model, so a reading never
/// skips anything but a date, and everything else skips readings, within one turn of the loop.
Waypoint* find(Kind kind) {
  for (Waypoint& next : plan.waypoints.subspan(std::min(current + 1, plan.waypoints.size()))) {
    if (next.kind == kind) return &next;
    if (next.kind == Kind::Poll || (kind == Kind::Reading && next.kind != Kind::Date)) return nullptr;
  }
  if (kind == Kind::Poll) open_all_gates();
  return nullptr;
}

void arrive(const Waypoint& waypoint) {
  current = static_cast<std::size_t>(&waypoint - plan.waypoints.data());
  report_progress(arrival_at(current));
}

void take_pause() {
  if (const Nanos pause = std::exchange(plan.waypoints[current].pause, 0)) hold_until(now() + pause);
}

void depart() {
  report_progress(departure_from(current));
  take_pause();
  await_gates(plan.waypoints[current].gates_after);
}

struct Window {
  std::int64_t earliest_ms = 0;
  std::int64_t latest_ms = std::numeric_limits<std::int64_t>::max();
};

Window window_of(const Waypoint& reading) {
  Window window;
  for (const Bound& bound : plan.bounds.subspan(reading.first_bound, reading.bounds)) {
    const std::int64_t earlier = plan.waypoints[bound.earlier].real_ms;
    if (earlier < 0) continue;
    if (bound.is_upper) {
      window.latest_ms = std::min(window.latest_ms, earlier + bound.ms);
    } else {
      window.earliest_ms = std::max(window.earliest_ms, earlier + bound.ms);
    }
  }
  return window;
}

}  // namespace

Nanos read_loop_clock() {
  pause_main_thread();
  Waypoint* const reading = find(Kind::Reading);
  if (reading == nullptr) return now();
  arrive(*reading);
  const Window window = window_of(*reading);
  hold_until(window.earliest_ms * kMillisecond);
  Nanos time = now();
  for (int attempts = reading->aligns ? kAttemptsToAlign : 0; attempts > 0; --attempts) {
    if (time % kMillisecond <= kAligned || time / kMillisecond >= window.latest_ms) break;
    hold_until(ceil_to_ms(time));
    time = now();
  }
  reading->real_ms = time / kMillisecond;
  depart();
  return time;
}

void before_date() {
  if (current + 1 >= plan.waypoints.size() || plan.waypoints[current + 1].kind != Kind::Date) return;
  Waypoint& date = plan.waypoints[current + 1];
  if (date.value == kAnyDate) return;
  arrive(date);
  const auto wall = [] { return now() + wall_offset(); };
  if (last_date != nullptr)
    hold_until((last_date->real_ms + date.value - last_date->value) * kMillisecond - wall_offset());
  const Nanos cycle = current == 1 ? kDateCycle : kMillisecond;
  for (int attempts = date.aligns || current == 1 ? kAttemptsToAlign : 0; attempts > 0; --attempts) {
    const Nanos late = (wall() - date.value * kMillisecond % cycle) % cycle;
    if (late <= kAligned) break;
    hold_until(now() + cycle - late);
  }
  date.real_ms = wall() / kMillisecond;
  last_date = &date;
  depart();
}

void before_poll() {
  pause_main_thread();
  current_poll = find(Kind::Poll);
  if (current_poll == nullptr) return;
  arrive(*current_poll);
  if (!await_gates(current_poll->gates_before)) open_all_gates();
  // The kernel would sleep for whole milliseconds from now, and so wake late in one.
  const Waypoint* const reading = current_poll->sleeps ? find(Kind::Reading) : nullptr;
  if (reading != nullptr) hold_until(window_of(*reading).earliest_ms * kMillisecond);
}

void after_poll(bool has_events) {
  if (current_poll == nullptr || current_poll->takes) return;
  // Node's other wake-ups share the pool's descriptor, so a trip that ended now could still be taken by this poll.
  if (has_events) {
    take_pause();
    await_gates(current_poll->gates_after);
  } else {
    depart();
  }
}

void before_taking() {
  pause_main_thread();
  if (current_poll != nullptr) await_gates(current_poll->gates_before_taking);
}

void after_taking() {
  if (current_poll != nullptr) depart();
}

void after_count(Kind kind, std::int64_t count) {
  pause_main_thread();
  const std::size_t before = current;
  for (const Waypoint* next = find(kind); next != nullptr; next = find(kind)) {
    // A line that shows a time may be shorter than the simulated one.
    const bool is_next_line = kind == Kind::Print && next == &plan.waypoints[current + 1] && current == before;
    if (next->value > count && !is_next_line) return;
    arrive(*next);
    depart();
  }
}

}  // namespace loopsim::injector
