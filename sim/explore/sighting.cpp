#include "explore/sighting.hpp"

#include <algorithm>

#include "host/host.hpp"

namespace loopsim {

void Sightings::note_limit(std::string limit) {
  std::vector<std::string>& limits = result.limits;
  if (std::find(limits.begin(), limits.end(), limit) == limits.end()) limits.push_back(std::move(limit));
}

void Sightings::note_cut(CutRun cut_run) {
  note_limit(cut_run.cut.limit);
  if (!result.cut_run && cut_run.cut.limit != kInterrupt) result.cut_run = std::move(cut_run);
}

bool Sightings::must_stop(const ExploreOptions& options) {
  if (options.is_interrupted()) {
    note_limit(kInterrupt);
    return true;
  }
  if (endings.size() <= options.max_outcomes) return false;
  note_limit("the limit of " + std::to_string(options.max_outcomes) + " outcomes");
  return true;
}

}  // namespace loopsim
