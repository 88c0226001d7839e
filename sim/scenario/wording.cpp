// Users' words in messages: quoted, and corrected.

#include <algorithm>
#include <numeric>

#include "scenario/json_text.hpp"

namespace loopsim {
namespace {

constexpr std::size_t kLongestQuoted = 60;

char lower(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter; }

/// Edits from one word to the other, whatever their case; swapping two neighbours is one edit.
std::size_t distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> older(to.size() + 1);
  std::vector<std::size_t> last(to.size() + 1);
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 0; i < from.size(); ++i) {
    older.swap(last);
    last.swap(row);
    row[0] = i + 1;
    for (std::size_t j = 0; j < to.size(); ++j) {
      row[j + 1] = std::min({row[j] + 1, last[j + 1] + 1, last[j] + (lower(from[i]) == lower(to[j]) ? 0 : 1)});
      if (i > 0 && j > 0 && from[i] == to[j - 1] && from[i - 1] == to[j]) {
        row[j + 1] = std::min(row[j + 1], older[j - 1] + 1);
      }
    }
  }
  return row.back();
}

void append_escape(std::string& out, unsigned code) {
  out += "\\u";
  for (const unsigned shift : {12U, 8U, 4U, 0U}) out += "0123456789abcdef"[(code >> shift) & 0xFU];
}

}  // namespace

std::string json_quote(std::string_view text) {
  std::string out = "\"";
  const auto byte_at = [text](std::size_t index) -> unsigned {
    return index < text.size() ? static_cast<unsigned char>(text[index]) : 0;
  };
  for (std::size_t index = 0; index < text.size(); ++index) {
    const unsigned byte = byte_at(index);
    if (byte == '"' || byte == '\\') {
      out += {'\\', text[index]};
    } else if (byte == '\n') {
      out += "\\n";
    } else if (byte < 0x20U || byte == 0x7FU) {
      append_escape(out, byte);
    } else if (byte == 0xC2U && (byte_at(index + 1) & 0xE0U) == 0x80U) {  // The second block of control characters.
      append_escape(out, byte_at(++index));
    } else {
      out += text[index];
    }
  }
  return out + '"';
}

std::string quote_briefly(std::string_view text) {
  if (text.size() <= kLongestQuoted) return json_quote(text);
  std::size_t end = kLongestQuoted;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) --end;
  return json_quote(text.substr(0, end)) + "...";
}

std::string suggestion(std::string_view word, std::span<const std::string_view> candidates) {
  if (word.empty() || word.size() > kLongestQuoted) return {};
  std::string_view best;
  std::size_t least = word.size() / 3 + 2;
  for (const std::string_view candidate : candidates) {
    if (candidate.size() > word.size() + least) continue;
    if (const std::size_t edits = distance(word, candidate); edits < least && edits < candidate.size()) {
      least = edits;
      best = candidate;
    }
  }
  return best.empty() ? "" : "; did you mean " + json_quote(best) + "?";
}

}  // namespace loopsim
