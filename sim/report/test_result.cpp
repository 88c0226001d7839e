#include "report/test_result.hpp"

#include <algorithm>
#include <string_view>

#include "report/cut_story.hpp"
#include "report/names.hpp"
#include "report/outcome_text.hpp"
#include "report/text.hpp"

namespace loopsim {
namespace {

constexpr std::size_t kMostFailures = 5;
// As the driver's test_file.js prints them.
constexpr std::string_view kSkipsItself = "it skips itself";
constexpr std::string_view kLingers = "it leaves the process running";

std::size_t count_remarking(const std::vector<Outcome>& outcomes, std::string_view remark) {
  const std::string line = "[loopsim] " + std::string(remark) + '\n';
  return static_cast<std::size_t>(std::count_if(outcomes.begin(), outcomes.end(), [&](const Outcome& outcome) {
    return outcome.exit_code == 0 && outcome.output.find(line) != std::string::npos;
  }));
}

/// Failures that differ only in their numbers count as one.
void add_failure(const Failure& failure, const Schedule& schedule, const ReportContext& context, TestResult& result) {
  const bool is_known = std::any_of(result.failures.begin(), result.failures.end(), [&](const TestFailure& known) {
    return known.failure.stack == failure.stack &&
           hash_without_numbers(known.failure.message) == hash_without_numbers(failure.message);
  });
  if (is_known || result.failures.size() == kMostFailures) return;
  result.failures.push_back({failure, encode(schedule), replay_command(context, schedule)});
}

void collect_failures(const Exploration& exploration, const ReportContext& context, TestResult& result) {
  for (const Outcome& outcome : exploration.outcomes) {
    if (outcome.exit_code == 0) continue;
    if (result.failures.empty()) {
      result.needs_stall = outcome.needs_stall;
      result.stderr_text = outcome.stderr_text;
    }
    result.failing_seeds += outcome.count;
    for (const FailureWitness& witness : outcome.failures)
      add_failure(witness.failure, witness.schedule, context, result);
    if (outcome.failures.empty()) {
      add_failure({"The process ended with exit code " + std::to_string(outcome.exit_code), ""}, outcome.schedule,
                  context, result);
    }
  }
}

void explain_flakiness(const Findings& findings, TestResult& result) {
  const std::vector<Outcome>& outcomes = findings.exploration.outcomes;
  result.explains_a_pass = std::any_of(outcomes.begin(), outcomes.end(), [](const Outcome& outcome) {
    return outcome.is_nominal && outcome.exit_code != 0;
  });
  const auto unusual = std::find_if(outcomes.begin(), outcomes.end(), [&](const Outcome& outcome) {
    return (outcome.exit_code == 0) == result.explains_a_pass;
  });
  result.explanation = Explainer(findings).explain(*unusual);
}

std::string scope_of(const Exploration& exploration) {
  if (is_exhaustive(exploration)) return "under every timing within the bound";
  if (!exploration.searched) return "in " + counted(exploration.seeds, "seeded run");
  return "under the timings tried";
}

std::string ease_of(const TestResult& result) {
  std::vector<std::string> parts;
  if (result.seeds > 0) {
    parts.push_back(result.failing_seeds == 0 ? "is too rare for " + counted(result.seeds, "seed")
                                              : "happens in " + share_of(result.failing_seeds, result.seeds) + " of " +
                                                    counted(result.seeds, "seed"));
  }
  if (result.needs_stall) parts.push_back(needs_of(*result.needs_stall));
  return "failing " + listed(parts);
}

void give_verdict(const Findings& findings, TestResult& result) {
  const Exploration& exploration = findings.exploration;
  const std::size_t failing = count_failing(exploration);
  const std::size_t skipping = count_remarking(exploration.outcomes, kSkipsItself);
  if (failing > 0 && failing < exploration.outcomes.size()) {
    result.verdict = TestVerdict::Flaky;
    result.summary = ease_of(result);
    explain_flakiness(findings, result);
  } else if (failing > 0) {
    result.verdict = TestVerdict::AlwaysFails;
    result.summary = scope_of(exploration);
  } else if (findings.verdict == Verdict::Inconclusive) {
    result.verdict = TestVerdict::Inconclusive;
    result.summary = "stopped by " + limits_of(exploration) + ", with no failure by then";
  } else if (findings.verdict == Verdict::TooManyOutcomes) {
    result.verdict = TestVerdict::Flaky;
    result.summary = "it prints " + counted(exploration.outcomes.size(), "different output") + "; only one is allowed";
  } else if (skipping == exploration.outcomes.size()) {
    result.summary = kSkipsItself;
  } else {
    result.verdict = TestVerdict::Holds;
    result.summary = scope_of(exploration);
    if (skipping > 0) result.remarks.push_back(std::string(kSkipsItself) + " under some timings");
  }
}

}  // namespace

TestResult judge_test(const Findings& findings, const ReportContext& context) {
  const Exploration& exploration = findings.exploration;
  TestResult result;
  result.file = context.input;
  result.node = findings.settings.profile.node;
  result.complete = exploration.complete;
  result.sampled = exploration.sampled;
  result.seeds = exploration.seeds;
  result.states = exploration.states;
  result.stall = findings.stall;
  collect_failures(exploration, context, result);
  give_verdict(findings, result);

  if (count_remarking(exploration.outcomes, kLingers) > 0) result.remarks.emplace_back(kLingers);
  if (result.verdict == TestVerdict::Holds) {
    for (const std::string& input : exploration.sampled) {
      result.remarks.emplace_back(input == "clock" ? "the clock was only sampled" : "random values were only sampled");
    }
  } else if (result.verdict == TestVerdict::Flaky && was_cut_short(exploration)) {
    result.remarks.emplace_back("the search ended early, so it may fail in other ways too");
  } else if (result.verdict != TestVerdict::Inconclusive && was_cut_short(exploration)) {
    result.remarks.push_back("stopped by " + limits_of(exploration));
  }
  if (const std::optional<CutRun>& run = exploration.cut_run) {
    result.remarks.push_back(tell_cut(run->cut, *findings.subject, findings.settings, run->schedule).why);
    result.cut_replay = replay_command(context, run->schedule);
  }
  return result;
}

}  // namespace loopsim
