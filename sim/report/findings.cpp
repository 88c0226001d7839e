#include "report/findings.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "report/comparison.hpp"
#include "report/exit_codes.hpp"
#include "report/names.hpp"
#include "report/text.hpp"

namespace loopsim {
namespace {

std::size_t count_broken(const std::vector<Judgement>& judgements) {
  return static_cast<std::size_t>(std::count_if(judgements.begin(), judgements.end(), [](const Judgement& judgement) {
    return judgement.status == Judgement::Status::Broken;
  }));
}

Verdict verdict_of(const Findings& findings, bool one_outcome) {
  const Exploration& exploration = findings.exploration;
  const std::size_t failing = count_failing(exploration);
  if (failing > 0) {
    return failing == exploration.outcomes.size() && !was_cut_short(exploration) ? Verdict::AlwaysFails
                                                                                 : Verdict::CanFail;
  }
  if (count_broken(findings.judgements) > 0) return Verdict::ExpectationBroken;
  if (one_outcome && exploration.outcomes.size() > 1) return Verdict::TooManyOutcomes;
  if (was_cut_short(exploration) || exploration.outcomes.empty()) return Verdict::Inconclusive;
  return exploration.outcomes.size() == 1 ? Verdict::OneOutcome : Verdict::SeveralOutcomes;
}

/// What was tried, as the end of a sentence.
std::string scope_of(const Findings& findings) {
  const Exploration& exploration = findings.exploration;
  const std::string bound = "with delays of up to " + rounded_ms(findings.stall);
  if (is_exhaustive(exploration)) return "under every timing " + bound;
  if (exploration.searched) return "under the timings tried, " + bound;
  return "in " + counted(exploration.seeds, "seeded run");
}

/// How easily it fails.
std::string ease_of(const Exploration& exploration) {
  std::uint64_t seeds = 0;
  std::optional<Nanos> least;
  for (const Outcome& outcome : exploration.outcomes) {
    if (outcome.exit_code == 0) continue;
    seeds += outcome.count;
    if (outcome.needs_stall && (!least || *outcome.needs_stall < *least)) least = outcome.needs_stall;
  }
  std::vector<std::string> parts;
  if (least) parts.push_back(needs_of(*least));
  if (exploration.seeds > 0) {
    parts.push_back("happened in " + (seeds == 0 ? "none" : with_commas(seeds)) + " of " +
                    counted(exploration.seeds, "seeded run"));
  }
  return parts.empty() ? "" : " Failing " + listed(parts) + ".";
}

std::string headline_of(const Findings& findings) {
  const Exploration& exploration = findings.exploration;
  const std::size_t count = exploration.outcomes.size();
  const std::size_t unfolded = compare({&findings, 1}, PrintedTimes::Fold).rows.size();
  const std::string found =
      counted(unfolded, "order") + (unfolded < count ? " (" + with_commas(count) + " outcomes, by printed times)" : "");
  const std::string orders = found + " " + scope_of(findings);
  switch (findings.verdict) {
    case Verdict::OneOutcome:
      return "One order " + scope_of(findings) + ".";
    case Verdict::SeveralOutcomes:
      return orders + ". None of them fails.";
    case Verdict::Inconclusive:
      if (!was_cut_short(exploration)) return "Inconclusive: nothing was run.";
      return "Inconclusive: stopped by " + limits_of(exploration) + ". " +
             (count == 0 ? "No run ended." : "Found " + found + " by then, and no failure.");
    case Verdict::TooManyOutcomes:
      return "Only one outcome is allowed, but found " + orders + ".";
    case Verdict::ExpectationBroken:
      return counted(count_broken(findings.judgements), "expectation") + " refuted: " + orders + ".";
    case Verdict::CanFail: {
      const std::size_t failing = count_failing(exploration);
      return "Can fail: " + with_commas(failing) + " of " + counted(count, "outcome") +
             (failing == 1 ? " is a failure." : " are failures.") + ease_of(exploration);
    }
    case Verdict::AlwaysFails:
      break;
  }
  return "Fails " + scope_of(findings) + (count > 1 ? ", in " + counted(count, "way") + "." : ".");
}

std::string name_versions(std::span<const Findings> versions, const std::vector<std::size_t>& indexes) {
  std::vector<std::string> majors;
  majors.reserve(indexes.size());
  for (const std::size_t index : indexes) majors.push_back(to_string(versions[index].settings.profile.node));
  return "Node " + listed(majors);
}

}  // namespace

std::size_t count_failing(const Exploration& exploration) {
  return static_cast<std::size_t>(std::count_if(exploration.outcomes.begin(), exploration.outcomes.end(),
                                                [](const Outcome& outcome) { return outcome.exit_code != 0; }));
}

bool was_cut_short(const Exploration& exploration) {
  return !exploration.limits.empty() || exploration.cut_run || (exploration.searched && !exploration.complete);
}

std::string limits_of(const Exploration& exploration) {
  if (!exploration.limits.empty()) return listed(exploration.limits);
  return exploration.cut_run ? exploration.cut_run->cut.limit : "a limit";
}

bool is_exhaustive(const Exploration& exploration) { return exploration.complete && exploration.sampled.empty(); }

Findings assess(Subject& subject, const Settings& settings, Nanos stall, Exploration exploration,
                const Demands& demands) {
  Findings findings{&subject, settings, stall, std::move(exploration), {}, Verdict::OneOutcome};
  if (!demands.expectations.empty()) {
    std::vector<Output> outputs;
    outputs.reserve(findings.exploration.outcomes.size());
    for (const Outcome& outcome : findings.exploration.outcomes) outputs.push_back({outcome.output, outcome.exit_code});
    findings.judgements =
        judge(demands.expectations, settings.profile.node, outputs, is_exhaustive(findings.exploration));
  }
  findings.verdict = verdict_of(findings, demands.one_outcome);
  return findings;
}

Verdict overall_verdict(std::span<const Findings> versions) {
  Verdict worst = Verdict::OneOutcome;
  bool all_fail = true;
  for (const Findings& findings : versions) {
    worst = std::max(worst, findings.verdict);
    all_fail = all_fail && findings.verdict == Verdict::AlwaysFails;
  }
  if (worst == Verdict::AlwaysFails && !all_fail) return Verdict::CanFail;
  return worst == Verdict::OneOutcome && !compare(versions).same() ? Verdict::SeveralOutcomes : worst;
}

int exit_code_of(Verdict verdict) {
  if (verdict == Verdict::Inconclusive) return kExitLimit;
  return verdict > Verdict::Inconclusive ? kExitFinding : kExitOk;
}

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 7> kNames{"one_outcome",       "several_outcomes",   "inconclusive",
                                                   "too_many_outcomes", "expectation_broken", "can_fail",
                                                   "always_fails"};
  return kNames[static_cast<std::size_t>(verdict)];
}

