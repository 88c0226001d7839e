#include "report/trace_table.hpp"

#include <algorithm>
#include <utility>

#include "report/names.hpp"

namespace loopsim {
namespace {

constexpr std::size_t kIterationWidth = 4;
constexpr std::size_t kPhaseColumn = 5;
constexpr std::size_t kTimeEnd = 21;
constexpr std::size_t kCallbackColumn = 23;
constexpr std::size_t kNoteColumn = kCallbackColumn + 4;
constexpr std::size_t kOutputColumn = 57;
constexpr std::string_view kOutputMark = "| ";

constexpr unsigned kTimesUntilFamiliar = 3;
constexpr std::size_t kLongestUnfolded = 40;
constexpr std::size_t kRowsAfterFold = 4;

// docs/traces.md states these limits.
constexpr std::size_t kMostOutputBytes = std::size_t{16} << 20U;
constexpr std::size_t kMostOutputLines = 1'000'000;

}  // namespace

TraceTable::TraceTable(Page& page) : page_(&page) {
  page.at(0, "iter", Style::Strong).at(kPhaseColumn, "phase", Style::Strong);
  page.at(kTimeEnd - 7, "time ms", Style::Strong).at(kCallbackColumn, "callback", Style::Strong);
  page.at(kOutputColumn, "output", Style::Strong).end_line();
}

void TraceTable::add(TableRow row) {
  if (unsigned& seen = times_seen_[row.likeness]; seen < kTimesUntilFamiliar) {
    ++seen;
    flush();
    write(row);
    return;
  }
  held_.push_back(std::move(row));
  if (!fold_ && held_.size() <= kLongestUnfolded) return;
  for (; held_.size() > kRowsAfterFold; held_.pop_front()) fold(held_.front());
}

void TraceTable::fold(const TableRow& row) {
  if (!fold_) fold_ = Fold{row.phase.iteration};
  fold_->last_iteration = row.phase.iteration;
  fold_->callbacks += row.is_callback ? 1 : 0;
  for (const TableRow::Entry& entry : row.entries) {
    for (std::string_view rest = entry.text; entry.is_output && !rest.empty(); take_line(rest)) ++fold_->lines;
  }
}

void TraceTable::flush() {
  write_fold();
  for (; !held_.empty(); held_.pop_front()) write(held_.front());
}

void TraceTable::write_fold() {
  if (!fold_) return;
  const std::uint64_t iterations = fold_->last_iteration - fold_->first_iteration + 1;
  std::string text = "... " + counted(fold_->callbacks, "more callback") + " like those above";
  if (iterations > 1) text += ", in " + counted(iterations, "iteration");
  if (fold_->lines > 0) text += ", printing " + counted(fold_->lines, "line");
  page_->flow(kPhaseColumn, text, Style::Warning);
  fold_.reset();
  last_written_.reset();
}

void TraceTable::write(const TableRow& row) {
  const bool new_iteration = !last_written_ || last_written_->iteration != row.phase.iteration;
  if (new_iteration) page_->at(0, right_aligned(std::to_string(row.phase.iteration), kIterationWidth));
  if (new_iteration || last_written_->phase != row.phase.phase) {
    page_->at(std::max(kPhaseColumn, page_->column() + 1), name_of(row.phase.phase), Style::Accent);
  }
  last_written_ = row.phase;
  const std::string time = exact_ms(row.at);
  page_->at(std::max(kTimeEnd - std::min(kTimeEnd, time.size()), page_->column() + 1), time);

  const std::size_t column = std::max(kCallbackColumn, page_->column() + 1) + (row.is_nested ? 2 : 0);
  write_words(column, row.title, row.style);
  for (const TableRow::Entry& entry : row.entries) {
    if (entry.is_output) {
      write_output(entry.text);
      continue;
    }
    for (const std::string_view line : lines_of(entry.text)) {
      if (page_->column() > 0) page_->end_line();
      write_words(kNoteColumn, line, entry.style);
    }
  }
  if (page_->column() > 0) page_->end_line();
}

void TraceTable::write_output(std::string_view text) {
  std::string_view shown = text.substr(0, kMostOutputBytes - output_bytes_);
  output_bytes_ += shown.size();
  bytes_left_out_ += text.size() - shown.size();
  for (; !shown.empty() && output_lines_ < kMostOutputLines; ++output_lines_) write_output_line(take_line(shown));
  bytes_left_out_ += shown.size();
}

/// It stays on the callback's line if it can, and one that is too long for the last column starts further left.
void TraceTable::write_output_line(std::string_view line) {
  const std::string safe = printable(line);
  const std::size_t width = width_of(safe);
  std::size_t column = std::max(kOutputColumn, page_->column() + 1 + kOutputMark.size());
  if (column + width > kPageWidth || column == kPageWidth) {
    if (page_->column() > 0) page_->end_line();
    column = kOutputColumn + width <= kPageWidth ? kOutputColumn : kNoteColumn;
  }
  page_->at(column - kOutputMark.size(), kOutputMark.substr(0, 1), Style::Faint).flow(column, safe, Style::Good);
}

void TraceTable::write_words(std::size_t column, std::string_view text, Style style) {
  for (const std::string& line : wrapped(printable(text), kPageWidth - column)) {
    if (page_->column() > column) page_->end_line();
    page_->at(column, line, style);
  }
}

}  // namespace loopsim
