// What loopsim tells the injector, in memory that the two share. Both come from one build, so it has no version.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/time.hpp"

namespace loopsim {

/// The descriptors with which a steered process starts.
inline constexpr int kInjectorDescriptor = 3;
inline constexpr int kPlanDescriptor = 4;

inline constexpr std::uint32_t kNoGate = UINT32_MAX;
inline constexpr std::int64_t kAnyDate = -1;

/// A point on the main thread that both the simulation and the injector can see.
struct Waypoint {
  enum class Kind : std::uint8_t {
    Begin,
    Reading,  ///< Of the loop's clock.
    Poll,
    Submit,  ///< `value` trips have been sent to the pool.
    Print,   ///< `value` bytes have been printed.
    Date,    ///< `value` is the wall clock, in milliseconds.
  };

  Kind kind = Kind::Begin;
  /// A reading belongs at the start of a millisecond, and a date at the start of one of the wall clock's.
  bool aligns = false;
  bool sleeps = false;  ///< A poll that a timer ends.
  bool takes = false;   ///< A poll that takes finished trips.
  std::uint32_t first_bound = 0;
  std::uint32_t bounds = 0;
  // How many gates must have been passed before a poll, before it takes the finished trips, and after any waypoint.
  std::uint32_t gates_before = 0;
  std::uint32_t gates_before_taking = 0;
  std::uint32_t gates_after = 0;
  std::int64_t value = 0;
  Nanos pause = 0;            ///< After it.
  std::int64_t real_ms = -1;  ///< What the real clock showed.
};

/// The main thread's progress counts two for each waypoint.
constexpr std::uint32_t arrival_at(std::size_t waypoint) { return static_cast<std::uint32_t>(2 * waypoint + 1); }
constexpr std::uint32_t departure_from(std::size_t waypoint) { return arrival_at(waypoint) + 1; }

/// A reading is at least, or at most, `ms` after an earlier one.
struct Bound {
  std::uint32_t earlier = 0;
  bool is_upper = false;
  std::int64_t ms = 0;
};

/// Where a pool thread can be held: before a trip's first system call, its read or write, and its end.
enum class TripPoint : std::uint8_t { Start, Transfer, End };
using TripGates = std::array<std::uint32_t, 3>;

/// Gates are passed in order, each once the main thread has made that much progress.
struct Gate {
  std::uint32_t trip = 0;  ///< Trips are numbered as they start.
  TripPoint point = TripPoint::Start;
  std::uint32_t progress = 0;
  std::uint32_t is_passed = 0;
};

/// The waypoints, the bounds, the gates and each trip's gates follow it.
struct PlanHeader {
  std::uint32_t waypoints = 0;
  std::uint32_t bounds = 0;
  std::uint32_t gates = 0;
  std::uint32_t trips = 0;
  Nanos patience = 0;  ///< No gate holds a thread for longer.
  std::uint64_t seed = 0;
  Nanos pause_budget = 0;  ///< For random pauses, of the main thread and of the pool each.
  bool hides_work = false;

  bool is_loaded = false;  ///< The injector's answer.
};

}  // namespace loopsim
