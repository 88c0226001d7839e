#include "compare.hpp"

#include <algorithm>
#include <set>

#include "base/random.hpp"

namespace loopsim {
namespace {

std::string line_of(std::string output, int exit_code) {
  std::ranges::replace(output, '\n', ' ');
  return output + "(exit " + std::to_string(exit_code) + ")";
}

std::set<std::string> lines_of(const Exploration& exploration) {
  std::set<std::string> lines;
  for (const Outcome& outcome : exploration.outcomes) lines.insert(line_of(outcome.output, outcome.exit_code));
  return lines;
}

void compare_translation(const Trial& trial, const Exploration& own, const ExploreOptions& options,
                         Comparison& result) {
  Workspace workspace;
  HostOptions host;
  host.runtime = trial.runtime.path;
  host.program = workspace.save_file(trial.scenario->is_module ? "a.mjs" : "a.cjs", to_javascript(*trial.scenario));
  const Exploration translated = explore(*open_program(host).subject, trial.settings, options);
  result.compared_translation = true;
  if (!translated.complete) {
    for (const std::string& limit : translated.limits) result.search_limits.push_back("translation: " + limit);
    return;
  }
  const std::set<std::string> scenario = lines_of(own);
  const std::set<std::string> program = lines_of(translated);
  for (const std::string& line : scenario) {
    if (!program.contains(line)) result.one_sided.push_back("scenario: " + line);
  }
  for (const std::string& line : program) {
    if (!scenario.contains(line)) result.one_sided.push_back("translation: " + line);
  }
}

std::set<std::size_t> draw(std::size_t count, std::size_t among, std::uint64_t seed) {
  Random random(seed);
  std::set<std::size_t> drawn;
  while (drawn.size() < std::min(count, among)) drawn.insert(random.below(among));
  return drawn;
}

void compare_real(const Trial& trial, const Exploration& exploration, const ExploreOptions& exploring,
                  const Effort& effort, Comparison& result) {
  const std::set<std::size_t> picked = draw(effort.steered_outcomes, exploration.outcomes.size(), exploring.first_seed);
  ConfirmOptions options = effort.real;
  options.picks = [&picked](std::size_t outcome) { return picked.contains(outcome); };
  const Confirmation real = confirm(trial, exploration, exploring, options);

  result.real_runs = real.runs.total();
  result.runs_past_bound = real.runs_out_of_bounds;
  for (const std::string& limit : real.limits) result.missed.push_back("a real run stopped at " + limit);
  for (const Surprise& surprise : real.surprises) {
    if (surprise.needs_stall) {
      result.runs_past_bound += surprise.counts.total();
    } else {
      result.missed.push_back(line_of(surprise.output, surprise.exit_code));
    }
  }
  for (const std::size_t index : picked) {
    const Reproduction& outcome = real.outcomes[index];
    if (!outcome.is_real()) {
      result.unconfirmed.push_back(line_of(exploration.outcomes[index].output, exploration.outcomes[index].exit_code));
    } else {
      ++(outcome.status == Reproduction::Status::OnFasterMachine ? result.on_faster_machine : result.by_delays);
    }
  }
}

}  // namespace

Comparison compare(const std::string& text, const Runtime& runtime, const Effort& effort, std::uint64_t seed) {
  Trial trial{.runtime = runtime, .scenario = parse_scenario(text, "generated.json")};
  Comparison result;
  if (trial.scenario->is_module && runtime.node < kOldestWithModules) return result;
  result.is_supported = true;
  const std::unique_ptr<Subject> subject = make_subject(*trial.scenario);
  trial.subject = subject.get();
  trial.settings.profile = get_runtime_profile(runtime);
  trial.settings.pool_size = trial.scenario->pool_size.value_or(kDefaultPoolSize);

  ExploreOptions exploring;
  exploring.seeds = 0;
  exploring.first_seed = seed * 1000;
  exploring.max_states = 1'000'000;
  const Exploration exploration = explore(*subject, trial.settings, exploring);
  if (!exploration.complete) {
    for (const std::string& limit : exploration.limits) result.search_limits.push_back("scenario: " + limit);
    return result;
  }
  result.outcomes = exploration.outcomes.size();
  compare_real(trial, exploration, exploring, effort, result);
  if (effort.compares_translation && runtime.node >= kOldestRuntime) {
    compare_translation(trial, exploration, exploring, result);
  }
  return result;
}

}  // namespace loopsim