std::string summary_of(const Findings& findings) {
  const Exploration& exploration = findings.exploration;
  std::string summary = headline_of(findings);
  if (was_cut_short(exploration)) {
    if (findings.verdict != Verdict::Inconclusive) {
      summary += " Stopped by " + limits_of(exploration) + ", so there may be more.";
    }
  } else if (!exploration.searched) {
    summary += " The search did not run, so there may be other orders.";
  }
  if (!exploration.sampled.empty()) {
    std::vector<std::string> inputs;
    inputs.reserve(exploration.sampled.size());
    for (const std::string& input : exploration.sampled)
      inputs.emplace_back(input == "clock" ? "the clock" : "random values");
    summary += " The program reads " + listed(inputs) + ", which " +
               (inputs == std::vector<std::string>{"the clock"} ? "was" : "were") +
               " only sampled: other values may give other outcomes.";
  }
  return summary;
}

std::string summary_of(std::span<const Findings> versions) {
  if (versions.size() == 1) return summary_of(versions.front());
  const Comparison comparison = compare(versions, PrintedTimes::Fold);
  std::vector<std::string> groups;
  groups.reserve(comparison.groups.size());
  for (const std::vector<std::size_t>& group : comparison.groups) groups.push_back(name_versions(versions, group));

  std::string summary;
  const auto add = [&](std::string_view lead, auto applies, std::string_view tail) {
    std::vector<std::size_t> indexes;
    for (std::size_t index = 0; index < versions.size(); ++index) {
      if (applies(versions[index])) indexes.push_back(index);
    }
    if (!indexes.empty()) summary.append(lead).append(name_versions(versions, indexes)).append(tail);
  };
  add("Can fail on ", [](const Findings& one) { return one.verdict >= Verdict::CanFail; }, ". ");
  add("An expectation is refuted on ", [](const Findings& one) { return count_broken(one.judgements) > 0; }, ". ");
  add("More than one order on ", [](const Findings& one) { return one.verdict == Verdict::TooManyOutcomes; }, ". ");
  add("Inconclusive on ", [](const Findings& one) { return one.verdict == Verdict::Inconclusive; }, ". ");

  const bool exhaustive =
      std::all_of(versions.begin(), versions.end(), [](const Findings& one) { return is_exhaustive(one.exploration); });
  if (comparison.same()) {
    summary += groups.front() + " give the same " +
               (comparison.rows.size() == 1 ? "order" : counted(comparison.rows.size(), "order")) + " " +
               (exhaustive ? scope_of(versions.front()) : "in the runs tried") + ".";
  } else {
    summary += exhaustive ? "The version changes the outcomes: " : "The outcomes found differ by version: ";
    summary += groups.front() + " against " + groups[1];
    for (std::size_t index = 2; index < groups.size(); ++index) summary += ", against " + groups[index];
    summary += ".";
  }
  return summary + (exhaustive ? "" : " Not all timings and inputs were tried, so there may be other outcomes.");
}

}  // namespace loopsim
