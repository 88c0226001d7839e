#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/time.hpp"

namespace loopsim {

/// Work that takes time although no input declares it. Schedules store costs in this order: only append.
enum class Cost : std::uint8_t {
  Startup,     ///< From the end of the main script to the first timers pass.
  Iteration,   ///< One turn of the loop.
  Callback,    ///< Entering a callback.
  FirstTimer,  ///< The first setTimeout, after it has read the clock.
  Timer,       ///< A later setTimeout.
  FirstPrint,  ///< A program's first console.log, which sets up stdout.
  Print,
  Oversleep,  ///< Waking from poll.
  FirstTrip,  ///< A trip through the thread pool while its threads are starting.
  Trip,
  SystemCall,
  Compute,  ///< Pool work with no declared duration, such as a hash.
};
inline constexpr std::size_t kCostCount = static_cast<std::size_t>(Cost::Compute) + 1;

/// The typical time of each kind of work.
struct Costs {
  std::array<Nanos, kCostCount> typical{};

  Nanos operator[](Cost cost) const { return typical[static_cast<std::size_t>(cost)]; }
  bool operator==(const Costs&) const = default;
};

/// Medians on a small Linux machine; docs/model.md lists them.
inline constexpr Costs kDefaultCosts{{
    100 * kMicrosecond,
    1 * kMicrosecond,
    1 * kMicrosecond,
    80 * kMicrosecond,
    15 * kMicrosecond,
    3500 * kMicrosecond,
    5 * kMicrosecond,
    60 * kMicrosecond,
    120 * kMicrosecond,
    12 * kMicrosecond,
    3 * kMicrosecond,
    300 * kMicrosecond,
}};

}  // namespace loopsim
