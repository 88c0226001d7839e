#include "report/output_diff.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>

namespace loopsim {
namespace {

using Lines = std::vector<std::string_view>;

constexpr std::size_t kMarkColumn = 2;
constexpr std::size_t kTextColumn = 4;
constexpr std::size_t kLongestUnfolded = 8;
constexpr std::size_t kMostLinesShown = 24;
constexpr std::size_t kShortestFold = 2;
constexpr std::size_t kMostMissingShown = 4;
constexpr std::size_t kBytesBeforeDifference = 30;
constexpr std::size_t kMostColumnsOfALine = 4 * (kPageWidth - kTextColumn) - 20;

/// With their line ends, since outputs may differ in those alone.
Lines whole_lines_of(std::string_view text) {
  Lines lines = lines_of(text);
  for (std::string_view& line : lines) line = text.substr(line.data() - text.data(), line.size() + 1);
  return lines;
}

/// A mark for each line of each side: ' ', or '>' if it moved, or '-' and '+' if only that side has it.
struct Changes {
  std::string base;
  std::string other;
};

struct Pair {
  std::size_t base = 0;
  std::size_t other = 0;
};

/// The largest set of pairs that is in the same order on both sides stays in place: a longest rising subsequence.
void keep_in_place(const std::vector<Pair>& pairs, Changes& changes) {
  std::vector<const Pair*> ends;
  std::vector<const Pair*> previous;
  for (const Pair& pair : pairs) {
    const auto end =
        std::partition_point(ends.begin(), ends.end(), [&](const Pair* one) { return one->base < pair.base; });
    previous.push_back(end == ends.begin() ? nullptr : *(end - 1));
    (end == ends.end() ? ends.emplace_back() : *end) = &pair;
  }
  for (const Pair* pair = ends.empty() ? nullptr : ends.back(); pair != nullptr; pair = previous[pair - pairs.data()]) {
    changes.base[pair->base] = changes.other[pair->other] = ' ';
  }
}

/// Between the shared start and end, the nth copy of a line on one side is paired with the nth on the other.
Changes compare_lines(const Lines& base, const Lines& other) {
  const std::size_t shorter = std::min(base.size(), other.size());
  std::size_t head = 0;
  std::size_t tail = 0;
  while (head < shorter && base[head] == other[head]) ++head;
  while (head + tail < shorter && base[base.size() - 1 - tail] == other[other.size() - 1 - tail]) ++tail;

  Changes changes{std::string(base.size(), ' '), std::string(other.size(), ' ')};
  std::unordered_map<std::string_view, std::vector<std::size_t>> unpaired;
  for (std::size_t index = base.size() - tail; index-- > head;) {
    unpaired[base[index]].push_back(index);
    changes.base[index] = '-';
  }
  std::vector<Pair> pairs;
  for (std::size_t index = head; index < other.size() - tail; ++index) {
    std::vector<std::size_t>& copies = unpaired[other[index]];
    changes.other[index] = copies.empty() ? '+' : '>';
    if (copies.empty()) continue;
    changes.base[copies.back()] = '>';
    pairs.push_back({copies.back(), index});
    copies.pop_back();
  }
  keep_in_place(pairs, changes);
  return changes;
}

struct ShownLine {
  std::string_view text;
  char mark = ' ';
  bool matters = false;
  std::size_t differs_from = 0;  ///< A byte that must be shown, if the line is too long to show whole.
  std::size_t more_missing = 0;  ///< Missing lines after this one that are only counted.
};

void write_line(const ShownLine& line, Page& page) {
  const Style changed = line.mark == '-' ? Style::Bad : Style::Warning;
  const Style style = line.mark == ' ' ? Style::Plain : changed;
  page.at(kMarkColumn, line.mark == ' ' ? "|" : std::string(1, line.mark), line.mark == ' ' ? Style::Faint : style);
  std::string_view text = line.text;
  const bool has_end = text.ends_with('\n');
  text.remove_suffix(has_end ? 1 : 0);
  const bool skips = line.differs_from > kMostColumnsOfALine / 2 && text.size() > kMostColumnsOfALine;
  if (skips) text.remove_prefix(line.differs_from - kBytesBeforeDifference);
  while (skips && !text.empty() && !first_character(text).valid) text.remove_prefix(1);
  page.flow(kTextColumn, clipped((skips ? "..." : "") + printable(text), kMostColumnsOfALine), style);
  if (!has_end && line.mark != ' ') page.flow(kTextColumn, "(no line end)", Style::Faint);
  if (line.more_missing > 0)
    page.flow(kTextColumn, "... " + counted(line.more_missing, "more missing line"), Style::Faint);
}

/// Finds where the first new line parts from the first missing one.
void locate_difference(std::vector<ShownLine>& lines) {
  const auto first = [&](char mark) {
    return std::find_if(lines.begin(), lines.end(), [mark](const ShownLine& line) { return line.mark == mark; });
  };
  const auto missing = first('-');
  const auto added = first('+');
  if (missing == lines.end() || added == lines.end()) return;
  missing->differs_from = added->differs_from = shared_bytes(added->text, missing->text);
}

/// Shows the lines that matter, each with its neighbours.
void write_folded(const std::vector<ShownLine>& lines, std::string_view folded_noun, Page& page) {
  const auto is_shown = [&](std::size_t index) {
    return lines.size() <= kLongestUnfolded || lines[index].matters || (index > 0 && lines[index - 1].matters) ||
           (index + 1 < lines.size() && lines[index + 1].matters);
  };
  if (lines.empty()) page.flow(kTextColumn, "(no output)", Style::Faint);
  std::size_t written = 0;
  for (std::size_t index = 0; index < lines.size(); ++written) {
    if (written >= kMostLinesShown && lines.size() - index >= kShortestFold) {
      page.flow(kTextColumn, "... " + counted(lines.size() - index, "more line"), Style::Faint);
      return;
    }
    std::size_t end = index;
    while (end < lines.size() && !is_shown(end)) ++end;
    if (end - index < kShortestFold) {
      write_line(lines[index++], page);
    } else {
      page.flow(kTextColumn, "... " + counted(end - index, folded_noun), Style::Faint);
      index = end;
    }
  }
}

}  // namespace

void write_base_output(std::string_view output, std::span<const std::string_view> others, Page& page) {
  const Lines base = whole_lines_of(output);
  std::vector<ShownLine> lines;
  lines.reserve(base.size());
  for (const std::string_view text : base) {
    const bool is_near_an_end = lines.size() < 2 || lines.size() + 2 >= base.size();
    lines.push_back({text, ' ', base.size() <= kMostLinesShown || is_near_an_end});
  }
  for (const std::string_view other : others) {
    const Changes changes = compare_lines(base, whole_lines_of(other));
    for (std::size_t index = 0; index < lines.size(); ++index) lines[index].matters |= changes.base[index] != ' ';
  }
  write_folded(lines, "line", page);
}

void write_output_against(std::string_view output, std::string_view base_output, Page& page) {
  const Lines base = whole_lines_of(base_output);
  const Lines other = whole_lines_of(output);
  const Changes changes = compare_lines(base, other);
  std::vector<ShownLine> lines;
  std::size_t row = 0;
  const auto add_missing = [&] {
    for (std::size_t missing = 0; row < base.size() && changes.base[row] != ' '; ++row) {
      if (changes.base[row] != '-') continue;
      if (++missing > kMostMissingShown) {
        ++lines.back().more_missing;
      } else {
        lines.push_back({base[row], '-', true});
      }
    }
  };
  for (std::size_t index = 0; index < other.size(); ++index) {
    add_missing();
    const char mark = changes.other[index];
    lines.push_back({other[index], mark, mark != ' '});
    row += mark == ' ' ? 1 : 0;
  }
  add_missing();
  locate_difference(lines);
  write_folded(lines, "shared line", page);
}

}  // namespace loopsim
