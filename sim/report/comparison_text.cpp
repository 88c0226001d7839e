#include <algorithm>
#include <array>

#include "report/comparison.hpp"
#include "report/outcome_text.hpp"
#include "report/output_diff.hpp"
#include "report/selection.hpp"

namespace loopsim {
namespace {

constexpr std::size_t kLabelWidth = 18;
constexpr std::size_t kCellWidth = 10;

class ComparisonText {
 public:
  ComparisonText(std::span<const Findings> versions, const ReportContext& context, Page& page)
      : versions_(versions), context_(&context), page_(&page), comparison_(compare(versions, PrintedTimes::Fold)) {
    for (const Findings& findings : versions) leaders_.push_back(fold_printed_times(findings.exploration));
    choose_rows();
  }

  void write() {
    page_->flow(0, context_->input + (context_->name.empty() ? "" : ": " + context_->name), Style::Faint);
    if (!context_->runtime.empty()) {
      page_->flow(0,
                  "Only the loop is each version's; the language and the library are those of the runtime, Node " +
                      context_->runtime + ".",
                  Style::Faint);
    }
    if (!shown_.empty()) write_table();
    write_all_expectations();
    for (const Findings& findings : versions_)
      write_cut_run(findings, *context_, findings.settings.profile.node, *page_);
    for (const std::size_t row : shown_) outputs_.emplace_back(comparison_.rows[row].outcome->output);
    for (const std::size_t row : shown_) write_outcome(row);
    if (!shown_.empty())
      write_footer(shown_.size(), comparison_.rows.size() - shown_.size(), shown_.front() + 1, *page_);
  }

 private:
  [[nodiscard]] const Outcome* outcome_of(std::size_t row, std::size_t version) const {
    const std::optional<std::size_t> index = comparison_.rows[row].indexes[version];
    return index ? &versions_[version].exploration.outcomes[*index] : nullptr;
  }

  [[nodiscard]] Folded folded_of(std::size_t row, std::size_t version) const {
    return folded_into(comparison_.rows[row].indexes[version].value_or(0), leaders_[version],
                       versions_[version].exploration);
  }

  /// The first version on which it is nominal, else the first that has it.
  [[nodiscard]] std::size_t home_of(std::size_t row) const {
    std::optional<std::size_t> first;
    for (std::size_t version = 0; version < versions_.size(); ++version) {
      const Outcome* outcome = outcome_of(row, version);
      if (outcome != nullptr && outcome->is_nominal) return version;
      if (outcome != nullptr && !first) first = version;
    }
    return first.value_or(0);
  }

  /// Nominal outcomes come first, then failures, then those that some version lacks. The versions take turns.
  void choose_rows() {
    std::vector<std::array<std::size_t, 4>> ranks;
    for (std::size_t row = 0; row < comparison_.rows.size(); ++row) {
      const std::size_t home = home_of(row);
      const auto& indexes = comparison_.rows[row].indexes;
      const Outcome& outcome = *outcome_of(row, home);
      std::size_t worth = std::count(indexes.begin(), indexes.end(), std::nullopt) > 0 ? 2 : 3;
      if (outcome.exit_code != 0) worth = 1;
      ranks.push_back({outcome.is_nominal ? 0 : worth, outcome.is_nominal ? 0 : indexes[home].value_or(0), home, row});
    }
    std::sort(ranks.begin(), ranks.end());
    ranks.resize(std::min(ranks.size(), kMostOutcomesShown));
    for (const auto& rank : ranks) shown_.push_back(rank.back());
    if (!shown_.empty()) std::sort(shown_.begin() + 1, shown_.end());
  }

  [[nodiscard]] std::string cell_of(std::size_t row, std::size_t version) const {
    const Outcome* outcome = outcome_of(row, version);
    const Exploration& exploration = versions_[version].exploration;
    if (outcome == nullptr) return is_exhaustive(exploration) ? "never" : "not seen";
    if (exploration.seeds == 0) return "possible";
    const std::uint64_t count = folded_of(row, version).seeds;
    return count == 0 ? "rare" : share_of(count, exploration.seeds);
  }

  /// Neighbouring versions that are judged alike share a list.
  void write_all_expectations() {
    const auto alike = [](const Judgement& one, const Judgement& other) {
      return one.line == other.line && one.status == other.status && one.reason == other.reason;
    };
    std::vector<std::string> majors;
    for (std::size_t version = 0; version < versions_.size(); ++version) {
      const Findings& findings = versions_[version];
      majors.push_back(to_string(findings.settings.profile.node));
      if (version + 1 < versions_.size()) {
        const std::vector<Judgement>& next = versions_[version + 1].judgements;
        if (std::equal(next.begin(), next.end(), findings.judgements.begin(), findings.judgements.end(), alike))
          continue;
      }
      write_expectations(findings, "Expectations on Node " + listed(majors), false, *page_);
      majors.clear();
    }
  }

  void write_cell(std::size_t version, const std::string& text, Style style) {
    page_->at(kLabelWidth + (version + 1) * kCellWidth - text.size(), text, style);
  }

  void write_table() {
    page_->end_line();
    for (std::size_t version = 0; version < versions_.size(); ++version) {
      const NodeVersion& node = versions_[version].settings.profile.node;
      // With a minor, the prefix would not fit the cell.
      write_cell(version, (node.has_explicit_minor() ? "" : "Node ") + to_string(node), Style::Strong);
    }
    page_->end_line();
    for (const std::size_t row : shown_) {
      const bool fails = comparison_.rows[row].outcome->exit_code != 0;
      page_->at(0, "Outcome " + std::to_string(row + 1) + (fails ? " FAILS" : ""), fails ? Style::Bad : Style::Plain);
      for (std::size_t version = 0; version < versions_.size(); ++version) {
        write_cell(version, cell_of(row, version), outcome_of(row, version) == nullptr ? Style::Faint : Style::Plain);
      }
      page_->end_line();
    }
  }

  void write_outcome(std::size_t row) {
    const std::size_t home = home_of(row);
    const Findings& findings = versions_[home];
    const Outcome& outcome = *outcome_of(row, home);
    const NodeVersion node = findings.settings.profile.node;
    write_title(row + 1, outcome, folded_of(row, home), findings, node, *page_);

    Explanation explanation;
    if (row == shown_.front()) {
      write_base_output(outcome.output, outputs_, *page_);
    } else {
      write_output_against(outcome.output, outputs_.front(), *page_);
      if (outcome.is_nominal) explanation = Explainer(versions_[home_of(shown_.front())]).explain_version(findings);
    }
    if (!outcome.is_nominal) explanation = Explainer(findings).explain(outcome);
    write_outcome_details(outcome, explanation, *context_, node, *page_);
  }

  std::span<const Findings> versions_;
  const ReportContext* context_;
  Page* page_;
  Comparison comparison_;
  std::vector<std::vector<std::size_t>> leaders_;
  std::vector<std::size_t> shown_;
  std::vector<std::string_view> outputs_;
};

}  // namespace

void write_comparison_text(std::span<const Findings> versions, const ReportContext& context, Page& page) {
  ComparisonText(versions, context, page).write();
}

}  // namespace loopsim
