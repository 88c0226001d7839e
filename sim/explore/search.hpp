#pragma once

#include "explore/sighting.hpp"

namespace loopsim {

/// Finds every ending within the bound, and for each the schedule with the least delay.
void search_timings(Subject& subject, const Settings& settings, const ExploreOptions& options, Sightings& sightings);

}  // namespace loopsim
