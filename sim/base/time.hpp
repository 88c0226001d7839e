#pragma once

#include <cmath>
#include <cstdint>

namespace loopsim {

/// A duration, or a concrete time since the run's origin, in nanoseconds.
using Nanos = std::int64_t;

inline constexpr Nanos kMicrosecond = 1'000;
inline constexpr Nanos kMillisecond = 1'000'000;
inline constexpr Nanos kSecond = 1'000 * kMillisecond;
inline constexpr Nanos kDay = Nanos{24} * 3600 * kSecond;

/// The longest duration that an input may declare: Node's longest timer, about 24.8 days.
inline constexpr double kMaxDurationMs = 2'147'483'647;

/// The caller keeps `ms` within [0, kMaxDurationMs].
inline Nanos from_ms(double ms) { return std::llround(ms * kMillisecond); }
constexpr double to_ms(Nanos time) { return static_cast<double>(time) / kMillisecond; }

constexpr Nanos floor_to_ms(Nanos time) {
  const Nanos fraction = time % kMillisecond;
  return time - (fraction < 0 ? fraction + kMillisecond : fraction);
}
constexpr Nanos ceil_to_ms(Nanos time) { return -floor_to_ms(-time); }

/// A declared duration: fixed, or anywhere in a range.
struct Latency {
  Nanos low = 0;
  Nanos high = 0;

  [[nodiscard]] bool declared() const { return high > 0; }
  bool operator==(const Latency&) const = default;
};

}  // namespace loopsim
