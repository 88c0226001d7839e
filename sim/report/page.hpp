#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>
#include <string_view>

#include "loop/observer.hpp"
#include "report/text.hpp"

namespace loopsim {

/// Lays out text for a terminal. Everything that it is given passes through `printable`.
class Page {
 public:
  Page(std::ostream& out, bool colour) : out_(&out), colour_(colour) {}

  /// Adds to the current line, first padding it to `column`.
  Page& at(std::size_t column, std::string_view text, Style style = Style::Plain);
  [[nodiscard]] std::size_t column() const { return column_; }
  void end_line();

  /// Fills the current line from `column`, and as many more as it takes.
  void flow(std::size_t column, std::string_view text, Style style = Style::Plain);
  /// An error's message, and under it the stack.
  void failure(std::size_t column, const Failure& failure);
  /// The last lines of what a run wrote to standard error.
  void write_stderr(std::size_t column, std::string_view text);
  /// A command stays on one line, however long, so that it can be pasted.
  void replay(std::size_t column, std::string_view command);

  /// Until then, a short page has not reached the stream.
  void finish();

 private:
  /// As `at`, for text that is printable already.
  Page& put(std::size_t column, std::string_view safe, Style style);

  std::ostream* out_;
  bool colour_;
  std::string buffer_;
  std::size_t column_ = 0;
};

}  // namespace loopsim
