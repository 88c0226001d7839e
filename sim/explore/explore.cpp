#include "explore/explore.hpp"

#include <algorithm>
#include <tuple>

#include "base/error.hpp"
#include "explore/sampling.hpp"
#include "explore/search.hpp"

namespace loopsim {
namespace {

constexpr std::size_t kMostFailuresOfOutcome = 16;
constexpr std::size_t kMostOutputBytes = std::size_t{128} << 20U;

struct Replay {
  RunResult run;
  Nanos delay = 0;
};

/// Sorts pointers, since an outcome is large.
std::vector<Outcome> ranked(std::vector<Outcome> outcomes) {
  const auto rank = [](const Outcome* outcome) {
    return std::tuple(floor_to_ms(outcome->needs_stall.value_or(0)), ~outcome->count, !outcome->is_nominal,
                      std::string_view(outcome->output), outcome->exit_code);
  };
  std::vector<Outcome*> order;
  order.reserve(outcomes.size());
  for (Outcome& outcome : outcomes) order.push_back(&outcome);
  std::sort(order.begin(), order.end(), [&](const Outcome* one, const Outcome* two) { return rank(one) < rank(two); });
  std::vector<Outcome> sorted;
  sorted.reserve(order.size());
  for (Outcome* const outcome : order) sorted.push_back(std::move(*outcome));
  return sorted;
}

/// Replays what was sighted, so that nothing is reported which `run --schedule` would not show.
class Collector {
 public:
  Collector(Subject& subject, const Settings& settings, const ExploreOptions& options, Sightings& sightings)
      : subject_(subject),
        settings_(settings),
        options_(options),
        sightings_(sightings),
        search_saw_all_(sightings.result.searched && sightings.result.limits.empty() &&
                        (sightings.sampled & kSampledClock) == 0) {}

  std::vector<Outcome> outcomes() {
    std::vector<Outcome> all;
    const EndingKey* last = nullptr;
    for (const auto& [key, sighting] : sightings_.endings) {
      const bool is_new = last == nullptr || !last->same_outcome(key);
      if (is_new && !has_room_for(key, sighting)) continue;
      if (is_new || all.back().failures.size() < kMostFailuresOfOutcome) {
        std::optional<Replay> replayed = replay(key, sighting);
        if (!replayed) continue;
        if (is_new) {
          all.emplace_back();
          output_bytes_ += replayed->run.output.size() + replayed->run.stderr_text.size();
          has_failing_ |= key.exit_code != 0;
        }
        add_run(all.back(), std::move(*replayed), is_new);
      }
      last = &key;
      Outcome& outcome = all.back();
      outcome.count += sighting.count;
      outcome.is_nominal |= sighting.is_nominal;
      if (sighting.seed && (!outcome.seed || *sighting.seed < *outcome.seed)) outcome.seed = sighting.seed;
    }
    return ranked(std::move(all));
  }

 private:
  /// The nominal run and one finding are kept whatever they cost.
  bool has_room_for(const EndingKey& key, const Sighting& sighting) {
    if (output_bytes_ <= kMostOutputBytes || sighting.is_nominal || (key.exit_code != 0 && !has_failing_)) return true;
    sightings_.note_limit("the limit of " + std::to_string(kMostOutputBytes >> 20U) + " MiB of output in all outcomes");
    return false;
  }

  std::optional<Replay> replay(const EndingKey& key, const Sighting& sighting) {
    if (sighting.witness) {
      RunResult result = run(subject_, settings_, sighting.witness->schedule);
      if (!result.ending.cut && EndingKey(result.ending) == key) return {{std::move(result), sighting.witness->delay}};
      sightings_.note_limit("a schedule from the search that did not replay");
    }
    if (!sighting.seed && !sighting.is_nominal) return {};
    RunResult result = run(subject_, settings_, options_.schedule(sighting.seed, settings_));
    if (result.ending.cut || EndingKey(result.ending) != key) {
      throw InputError("the program behaves differently under the same schedule: a replay ended in another way");
    }
    const Nanos delay = result.delay;
    if (search_saw_all_ && sighting.seed && !sighting.witness && delay <= kStallsInAll * options_.stall) {
      sightings_.note_limit("an outcome that a seed gave and the search did not");
    }
    return {{std::move(result), delay}};
  }

  void add_run(Outcome& outcome, Replay replayed, bool is_first) const {
    RunResult& result = replayed.run;
    if (result.ending.failure) outcome.failures.push_back({*result.ending.failure, result.schedule});
    if (!is_first && replayed.delay >= outcome.needs_stall.value_or(0)) return;
    outcome.output = std::move(result.output);
    outcome.stderr_text = std::move(result.stderr_text);
    outcome.exit_code = result.ending.exit_code;
    outcome.schedule = std::move(result.schedule);
    outcome.order = result.order;
    if (sightings_.result.searched) outcome.needs_stall = replayed.delay;
    if (result.ending.failure) std::swap(outcome.failures.front(), outcome.failures.back());
  }

  Subject& subject_;
  const Settings& settings_;
  const ExploreOptions& options_;
  Sightings& sightings_;
  bool search_saw_all_;
  std::size_t output_bytes_ = 0;
  bool has_failing_ = false;
};

/// The nominal run is an outcome like any other, but a report of seeds alone holds only what they gave.
void sight_nominal_run(Subject& subject, const Settings& settings, const ExploreOptions& options,
                       Sightings& sightings) {
  const Schedule schedule = options.schedule({}, settings);
  const Ending ending = run_for_ending(subject, settings, schedule);
  sightings.sampled |= sampled_by(ending);
  if (ending.cut) {
    sightings.note_cut({*ending.cut, schedule, {}});
  } else if (options.search || options.seeds == 0 || sightings.endings.contains(EndingKey(ending))) {
    sightings.endings[EndingKey(ending)].is_nominal = true;
  }
}

}  // namespace

Schedule ExploreOptions::schedule(std::optional<std::uint64_t> seed, const Settings& settings) const {
  Schedule made = seed ? Schedule::seeded(*seed, stall) : Schedule::nominal();
  made.costs = costs;
  made.node = settings.profile.node;
  return made;
}

Exploration explore(Subject& subject, const Settings& settings, const ExploreOptions& options) {
  Sightings sightings;
  Exploration& result = sightings.result;
  sample_seeds(subject, settings, options, sightings);
  if (!result.cut_run || !sightings.endings.empty()) sight_nominal_run(subject, settings, options, sightings);
  if (options.search && result.limits.empty()) search_timings(subject, settings, options, sightings);

  result.outcomes = Collector(subject, settings, options, sightings).outcomes();
  result.complete = result.searched && result.limits.empty();
  if ((sightings.sampled & kSampledClock) != 0) result.sampled.emplace_back("clock");
  if ((sightings.sampled & kSampledRandom) != 0) result.sampled.emplace_back("random");
  return std::move(result);
}

}  // namespace loopsim
