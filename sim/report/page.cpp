#include "report/page.hpp"

#include <algorithm>
#include <ostream>

namespace loopsim {
namespace {

constexpr std::size_t kBufferBytes = std::size_t{1} << 16U;
constexpr std::size_t kMostErrorLines = 16;

}  // namespace

Page& Page::at(std::size_t column, std::string_view text, Style style) { return put(column, printable(text), style); }

Page& Page::put(std::size_t column, std::string_view safe, Style style) {
  if (safe.empty()) return *this;
  buffer_.append(column - std::min(column, column_), ' ').append(styled(safe, style, colour_));
  column_ = std::max(column, column_) + width_of(safe);
  return *this;
}

void Page::end_line() {
  buffer_ += '\n';
  column_ = 0;
  if (buffer_.size() > kBufferBytes) finish();
}

void Page::flow(std::size_t column, std::string_view text, Style style) {
  for (const std::string& line : wrapped(printable(text), kPageWidth - column)) put(column, line, style).end_line();
}

void Page::failure(std::size_t column, const Failure& failure) {
  const auto write = [this](std::size_t indent, std::string_view text, Style style, bool trim) {
    const std::vector<std::string_view> lines = lines_of(text);
    for (std::size_t index = 0; index < std::min(lines.size(), kMostErrorLines); ++index) {
      const std::string_view line = lines[index];
      flow(indent, line.substr(trim ? std::min(line.size(), line.find_first_not_of(' ')) : 0), style);
    }
    if (lines.size() > kMostErrorLines) {
      flow(indent, "... " + counted(lines.size() - kMostErrorLines, "more line"), Style::Faint);
    }
  };
  write(column, failure.message, Style::Bad, false);
  write(column + 4, failure.stack, Style::Plain, true);
}

void Page::write_stderr(std::size_t column, std::string_view text) {
  const std::vector<std::string_view> lines = lines_of(text);
  const std::size_t omitted_count = lines.size() - std::min(lines.size(), kMostErrorLines);
  if (omitted_count > 0) flow(column, "stderr: ... " + counted(omitted_count, "earlier line"), Style::Faint);
  for (std::size_t index = omitted_count; index < lines.size(); ++index) {
    flow(column, "stderr: " + std::string(lines[index]), Style::Warning);
  }
}

void Page::replay(std::size_t column, std::string_view command) {
  at(column, "Replay: ", Style::Faint).at(column_, command, Style::Accent).end_line();
}

void Page::finish() {
  *out_ << buffer_;
  buffer_.clear();
}

}  // namespace loopsim
