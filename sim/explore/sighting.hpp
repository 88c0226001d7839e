#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "explore/explore.hpp"
#include "timing/witness.hpp"

namespace loopsim {

/// Tells runs apart by their outcome, and then by the error that ended them.
struct EndingKey {
  std::uint64_t output_hash = 0;
  int exit_code = 0;
  std::uint64_t failure_hash = 0;

  explicit EndingKey(const Ending& ending)
      : output_hash(ending.output_hash),
        exit_code(ending.exit_code),
        failure_hash(ending.failure ? hash_of(ending.failure->message, ending.failure->stack) : 0) {}

  [[nodiscard]] bool same_outcome(const EndingKey& other) const {
    return output_hash == other.output_hash && exit_code == other.exit_code;
  }
  auto operator<=>(const EndingKey&) const = default;
};

/// What a run can read that is only sampled, as bits.
inline constexpr unsigned kSampledClock = 1;
inline constexpr unsigned kSampledRandom = 2;

inline unsigned sampled_by(const Ending& ending) {
  return (ending.read_clock ? kSampledClock : 0) | (ending.read_random ? kSampledRandom : 0);
}

/// How one ending has been reached.
struct Sighting {
  std::uint64_t count = 0;
  std::optional<std::uint64_t> seed;  ///< The first.
  std::optional<Witness> witness;     ///< The search's, with the least delay.
  bool is_nominal = false;
};

/// What seeds and the search have come upon, before any of it is replayed.
struct Sightings {
  std::map<EndingKey, Sighting> endings;
  Exploration result;  ///< All but its outcomes.
  unsigned sampled = 0;

  void note_limit(std::string limit);
  /// Only the first is kept, and none that an interrupt cut.
  void note_cut(CutRun cut_run);
  /// Notes the limit if the work must stop: for an interrupt, or for too many outcomes.
  bool must_stop(const ExploreOptions& options);
  void report_progress(const ExploreOptions& options) const {
    if (options.on_progress) options.on_progress({result.seeds, result.states, endings.size()});
  }
};

}  // namespace loopsim
