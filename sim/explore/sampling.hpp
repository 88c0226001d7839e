#pragma once

#include "explore/sighting.hpp"

namespace loopsim {

/// Runs the seeds, up to the first that is cut short. What it sees does not depend on the number of threads.
void sample_seeds(Subject& subject, const Settings& settings, const ExploreOptions& options, Sightings& sightings);

}  // namespace loopsim
