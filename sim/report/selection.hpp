#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "report/findings.hpp"

namespace loopsim {

/// Equal for outcomes that fold together, on any version.
std::uint64_t shape_of(const Outcome& outcome, const Exploration& exploration);

/// For each outcome, the first that has the same order of callbacks and differs only in printed numbers, which are
/// then readings of the clock. Most outcomes name themselves.
std::vector<std::size_t> fold_printed_times(const Exploration& exploration);

/// An outcome together with those that are folded into it.
struct Folded {
  std::size_t outcomes = 0;
  std::uint64_t seeds = 0;
};
Folded folded_into(std::size_t index, const std::vector<std::size_t>& leaders, const Exploration& exploration);

/// Indexes of all outcomes, those most worth a reader's time first: the nominal one, one for each distinct error and
/// each refuted expectation, the other failures, the rest, and last those that `leaders` folds away.
struct Ranking {
  std::vector<std::size_t> outcomes;
  std::size_t essential = 0;  ///< How many come before "the other failures".
  std::size_t unfolded = 0;
};
Ranking rank_outcomes(const Findings& findings, const std::vector<std::size_t>& leaders);

}  // namespace loopsim
