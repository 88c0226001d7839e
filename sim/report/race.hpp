#pragma once

#include <optional>
#include <vector>

#include "report/history.hpp"

namespace loopsim {

/// One task in two runs. A run that never queued it has null.
struct Contender {
  const History::Entry* usual = nullptr;
  const History::Entry* here = nullptr;

  [[nodiscard]] const History::Entry& any() const { return here != nullptr ? *here : *usual; }
};

/// The loser runs first in the usual run, and the winner does here. The other may not run at all.
struct Race {
  Contender winner;
  Contender loser;
};

/// The first callbacks that differ, ticks and microtasks included; null for a run that had ended.
struct Parting {
  const History::Entry* usual = nullptr;
  const History::Entry* here = nullptr;
};
Parting find_parting(const History& usual, const History& here);

/// Where the runs part, a tick or microtask may have changed places with one of the loop's callbacks.
std::optional<Race> race_with_drain(const Parting& parting, const History& usual, const History& here);

/// The two of the loop's callbacks whose order best accounts for the first difference in the output, if any can.
std::optional<Race> find_race(const History& usual, const History& here);

/// Callbacks that print one straight after the other here, but the other way round in the usual run.
std::vector<Race> visible_races(const History& usual, const History& here);

/// The last change of places between what the winner led to and what the loser did: often the one that does harm.
std::optional<Race> consequence_of(const Race& race, const History& usual, const History& here);

/// Follows each contender's causes back to the two that were waiting at the same time.
Race root_of(const Race& race, const History& usual, const History& here);

}  // namespace loopsim
