#include "report/explain.hpp"

#include <algorithm>

#include "report/causes.hpp"
#include "report/text.hpp"

namespace loopsim {
namespace {

using Entry = History::Entry;

constexpr std::size_t kMostOtherRaces = 2;

bool is_same(const Race& one, const Race& other) {
  return one.winner.here == other.winner.here && one.loser.usual == other.loser.usual;
}

std::string tell_race(const Race& race, const History& usual, const History& here) {
  const Entry* loser = race.loser.here;
  std::string fate = ".";
  if (loser == nullptr || loser->ran == History::kNever) {
    fate = loser != nullptr && loser->cancelled ? ", which was then cancelled." : ", which then never ran.";
  }
  return name_of(race.winner, usual, here) + " ran before " + name_of(race.loser, usual, here) + fate;
}

/// A job that changes files, and another that was in the pool at the same time: the pair that was held most.
std::string tell_overlap(const History& here) {
  constexpr std::size_t kNeighbours = 64;
  std::vector<const Entry*> jobs;
  for (const Entry& entry : here.entries()) {
    if (entry.finished) jobs.push_back(&entry);
  }
  std::optional<std::pair<const Entry*, const Entry*>> best;
  for (std::size_t first = 0; first < jobs.size(); ++first) {
    for (std::size_t second = first + 1; second < std::min(jobs.size(), first + kNeighbours); ++second) {
      const Entry* one = jobs[first];
      const Entry* other = jobs[second];
      if (other->ticket.queued_at > one->finished) break;
      if (!one->changes_files && !other->changes_files) continue;
      if (!best || one->held + other->held > best->first->held + best->second->held) best = {one, other};
    }
  }
  if (!best) return "";
  return capitalised(here.name(*best->first)) + " and " + here.name(*best->second) +
         " were in the pool together, where their system calls can take effect in any order.";
}

void explain_race(const Race& race, const History& usual, const History& here, Explanation& explanation) {
  std::vector<std::string>& causes = explanation.causes;
  explanation.race = capitalised(tell_race(race, usual, here));
  const Race root = root_of(race, usual, here);
  causes = causes_of(root, usual, here);
  if (!is_same(root, race)) causes.insert(causes.begin(), "Leading up to that, " + tell_race(root, usual, here));

  std::vector<Race> others = visible_races(usual, here);
  if (!others.empty()) {
    std::erase_if(others, [&](const Race& other) { return is_same(other, race) || is_same(other, root); });
    others.resize(std::min(others.size(), kMostOtherRaces));
    for (const Race& other : others) causes.push_back("Also, " + tell_race(other, usual, here));
  } else if (const std::optional<Race> next = consequence_of(race, usual, here)) {
    causes.push_back("As a result, " + tell_race(*next, usual, here));
  } else if (race.loser.any().changes_files && race.winner.any().ticket.kind != TaskKind::Job) {
    if (std::string overlap = tell_overlap(here); !overlap.empty()) causes.push_back(std::move(overlap));
  }
}

/// What the first timer that gives it away shows of the clock.
std::string tell_clock(const History& usual, const History& here) {
  std::string text = "The program reads the clock, and what it reads depends on the timing.";
  for (const Entry& timer : here.entries()) {
    const Entry* twin = usual.find(timer);
    if (!timer.ticket.due || twin == nullptr) continue;
    if (twin->ticket.period != timer.ticket.period) {
      return text + " It gives " + here.name(timer) + " a delay of " + rounded_ms(timer.ticket.period) +
             ", and usually one of " + rounded_ms(twin->ticket.period) + ".";
    }
    if (ran_early(timer)) {
      return text + " Node counts whole milliseconds, so " + here.name(timer) + " ran " +
             rounded_ms(timer.ticket.queued_at + timer.ticket.period - timer.ran_at) + " early.";
    }
  }
  return text;
}

/// The first of the loop's callbacks that runs in one run, and in the other waits until the end.
const Entry* only_run_in(const History& run, const History& other) {
  const auto found = std::find_if(run.order().begin(), run.order().end(), [&](const Entry* entry) {
    const Entry* twin = other.find(*entry);
    return entry->turn == entry && twin != nullptr && twin->ran == History::kNever && !twin->cancelled;
  });
  return found == run.order().end() ? nullptr : *found;
}

/// No two callbacks changed places, so what differs is which ran at all, or what they were told.
void explain_same_order(const History& usual, const History& here, Explanation& explanation) {
  explanation.causes = delays_before(History::kNever, here);
  if (const Entry* extra = only_run_in(here, usual)) {
    explanation.race = capitalised(here.name(*extra)) + " ran before the process ended; usually it never runs.";
    return;
  }
  if (const Entry* missing = only_run_in(usual, here); missing != nullptr && here.result().ending.exit_code == 0) {
    explanation.race = "The process ended before " + usual.name(*missing) + " could run.";
    return;
  }
  explanation.race = "No callbacks changed places.";
  if (here.result().ending.read_clock || usual.result().ending.read_clock) {
    explanation.causes.push_back(tell_clock(usual, here));
  }
  const auto writer = std::find_if(here.entries().begin(), here.entries().end(),
                                   [](const Entry& entry) { return entry.changes_files; });
  if (std::string overlap = tell_overlap(here); !overlap.empty()) {
    explanation.causes.push_back(std::move(overlap));
  } else if (writer != here.entries().end()) {
    explanation.causes.push_back("The system calls of " + here.name(*writer) +
                                 " take effect at any moment before its callback.");
  }
}

std::string tell_engine_task(EngineTask effect) {
  const std::string text = "V8 posted a task of its own, as it does for a garbage collection, and that ";
  if (effect == EngineTask::ResumesDrain) return text + "let them run.";
  return text +
         (effect == EngineTask::WakesPoll ? "kept poll from waiting." : "put the pool ahead of the sockets in poll.");
}

/// Where a run's places are all in one file, sentences after the first need not repeat its name.
void shorten_places(const History& run, std::vector<std::string>& sentences) {
  const std::string* file = nullptr;
  for (const Entry& entry : run.entries()) {
    const Site* site = entry.ticket.user_site;
    if (site != nullptr && file != nullptr && *file != site->origin.file) return;
    if (site != nullptr) file = &site->origin.file;
  }
  if (file == nullptr) return;
  const std::string prefix = " " + *file + ":";
  constexpr std::string_view kShort = " line ";
  for (std::string& sentence : sentences) {
    for (auto at = sentence.find(prefix); at != std::string::npos; at = sentence.find(prefix, at + kShort.size())) {
      sentence.replace(at, prefix.size(), kShort);
    }
  }
}

Explanation parted_at(const Parting& parting) {
  Explanation explanation;
  if (parting.usual != nullptr) explanation.nominal_parts_at = parting.usual->ticket.id;
  if (parting.here != nullptr) explanation.outcome_parts_at = parting.here->ticket.id;
  return explanation;
}

std::string tell_rule(const Race& race, const Profile& usual, const Profile& here, bool is_module) {
  const auto node = [&](bool Profile::* rule, bool value) {
    return "Node " + to_string((usual.*rule == value ? usual : here).node);
  };
  const auto either = [&](auto test) {
    return test(race.winner.any().ticket.kind) || test(race.loser.any().ticket.kind);
  };
  if (usual.drains_between_callbacks != here.drains_between_callbacks && either(is_drained)) {
    return node(&Profile::drains_between_callbacks, true) +
           " runs ticks and microtasks after each timer and immediate; " +
           node(&Profile::drains_between_callbacks, false) + " waits for the end of the batch.";
  }
  if (is_module && usual.module_body_is_synchronous != here.module_body_is_synchronous && either(is_drained)) {
    return node(&Profile::module_body_is_synchronous, false) + " runs the body of an ES module in a microtask, and " +
           node(&Profile::module_body_is_synchronous, true) + " does so only if it has a top-level await.";
  }
  if (usual.timers_after_poll != here.timers_after_poll &&
      either([](TaskKind kind) { return kind == TaskKind::Timer; })) {
    return node(&Profile::timers_after_poll, true) + " runs timers after poll in each iteration, and " +
           node(&Profile::timers_after_poll, false) + " before it.";
  }
  return "";
}

}  // namespace

const History& Explainer::nominal() {
  if (!nominal_) nominal_.emplace(*findings_->subject, findings_->settings, Schedule::nominal());
  return *nominal_;
}

Explanation Explainer::explain(const Outcome& outcome) {
  const History& usual = nominal();
  const History here(*findings_->subject, findings_->settings, outcome.schedule);
  const Parting parting = find_parting(usual, here);
  Explanation explanation = parted_at(parting);
  const EngineTask engine_task = here.result().ending.engine_task;
  if (engine_task == EngineTask::ResumesDrain) {
    explanation.race = "A handled exception had put off ticks and microtasks, and they ran early.";
    explanation.causes = delays_before(History::kNever, here);
  } else if (const std::optional<Race> race = find_race(usual, here)) {
    explain_race(*race, usual, here, explanation);
  } else if (const std::optional<Race> drain = race_with_drain(parting, usual, here);
             drain && !findings_->settings.profile.drains_between_callbacks) {
    explanation.race = capitalised(tell_race(*drain, usual, here));
    explanation.causes = delays_before(drain->winner.here->ran, here);
    explanation.causes.emplace_back(
        "This version runs ticks and microtasks only after a batch of timers or immediates, and the timing changed the "
        "batches.");
  } else {
    explain_same_order(usual, here, explanation);
  }
  if (engine_task != EngineTask::None) explanation.causes.push_back(tell_engine_task(engine_task));
  shorten_places(here, explanation.causes);
  return explanation;
}

Explanation Explainer::explain_version(const Findings& other) {
  const History& usual = nominal();
  const History here(*other.subject, other.settings, Schedule::nominal());
  const Parting parting = find_parting(usual, here);
  Explanation explanation = parted_at(parting);
  std::optional<Race> race = race_with_drain(parting, usual, here);
  if (!race) race = find_race(usual, here);
  if (!race) return explanation;
  explanation.race = "On Node " + to_string(other.settings.profile.node) + ", " + tell_race(*race, usual, here);
  if (std::string rule =
          tell_rule(*race, findings_->settings.profile, other.settings.profile, other.subject->is_module());
      !rule.empty()) {
    explanation.causes.push_back(std::move(rule));
  }
  return explanation;
}

}  // namespace loopsim
