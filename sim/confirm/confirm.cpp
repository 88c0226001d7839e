#include "confirm/confirm.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <utility>

#include "base/error.hpp"
#include "confirm/plan.hpp"
#include "confirm/routes.hpp"
#include "confirm/surprises.hpp"
#include "report/text.hpp"

namespace loopsim {
namespace {

using Status = Reproduction::Status;

/// Their number is prime, so each course meets each margin.
constexpr std::array kMarginsMs{3, 1, 6, 2, 0};
/// With work hidden there is little noise, and so little to gain by trying again.
constexpr std::uint64_t kMostFasterTries = 6;

class Confirmer {
 public:
  Confirmer(const Trial& trial, const Exploration& exploration, const ExploreOptions& exploring,
            const ConfirmOptions& options)
      : trial_(trial),
        exploration_(exploration),
        exploring_(exploring),
        options_(options),
        node_(trial, options.timeout, exploring.interrupted),
        schedules_(schedules_by_outcome(*trial.subject, trial.settings, exploration, exploring)),
        courses_(schedules_.size()) {
    for (const Outcome& outcome : exploration.outcomes) {
      by_ending_[{outcome.output, outcome.exit_code}] = result_.outcomes.size();
      result_.outcomes.emplace_back().schedule = outcome.schedule;
    }
  }

  Confirmation run() {
    run_unsteered();
    steer(options_.tries, false);
    if (options_.faster_machine) steer(std::min(options_.tries, kMostFasterTries), true);
    if (exploring_.is_interrupted()) note_limit("an interrupt");
    if (!options_.is_one_schedule) sort_out(strays_, trial_, exploring_, result_);
    return std::move(result_);
  }

 private:
  void note_limit(const std::string& limit) {
    if (std::ranges::find(result_.limits, limit) == result_.limits.end()) result_.limits.push_back(limit);
  }
  void note_timeout() { note_limit("the limit of " + rounded_ms(options_.timeout) + " for a real run"); }

  /// Null unless the run gave a listed outcome.
  Reproduction* tally(const ProcessEnd& end, std::uint64_t RealCounts::* kind) {
    if (options_.on_progress) options_.on_progress(result_.runs.total() + 1);
    if (end.was_stopped && end.output.size() > trial_.settings.limits.output_bytes) {
      note_limit("the limit of " + std::to_string(trial_.settings.limits.output_bytes) + " bytes of output");
    } else if (end.was_stopped && !exploring_.is_interrupted()) {
      note_timeout();
    }
    if (end.was_stopped) return nullptr;
    ++(result_.runs.*kind);
    const auto found = by_ending_.find({end.output, end.exit_code});
    if (found != by_ending_.end()) return &result_.outcomes[found->second];
    Stray& stray = strays_[{end.output, end.exit_code}];
    ++(stray.counts.*kind);
    stray.errors = end.errors;
    stray.longest_run = std::max(stray.longest_run, end.duration);
    return nullptr;
  }

  Reproduction* credit(const ProcessEnd& end, std::uint64_t RealCounts::* kind) {
    Reproduction* const outcome = tally(end, kind);
    if (outcome == nullptr) return nullptr;
    ++(outcome->counts.*kind);
    if (outcome->status < Status::ByChance) outcome->errors = end.errors;
    outcome->status = std::max(outcome->status, Status::ByChance);
    return outcome;
  }

  [[nodiscard]] bool may_go_on() const { return !exploring_.is_interrupted(); }

  void run_unsteered() {
    if (options_.plain_runs + options_.paused_runs == 0) return;
    const Schedule nominal = exploring_.schedule({}, trial_.settings);
    if (chart_course(*trial_.subject, trial_.settings, nominal).duration > options_.timeout) note_timeout();
    for (std::uint64_t run = 0; run < options_.plain_runs && result_.limits.empty() && may_go_on(); ++run) {
      credit(node_.run_plain(), &RealCounts::plain);
    }
    for (std::uint64_t run = 0; run < options_.paused_runs && result_.limits.empty() && may_go_on(); ++run) {
      const bool hides_work = options_.faster_machine && run % 2 == 1;
      const ProcessEnd end =
          node_.run_paused(plan_random_pauses(exploring_.first_seed + run, exploring_.stall, hides_work));
      hides_work ? tally(end, &RealCounts::paused) : credit(end, &RealCounts::paused);
    }
  }

