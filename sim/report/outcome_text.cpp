#include "report/outcome_text.hpp"

#include <algorithm>
#include <cmath>

#include "report/cut_story.hpp"
#include "report/names.hpp"

namespace loopsim {
namespace {

constexpr std::size_t kIndent = 2;
constexpr std::size_t kMostErrorsShown = 10;

}  // namespace

void write_verdict(std::span<const Findings> versions, Page& page) {
  const Verdict verdict = overall_verdict(versions);
  const Style harmless = verdict == Verdict::Inconclusive ? Style::Warning : Style::Good;
  page.flow(0, summary_of(versions), verdict > Verdict::Inconclusive ? Style::Bad : harmless);
  page.end_line();
}

std::string share_of(std::uint64_t count, std::uint64_t seeds) {
  if (count == 0 || count == seeds) return count == 0 ? "0%" : "100%";
  const long hundredths = std::lround(10'000.0 * static_cast<double>(count) / static_cast<double>(seeds));
  if (hundredths == 0) return "<0.01%";
  if (hundredths >= 10'000) return ">99.99%";
  if (hundredths >= 100 && hundredths <= 9'900) return std::to_string((hundredths + 50) / 100) + "%";
  const std::string fraction = std::to_string(100 + hundredths % 100).substr(1, hundredths % 10 == 0 ? 1 : 2);
  return std::to_string(hundredths / 100) + "." + fraction + "%";
}

void write_title(std::size_t number, const Outcome& outcome, Folded folded, const Findings& findings, NodeVersion node,
                 Page& page) {
  std::string title = "Outcome " + std::to_string(number);
  if (outcome.is_nominal) title += " (nominal)";
  if (outcome.exit_code != 0) title += " FAILS with exit code " + std::to_string(outcome.exit_code);
  if (node != 0) title += " on Node " + to_string(node);
  const std::uint64_t seeds = findings.exploration.seeds;
  if (seeds > 0)
    title += ": " + (folded.seeds == 0 ? "too rare for the seeds" : share_of(folded.seeds, seeds) + " of seeds");
  if (outcome.needs_stall && !outcome.is_nominal) title += (seeds > 0 ? ", " : ": ") + needs_of(*outcome.needs_stall);
  page.end_line();
  page.flow(0, title, outcome.exit_code == 0 ? Style::Strong : Style::Bad);
  if (folded.outcomes > 1) {
    page.flow(kIndent,
              "With " + counted(folded.outcomes - 1, "more outcome") + " in the same order, printing other times.",
              Style::Faint);
  }
}

void write_expectations(const Findings& findings, std::string_view heading, bool numbers_outcomes, Page& page) {
  constexpr std::size_t kClaimColumn = 13;
  if (findings.judgements.empty()) return;
  page.end_line();
  page.flow(0, heading, Style::Strong);
  for (const Judgement& judgement : findings.judgements) {
    std::string text = judgement.claim + " (line " + std::to_string(judgement.line) + ")";
    if (judgement.status == Judgement::Status::Holds) {
      page.at(kIndent, "proved", Style::Good);
    } else if (judgement.status == Judgement::Status::Undecided) {
      page.at(kIndent, "undecided", Style::Warning);
      text += ": nothing that was tried breaks it";
    } else {
      page.at(kIndent, "REFUTED", Style::Bad);
      text += ": " + judgement.reason;
      if (judgement.outcome && numbers_outcomes) text += "; see outcome " + std::to_string(*judgement.outcome + 1);
    }
    page.flow(kClaimColumn, text);
  }
}

void write_cut_run(const Findings& findings, const ReportContext& context, NodeVersion node, Page& page) {
  const std::optional<CutRun>& run = findings.exploration.cut_run;
  if (!run) return;
  const CutStory story = tell_cut(run->cut, *findings.subject, findings.settings, run->schedule);
  std::string heading = run->seed ? "Seed " + std::to_string(*run->seed) : "A run";
  if (node != 0) heading += " on Node " + to_string(node);
  page.end_line();
  page.flow(0, heading + " was stopped by " + story.limit, Style::Warning);
  page.flow(kIndent, story.why);
  page.replay(kIndent, replay_command(context, run->schedule, node));
}

void write_explanation(const Explanation& explanation, const std::string& lead, std::size_t column, Page& page) {
  constexpr std::string_view kLabel = "Why: ";
  if (explanation.race.empty()) return;
  page.at(column, kLabel, Style::Faint).flow(column + kLabel.size(), lead + explanation.race);
  for (const std::string& cause : explanation.causes) page.flow(column + kLabel.size(), cause);
}

void write_outcome_details(const Outcome& outcome, const Explanation& explanation, const ReportContext& context,
                           NodeVersion node, Page& page) {
  const std::vector<FailureWitness>& failures = outcome.failures;
  const bool has_several = failures.size() > 1;
  if (outcome.exit_code != 0) page.write_stderr(kIndent, outcome.stderr_text);
  for (std::size_t index = 0; index < std::min(failures.size(), kMostErrorsShown); ++index) {
    page.failure(kIndent, failures[index].failure);
    if (has_several) page.replay(kIndent + 4, replay_command(context, failures[index].schedule, node));
  }
  if (failures.size() > kMostErrorsShown) {
    page.flow(kIndent, "... " + counted(failures.size() - kMostErrorsShown, "more error"), Style::Faint);
  }
  write_explanation(explanation, "", kIndent, page);
  if (!has_several) page.replay(kIndent, replay_command(context, outcome.schedule, node));
}

void write_footer(std::size_t shown, std::size_t left_out, std::size_t base_number, Page& page) {
  if (shown > 1 || left_out > 0) page.end_line();
  if (left_out > 0) page.flow(0, counted(left_out, "more outcome") + " not shown: --format json lists them all.");
  if (shown > 1) {
    page.flow(
        0, "Against outcome " + std::to_string(base_number) + ", a line has moved (>), is new (+) or is missing (-).",
        Style::Faint);
  }
}

}  // namespace loopsim
