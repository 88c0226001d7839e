#pragma once

#include <string>
#include <vector>

#include "report/race.hpp"

namespace loopsim {

/// What tipped a race between two callbacks that were waiting at the same time, in sentences.
std::vector<std::string> causes_of(const Race& race, const History& usual, const History& here);

/// The schedule's longest delays before the callback at `position`.
std::vector<std::string> delays_before(std::size_t position, const History& here);

/// Whether it is a timer that ran before its delay had passed, as Node counts whole milliseconds.
bool ran_early(const History::Entry& timer);

/// As the run that knows it calls it.
std::string name_of(const Contender& contender, const History& usual, const History& here);

}  // namespace loopsim