  /// In rounds, failures first, so that a limit leaves the hardest and the least important undone.
  void steer(std::uint64_t rounds, bool hides_work) {
    std::vector<std::size_t> waiting(result_.outcomes.size());
    std::iota(waiting.begin(), waiting.end(), 0);
    std::stable_partition(waiting.begin(), waiting.end(),
                          [&](std::size_t index) { return exploration_.outcomes[index].exit_code != 0; });
    const auto is_done = [&](std::size_t index) {
      const Reproduction& outcome = result_.outcomes[index];
      if (outcome.status == Status::TooLong || (options_.picks && !options_.picks(index))) return true;
      return hides_work || options_.picks ? outcome.is_real() : outcome.status == Status::Reproduced;
    };
    std::uint64_t runs = 0;
    for (std::uint64_t round = 0; round < rounds && !waiting.empty(); ++round) {
      for (const std::size_t index : waiting) {
        if (is_done(index)) continue;
        if (runs++ == options_.max_runs) note_limit("the limit of " + counted(options_.max_runs, "steered run"));
        if (runs > options_.max_runs || !may_go_on()) return;
        try_once(index, round, hides_work);
      }
      std::erase_if(waiting, is_done);
    }
  }

  void try_once(std::size_t index, std::uint64_t round, bool hides_work) {
    Reproduction& outcome = result_.outcomes[index];
    std::vector<Course>& courses = courses_[index];
    if (courses.empty()) courses = best_courses(*trial_.subject, trial_.settings, schedules_[index]);
    const Course& course = courses[round % courses.size()];
    if (course.duration > options_.timeout) {
      outcome.status = std::max(outcome.status, Status::TooLong);
      note_timeout();
      return;
    }
    const Tactics tactics{.margin_ms = kMarginsMs[round % kMarginsMs.size()],
                          .follows_dates = round % 3 != 2,
                          .copies_pauses = round % 3 != 1,
                          .hides_work = hides_work,
                          .seed = round};
    const ProcessEnd end = node_.run_steered(plan_to_follow(course, tactics));
    const Reproduction* const reached =
        hides_work ? tally(end, &RealCounts::steered) : credit(end, &RealCounts::steered);
    if (!may_go_on()) return;
    ++outcome.tries;
    if (!outcome.is_real()) outcome.status = end.was_stopped ? Status::TooLong : Status::NotReproduced;
    if (reached != &outcome) return;
    outcome.status = hides_work ? Status::OnFasterMachine : Status::Reproduced;
    outcome.errors = end.errors;
    outcome.schedule = course.schedule.trail ? course.schedule
                                             : loopsim::run(*trial_.subject, trial_.settings, course.schedule).schedule;
    courses.clear();
  }

  const Trial& trial_;
  const Exploration& exploration_;
  const ExploreOptions& exploring_;
  const ConfirmOptions& options_;
  RealNode node_;
  std::vector<std::vector<Schedule>> schedules_;
  std::vector<std::vector<Course>> courses_;
  std::map<OutputAndCode, std::size_t> by_ending_;
  std::map<OutputAndCode, Stray> strays_;
  Confirmation result_;
};

}  // namespace

Confirmation confirm(const Trial& trial, const Exploration& exploration, const ExploreOptions& exploring,
                     const ConfirmOptions& options) {
  return Confirmer(trial, exploration, exploring, options).run();
}

Exploration outcome_of(const Trial& trial, const Schedule& schedule) {
  RunResult result = run(*trial.subject, trial.settings, schedule);
  if (result.ending.cut) throw LimitReached(result.ending.cut->limit);
  Exploration exploration;
  Outcome& outcome = exploration.outcomes.emplace_back();
  outcome.output = std::move(result.output);
  outcome.exit_code = result.ending.exit_code;
  outcome.schedule = result.schedule;
  if (result.ending.failure) outcome.failures.push_back({*result.ending.failure, result.schedule});
  return exploration;
}

}  // namespace loopsim
