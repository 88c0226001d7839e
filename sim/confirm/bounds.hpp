#pragma once

#include <vector>

#include "confirm/course.hpp"

namespace loopsim {

/// For each waypoint, what its reading must be, given only the readings before it. So "a timer that starts here must
/// not be due there" becomes "start it no sooner than this". Where the gaps allow, deadlines get `margin_ms` to spare.
std::vector<std::vector<Bound>> bounds_of(const Course& course, int margin_ms);

/// Grows with the work that must fit before tight deadlines, which no delay can help with.
double risk_of(const Course& course);

}  // namespace loopsim
