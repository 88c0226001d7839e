#include <algorithm>

#include "report/explore_report.hpp"
#include "report/names.hpp"
#include "report/outcome_text.hpp"
#include "report/output_diff.hpp"
#include "report/selection.hpp"

namespace loopsim {
namespace {

void write_scope(const Findings& findings, const ReportContext& context, Page& page) {
  const Exploration& exploration = findings.exploration;
  std::string scope = heading_of(context, findings.settings.profile);
  if (exploration.seeds > 0) scope += ", " + counted(exploration.seeds, "seed");
  if (exploration.searched) scope += ", " + counted(exploration.states, "search state");
  if (!context.name.empty()) page.flow(0, context.name, Style::Faint);
  page.flow(0, scope, Style::Faint);
  const std::string note = runtime_note(context, findings.settings.profile);
  if (!note.empty()) page.flow(0, note, Style::Faint);
}

void write_outcomes(const Findings& findings, const ReportContext& context, Page& page) {
  const std::vector<Outcome>& outcomes = findings.exploration.outcomes;
  if (outcomes.empty()) return;
  const std::vector<std::size_t> leaders = fold_printed_times(findings.exploration);
  const Ranking ranking = rank_outcomes(findings, leaders);
  std::vector<std::size_t> shown = ranking.outcomes;
  shown.resize(std::min(ranking.unfolded, std::clamp(ranking.essential, kMostOutcomesShown, kMostFindingsShown)));
  std::sort(shown.begin() + 1, shown.end());
  std::vector<std::string_view> outputs;
  outputs.reserve(shown.size());
  for (const std::size_t index : shown) outputs.emplace_back(outcomes[index].output);

  Explainer explainer(findings);
  for (const std::size_t index : shown) {
    const Outcome& outcome = outcomes[index];
    write_title(index + 1, outcome, folded_into(index, leaders, findings.exploration), findings, 0, page);
    if (index == shown.front()) {
      write_base_output(outcome.output, outputs, page);
    } else {
      write_output_against(outcome.output, outputs.front(), page);
    }
    write_outcome_details(outcome, outcome.is_nominal ? Explanation{} : explainer.explain(outcome), context, 0, page);
  }
  write_footer(shown.size(), ranking.unfolded - shown.size(), shown.front() + 1, page);
}

}  // namespace

void write_exploration_text(std::span<const Findings> versions, const ReportContext& context, std::ostream& out) {
  Page page(out, context.colour);
  write_verdict(versions, page);
  if (versions.size() == 1) {
    const Findings& findings = versions.front();
    write_scope(findings, context, page);
    write_expectations(findings, "Expectations", true, page);
    write_cut_run(findings, context, 0, page);
    write_outcomes(findings, context, page);
  } else {
    write_comparison_text(versions, context, page);
  }
  page.finish();
}

}  // namespace loopsim
