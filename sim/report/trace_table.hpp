#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "base/hash_table.hpp"
#include "report/page.hpp"
#include "report/trace.hpp"

namespace loopsim {

/// A callback or a wait, with what happened during it.
struct TableRow {
  struct Entry {
    std::string text;
    Style style = Style::Plain;
    bool is_output = false;
  };

  PhaseStart phase;
  Nanos at = 0;
  std::string title;
  Style style = Style::Plain;
  bool is_callback = false;
  bool is_nested = false;
  std::uint64_t likeness = 0;  ///< Equal for rows that differ only in their numbers.
  std::vector<Entry> entries;
};

/// The table of a run. A long stretch of rows that are all like earlier ones is folded, however they are interleaved.
class TraceTable {
 public:
  /// Writes the column headings.
  explicit TraceTable(Page& page);

  void add(TableRow row);
  /// Writes the rows that were held back.
  void flush();

  /// Output past what a reader can use, which the table left out.
  [[nodiscard]] std::uint64_t bytes_left_out() const { return bytes_left_out_; }

 private:
  void fold(const TableRow& row);
  void write_fold();
  void write(const TableRow& row);
  void write_output(std::string_view text);
  void write_output_line(std::string_view line);
  /// Leaves its last line open.
  void write_words(std::size_t column, std::string_view text, Style style);

  struct Fold {
    std::uint64_t first_iteration = 0;
    std::uint64_t last_iteration = 0;
    std::uint64_t callbacks = 0;
    std::uint64_t lines = 0;
  };

  Page* page_;
  HashTable<unsigned> times_seen_;
  std::deque<TableRow> held_;
  std::optional<Fold> fold_;
  std::optional<PhaseStart> last_written_;
  std::size_t output_bytes_ = 0;
  std::size_t output_lines_ = 0;
  std::uint64_t bytes_left_out_ = 0;
};

}  // namespace loopsim
