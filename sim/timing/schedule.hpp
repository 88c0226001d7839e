#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/node_version.hpp"
#include "timing/costs.hpp"

namespace loopsim {

inline constexpr Nanos kDefaultStall = 50 * kMillisecond;

/// Delays add up to at most this many times the stall bound.
inline constexpr Nanos kStallsInAll = 4;

/// Keeps a step from happening before a given time.
struct Hold {
  /// 0 for the main thread, whose observations `index` counts; otherwise an IoStep's owner.
  std::uint32_t owner = 0;
  std::uint32_t index = 0;
  Nanos until = 0;

  auto operator<=>(const Hold&) const = default;
};

/// The answer to the `index`th question of its kind.
struct Answer {
  std::uint32_t index = 0;
  std::int64_t value = 0;

  bool operator==(const Answer&) const = default;
};

/// Checksums along a run's sequence of callbacks, to notice a replay on a changed input and say where it parts.
struct Trail {
  std::uint64_t callbacks = 0;
  std::uint64_t stride = 1;         ///< Callbacks per mark.
  std::vector<std::uint8_t> marks;  ///< The checksum after each `stride` callbacks.
  std::uint16_t checksum = 0;       ///< After the last callback.

  bool operator==(const Trail&) const = default;
};

/// Everything that decides a run's timing. It carries its own costs, so retuning the defaults does not change it.
struct Schedule {
  NodeVersion node;  ///< The profile that it was made on.
  Costs costs;       ///< All zero in a schedule from the search.
  std::optional<std::uint64_t> seed;
  Nanos stall = kDefaultStall;  ///< Clips a seed's delays.
  Nanos start = 0;              ///< Without a seed: how far into a millisecond the run starts.
  std::vector<Hold> holds;      ///< Sorted.
  std::vector<Answer> choices;
  std::vector<Answer> clock_readings;
  std::optional<Trail> trail;  ///< Set once it has been run.

  static Schedule nominal();
  static Schedule seeded(std::uint64_t seed, Nanos stall);

  bool operator==(const Schedule&) const = default;
};

/// A word that is safe in a shell and a URL.
std::string encode(const Schedule& schedule);

/// Throws InputError for text that is damaged or of a newer format.
Schedule decode_schedule(std::string_view text);

}  // namespace loopsim
