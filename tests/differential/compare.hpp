#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "confirm/confirm.hpp"

namespace loopsim {

struct Effort {
  ConfirmOptions real;
  std::uint64_t steered_outcomes = 0;  ///< So many of a scenario's outcomes, drawn at random.
  bool compares_translation = false;
};

/// Outcomes are written on one line each.
struct Comparison {
  std::vector<std::string> missed;         ///< Real Node gave them, and the simulator does not list them.
  std::vector<std::string> one_sided;      ///< Only the scenario has them, or only its translation.
  std::vector<std::string> unconfirmed;    ///< They were steered toward in vain.
  std::vector<std::string> search_limits;  ///< The limits at which a search stopped, preventing a comparison.
  bool is_supported = false;               ///< False for an ES module on a runtime that has none.
  bool compared_translation = false;
  std::uint64_t outcomes = 0;
  std::uint64_t real_runs = 0;
  std::uint64_t runs_past_bound = 0;
  std::uint64_t by_delays = 0;
  std::uint64_t on_faster_machine = 0;
};

/// Holds a scenario's outcomes against real Node, and against those of its translation. Throws InputError if it is
/// no scenario.
Comparison compare(const std::string& text, const Runtime& runtime, const Effort& effort, std::uint64_t seed);

}  // namespace loopsim
