// The library that is preloaded into real Node. It makes threads wait, and changes nothing that they do.
// It uses nothing from the C++ runtime, whose version in Node may differ.
#pragma once

#include <dlfcn.h>

#include <span>

#include "confirm/plan_format.hpp"

/// The C library's own function of that name.
#define LOOPSIM_REAL(name)                                                                 \
  ([] {                                                                                    \
    static decltype(&::name) real;                                                         \
    if (real == nullptr) real = reinterpret_cast<decltype(real)>(dlsym(RTLD_NEXT, #name)); \
    return real;                                                                           \
  }())

namespace loopsim::injector {

struct Plan {
  PlanHeader* header = nullptr;
  std::span<Waypoint> waypoints;
  std::span<Bound> bounds;
  std::span<Gate> gates;
  std::span<TripGates> trips;
};
extern Plan plan;

// clock.cpp: the main thread's time.

void start_clock();
Nanos real_time();
/// The real time, unless the plan hides work.
Nanos now();
Nanos wall_offset();
/// The clock shows this much of the time since it was last read, even if it hides work.
void count_wait(Nanos most);
void hold_until(Nanos time);
/// Sometimes pauses, if the plan has a budget for that.
void pause_main_thread();
void pause_pool_thread();

// gates.cpp: the pool's threads.

void count_pool_thread();
/// Returns how many trips have been submitted.
std::uint32_t count_submission();
/// The caller holds the pool's lock, so trips are numbered in the order of its queue.
void take_trip();
void reach(TripPoint point);
void end_trip();
void report_progress(std::uint32_t progress);
/// Waits for the first `count` gates. False if one of them needs the main thread to go on first.
bool await_gates(std::uint32_t count);
bool holds_a_thread();
/// The run has left its course, or is ending.
void open_all_gates();

// waypoints.cpp: the main thread.

Nanos read_loop_clock();
void before_date();
void before_poll();
void after_poll(bool has_events);
void before_taking();
void after_taking();
void after_count(Waypoint::Kind kind, std::int64_t count);

}  // namespace loopsim::injector
