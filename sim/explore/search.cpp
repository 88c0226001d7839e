#include "explore/search.hpp"

#include "explore/walk.hpp"

namespace loopsim {
namespace {

constexpr std::size_t kMostMebibytes = 640;
constexpr std::uint64_t kEffortBeforeShortcut = 2000 * kEffortOfState;

/// Many timers that run in one order can be due in very many ways. A walk on a loosened clock passes over those, and
/// sees all that is possible and more. If it sees nothing new, the search has nothing left to find.
class Shortcut final : Walk::Guide {
 public:
  Shortcut(const Sightings& sightings, std::uint64_t& effort)
      : sightings_(sightings), effort_(effort), most_effort_(2 * effort) {}

  bool proves_all_found(State first, std::size_t most_bytes) {
    first.timing.loosen();
    Walk walk(first, true, effort_);
    while (holds_ && !walk.is_done()) {
      walk.advance(*this);
      holds_ = holds_ && effort_ < most_effort_ && walk.bytes() < most_bytes;
    }
    return holds_;
  }

 private:
  bool admits(SymbolicTiming& /*timing*/) override { return true; }
  bool lets_go_on(const State& /*state*/) override { return holds_ = holds_ && effort_ < most_effort_; }
  void met_itself(const State& /*state*/) override { holds_ = false; }

  void ended(const State& state) override {
    const auto known = sightings_.endings.find(EndingKey(state.loop.ending()));
    holds_ = !state.loop.ending().cut && known != sightings_.endings.end() && known->second.witness &&
             known->second.witness->delay < state.timing.cost() + kMillisecond;
  }

  const Sightings& sightings_;
  std::uint64_t& effort_;
  std::uint64_t most_effort_;
  bool holds_ = true;
};

class Search final : Walk::Guide {
 public:
  Search(Subject& subject, const Settings& settings, const ExploreOptions& options, Sightings& sightings)
      : subject_(subject), settings_(settings), options_(options), sightings_(sightings) {}

  void run() {
    try {
      // A race that comes to light means that what was taken to be private was not.
      do {
        races_.grew = false;
        walk_.emplace(first_state(), options_.reduce, effort_);
        while (!walk_->is_done() && !races_.grew && !must_stop() && !finds_shortcut()) {
          walk_->advance(*this);
          sightings_.report_progress(options_);
        }
      } while (races_.grew && !must_stop());
    } catch (const Abandoned&) {
      stop_at("the search's limit of " + std::to_string(kMostUnknownTimes) + " timers and jobs at once");
    }
    sightings_.result.states = effort_ / kEffortOfState;
  }

 private:
  State first_state() { return {subject_, settings_, {options_.stall, options_.reduce ? &races_ : nullptr}}; }

  bool finds_shortcut() {
    if (effort_ < next_shortcut_ || !walk_->is_repeating_itself()) return false;
    next_shortcut_ = 8 * effort_;
    return Shortcut(sightings_, effort_).proves_all_found(first_state(), (kMostMebibytes << 20U) - walk_->bytes());
  }

  bool must_stop() {
    sightings_.result.states = effort_ / kEffortOfState;
    if (sightings_.result.states > options_.max_states) {
      stop_at("the limit of " + std::to_string(options_.max_states) + " search states");
    } else if (walk_->bytes() >> 20U >= kMostMebibytes) {
      stop_at("the limit of " + std::to_string(kMostMebibytes) + " MiB of search states");
    }
    return is_stopped_ || sightings_.must_stop(options_);
  }

  void stop_at(std::string limit) {
    sightings_.note_limit(std::move(limit));
    is_stopped_ = true;
  }

  [[nodiscard]] bool is_within_bound(Nanos delay) const { return floor_to_ms(delay) <= kStallsInAll * options_.stall; }

  bool admits(SymbolicTiming& timing) override {
    if (is_within_bound(timing.cost())) return true;
    const std::optional<Witness> witness = solve(timing);
    if (witness) timing.correct_cost(witness->delay);
    return witness.has_value();
  }

  bool lets_go_on(const State& state) override {
    if (state.timing.has_postponed()) sightings_.sampled |= kSampledClock;
    if (!must_stop()) return true;
    if (!options_.is_interrupted()) finish_without_delays(state.timing);
    return false;
  }

  void met_itself(const State& state) override { finish_without_delays(state.timing); }

  void ended(const State& state) override {
    const Ending& ending = state.loop.ending();
    if (ending.cut && sightings_.result.cut_run) return;
    const auto known = sightings_.endings.find(EndingKey(ending));
    const bool has_witness = !ending.cut && known != sightings_.endings.end() && known->second.witness;
    if (has_witness && known->second.witness->delay <= state.timing.cost()) return;
    if (std::optional<Witness> witness = solve(state.timing)) keep(ending, std::move(*witness));
  }

  /// Empty if the path needs too much delay, or rests on I/O being private that is not.
  std::optional<Witness> solve(const SymbolicTiming& timing) {
    effort_ += timing.path().size();
    std::optional<Witness> witness = races_.grew ? std::nullopt : find_witness(timing.path());
    if (!witness || !is_within_bound(witness->delay)) return {};
    witness->schedule.node = settings_.profile.node;
    return witness;
  }

  /// The concrete clock takes over, to see how the path ends, or that it does not.
  void finish_without_delays(const SymbolicTiming& timing) {
    std::optional<Witness> witness = solve(timing);
    if (!witness) return;
    const Ending ending = run_for_ending(subject_, settings_, witness->schedule);
    if (ending.cut) effort_ += settings_.limits.callbacks;
    keep(ending, std::move(*witness));
  }

  void keep(const Ending& ending, Witness witness) {
    sightings_.sampled |= sampled_by(ending);
    if (ending.cut) {
      sightings_.note_cut({*ending.cut, std::move(witness.schedule), {}});
      return;
    }
    std::optional<Witness>& best = sightings_.endings[EndingKey(ending)].witness;
    if (!best || witness.delay < best->delay) best = std::move(witness);
  }

  Subject& subject_;
  const Settings& settings_;
  const ExploreOptions& options_;
  Sightings& sightings_;

  Races races_;
  std::uint64_t effort_ = 0;
  std::uint64_t next_shortcut_ = kEffortBeforeShortcut;
  std::optional<Walk> walk_;
  bool is_stopped_ = false;
};

}  // namespace

void search_timings(Subject& subject, const Settings& settings, const ExploreOptions& options, Sightings& sightings) {
  sightings.result.searched = true;
  Search(subject, settings, options, sightings).run();
}

}  // namespace loopsim
