#pragma once

#include <cstdint>

#include "base/time.hpp"
#include "io/pool_size.hpp"
#include "io/profile.hpp"

namespace loopsim {

/// Limits on one run. They are counts, so a result does not depend on the machine's speed.
struct RunLimits {
  std::uint64_t callbacks = 1'000'000;  ///< Ticks and microtasks included.
  std::uint64_t pending = 2'000'000;    ///< Timers, immediates and jobs waiting at once.
  std::uint64_t output_bytes = std::uint64_t{64} << 20U;
  Nanos virtual_time = 3650 * kDay;
};

/// The simulated machine.
struct Settings {
  Profile profile = nearest_profile(kDefaultNode);
  unsigned pool_size = kDefaultPoolSize;
  Latency disk_latency;
  Latency net_latency;
  RunLimits limits;
};

}  // namespace loopsim
