#include <algorithm>
#include <numeric>

#include "confirm/confirm_report.hpp"
#include "report/names.hpp"
#include "report/outcome_text.hpp"
#include "report/output_diff.hpp"

namespace loopsim {
namespace {

constexpr std::size_t kIndent = 2;
constexpr std::size_t kMostErrorLines = 4;

std::string runs_of(const RealCounts& counts) {
  std::vector<std::string> parts;
  if (counts.plain > 0) parts.push_back(with_commas(counts.plain) + " plain");
  if (counts.paused > 0) parts.push_back(with_commas(counts.paused) + " randomly paused");
  if (counts.steered > 0) parts.push_back(with_commas(counts.steered) + " steered");
  return (parts.empty() ? "no" : listed(parts)) + (counts.total() == 1 ? " run" : " runs");
}

/// Node prints the line that threw before the error itself.
void write_errors(std::string_view errors, Page& page) {
  const std::vector<std::string_view> lines = lines_of(errors);
  auto line = std::ranges::find_if(
      lines, [](std::string_view text) { return text.substr(0, text.find_first_of(" :")).ends_with("Error"); });
  if (line == lines.end()) line = lines.begin();
  for (std::size_t shown = 0; line != lines.end() && shown < kMostErrorLines; ++line) {
    if (line->empty() || line->find("node:internal") != std::string_view::npos) continue;
    if (shown > 0 && line->starts_with("  ") && !line->starts_with("    at ")) break;
    page.at(kIndent, shown++ == 0 ? "stderr:" : "", Style::Faint);
    page.at(kIndent + 8, clipped(printable(*line), 2 * kPageWidth)).end_line();
  }
}

class ConfirmationText {
 public:
  ConfirmationText(const ConfirmReport& report, Page& page)
      : report_(report), outcomes_(report.exploration.outcomes), real_(report.confirmation), page_(page) {}

  void write() {
    const RealVerdict verdict = verdict_of(report_);
    const Style harmless = verdict == RealVerdict::Confirmed ? Style::Good : Style::Warning;
    page_.flow(0, summary_of(report_), verdict > RealVerdict::Inconclusive ? Style::Bad : harmless);
    page_.end_line();
    page_.flow(0,
               report_.context.input + " on real Node " + report_.context.runtime + " (libuv " +
                   std::string(report_.profile.libuv) + "), " + runs_of(real_.runs),
               Style::Faint);
    if (real_.runs_out_of_bounds > 0) {
      page_.flow(0,
                 counted(real_.runs_out_of_bounds, "run") +
                     " had delays or latencies outside those explored, and "
                     "gave what the simulator lists for them.",
                 Style::Faint);
    }
    const std::vector<std::size_t> shown = choose();
    for (const std::size_t index : shown) write_outcome(index, shown);
    const std::size_t surprises = std::min(real_.surprises.size(), kMostOutcomesShown);
    for (std::size_t index = 0; index < surprises; ++index) write_surprise(real_.surprises[index]);
    write_footer(shown.size() + surprises, outcomes_.size() - shown.size() + real_.surprises.size() - surprises, 1,
                 page_);
  }

 private:
  /// The first, which the others are set against; then failures; then what was not reproduced.
  [[nodiscard]] std::vector<std::size_t> choose() const {
    std::vector<std::size_t> shown(outcomes_.size());
    std::iota(shown.begin(), shown.end(), 0);
    std::ranges::stable_sort(shown, {}, [this](std::size_t index) {
      return std::tuple(index > 0, outcomes_[index].exit_code == 0, real_.outcomes[index].is_real());
    });
    shown.resize(std::min(shown.size(), kMostFindingsShown));
    std::ranges::sort(shown);
    return shown;
  }

  void write_outcome(std::size_t index, const std::vector<std::size_t>& shown) {
    const Outcome& outcome = outcomes_[index];
    const Reproduction& real = real_.outcomes[index];
    std::string title = "Outcome " + std::to_string(index + 1);
    if (outcome.exit_code != 0) title += " FAILS with exit code " + std::to_string(outcome.exit_code);
    const Style harmless = real.is_real() ? Style::Strong : Style::Warning;
    page_.end_line();
    page_.flow(0, title + ": " + result_of(real), outcome.exit_code == 0 ? harmless : Style::Bad);

    std::vector<std::string> odds;
    const std::uint64_t seeds = report_.exploration.seeds;
    if (real_.runs.plain > 0) odds.push_back(share_of(real.counts.plain, real_.runs.plain) + " of plain runs");
    if (seeds > 0) odds.push_back(share_of(outcome.count, seeds) + " of simulated ones");
    if (!odds.empty()) page_.flow(kIndent, listed(odds), Style::Faint);
    if (index == 0) {
      std::vector<std::string_view> outputs;
      outputs.reserve(shown.size());
      for (const std::size_t other : shown) outputs.emplace_back(outcomes_[other].output);
      write_base_output(outcome.output, outputs, page_);
    } else {
      write_output_against(outcome.output, outcomes_.front().output, page_);
    }
    if (outcome.exit_code != 0) write_errors(real.errors, page_);
    if (!real.is_real() && !outcome.failures.empty()) page_.failure(kIndent, outcome.failures.front().failure);
    page_.at(kIndent, "Reproduce: ", Style::Faint)
        .at(kIndent, command_for(real, report_.context), Style::Accent)
        .end_line();
  }

  void write_surprise(const Surprise& surprise) {
    const std::string code = surprise.exit_code == 0 ? "" : " with exit code " + std::to_string(surprise.exit_code);
    page_.end_line();
    page_.flow(0, "UNLISTED outcome" + code + ": in " + runs_of(surprise.counts), Style::Bad);
    if (outcomes_.empty()) {
      write_base_output(surprise.output, {}, page_);
    } else {
      write_output_against(surprise.output, outcomes_.front().output, page_);
    }
    write_errors(surprise.errors, page_);
    if (surprise.needs_stall) {
      page_.flow(kIndent, "A larger --stall lists it: it " + needs_of(*surprise.needs_stall) +
                              ", and this machine stalled for that long.");
    }
  }

  const ConfirmReport& report_;
  const std::vector<Outcome>& outcomes_;
  const Confirmation& real_;
  Page& page_;
};

}  // namespace

void write_confirmation_text(const ConfirmReport& report, std::ostream& out) {
  Page page(out, report.context.colour);
  ConfirmationText(report, page).write();
  page.finish();
}

}  // namespace loopsim
