#include "report/text.hpp"

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <cstdlib>

#include "base/hash.hpp"

namespace loopsim {
namespace {

struct CodeRange {
  char32_t first;
  char32_t last;
};

/// Controls, and the marks that end a line or reverse the text around them.
constexpr auto kControls =
    std::to_array<CodeRange>({{0, 0x1f}, {0x7f, 0x9f}, {0x2028, 0x202e}, {0x2066, 0x2069}, {0xfffe, 0xffff}});
constexpr auto kNoWidth = std::to_array<CodeRange>({{0x300, 0x36f}, {0x200b, 0x200f}, {0xfe00, 0xfe0f}});
/// East Asian scripts and emoji. A doubtful character counts as wide, which can only make a line shorter.
constexpr auto kWide = std::to_array<CodeRange>({{0x1100, 0x115f},
                                                 {0x231a, 0x23f3},
                                                 {0x2600, 0x27bf},
                                                 {0x2b1b, 0x2b55},
                                                 {0x2e80, 0xa4cf},
                                                 {0xac00, 0xd7a3},
                                                 {0xf900, 0xfaff},
                                                 {0xfe30, 0xfe6f},
                                                 {0xff00, 0xff60},
                                                 {0xffe0, 0xffe6},
                                                 {0x1f000, 0x3fffd}});

template <class Ranges>
bool within(const Ranges& ranges, char32_t code) {
  return std::any_of(ranges.begin(), ranges.end(),
                     [code](CodeRange range) { return range.first <= code && code <= range.last; });
}

std::size_t columns_of(char32_t code) {
  if (code < kNoWidth.front().first) return 1;
  if (within(kNoWidth, code)) return 0;
  return within(kWide, code) ? 2 : 1;
}

/// How many bytes from the start of `text` fit in `width` columns.
std::size_t bytes_that_fit(std::string_view text, std::size_t width) {
  std::size_t bytes = 0;
  while (bytes < text.size()) {
    const Character next = first_character(text.substr(bytes));
    if (columns_of(next.code) > width) break;
    width -= columns_of(next.code);
    bytes += next.bytes;
  }
  return bytes;
}

/// Whether the words around a space are better kept together, as in "step 2" and "5 ms".
bool binds(std::string_view text, std::size_t space) {
  const std::string_view before = text.substr(0, space);
  return before.ends_with(" step") || before.ends_with(" line") || before.ends_with(" Node") ||
         (space > 0 && text.substr(space).starts_with(" ms"));
}

std::string in_base(std::uint32_t value, std::uint32_t base, std::size_t digits) {
  std::string text(digits, '0');
  for (auto digit = text.rbegin(); digit != text.rend(); ++digit, value /= base) {
    *digit = "0123456789abcdef"[value % base];
  }
  return text;
}

void append_escape(Character character, std::string& text) {
  text += '\\';
  if (const std::size_t named = std::u32string_view(U"\n\r\t").find(character.code); named != std::string::npos) {
    text += "nrt"[named];
  } else {
    text += character.bytes == 1 ? 'x' : 'u';
    text += in_base(character.code, 16, character.bytes == 1 ? 2 : 4);
  }
}

/// Most text is printable ASCII, which needs no decoding.
std::size_t plain_bytes(std::string_view text) {
  const auto is_plain = [](char byte) { return byte >= ' ' && byte <= '~'; };
  return static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), is_plain) - text.begin());
}

}  // namespace

Character first_character(std::string_view text) {
  namespace utf = boost::locale::utf;
  const char* next = text.data();
  const utf::code_point code = utf::utf_traits<char>::decode(next, text.data() + text.size());
  if (!utf::is_valid_codepoint(code)) return {static_cast<unsigned char>(text.front()), 1, false};
  return {code, static_cast<std::size_t>(next - text.data()), true};
}

std::string printable(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  while (!text.empty()) {
    const Character next = first_character(text);
    const bool is_safe = next.valid && !within(kControls, next.code);
    const std::size_t bytes = next.bytes + (is_safe ? plain_bytes(text.substr(next.bytes)) : 0);
    if (is_safe) {
      safe += text.substr(0, bytes);
    } else {
      append_escape(next, safe);
    }
    text.remove_prefix(bytes);
  }
  return safe;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = first_line(text);
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) lines.push_back(take_line(text));
  return lines;
}

std::size_t shared_bytes(std::string_view one, std::string_view other) {
  return static_cast<std::size_t>(std::mismatch(one.begin(), one.end(), other.begin(), other.end()).first -
                                  one.begin());
}

std::uint64_t hash_without_numbers(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789";
  Hasher hasher;
  while (!text.empty()) {
    const std::string_view words = text.substr(0, text.find_first_of(kDigits));
    text.remove_prefix(words.size());
    hasher.add(words.ends_with('-') && !text.empty() ? words.substr(0, words.size() - 1) : words);
    text.remove_prefix(std::min(text.size(), text.find_first_not_of("0123456789.")));
  }
  return hasher.value();
}

std::string capitalised(std::string sentence) {
  if (!sentence.empty() && sentence[0] >= 'a' && sentence[0] <= 'z') sentence[0] += 'A' - 'a';
  return sentence;
}

std::size_t width_of(std::string_view text) {
  std::size_t width = plain_bytes(text);
  text.remove_prefix(width);
  while (!text.empty()) {
    const Character next = first_character(text);
    width += columns_of(next.code);
    text.remove_prefix(next.bytes);
  }
  return width;
}

std::string padded(std::string_view text, std::size_t width) {
  return std::string(text).append(width - std::min(width, width_of(text)), ' ');
}

std::string right_aligned(std::string_view text, std::size_t width) {
  return std::string(width - std::min(width, width_of(text)), ' ').append(text);
}

std::string clipped(std::string_view text, std::size_t width) {
  constexpr std::string_view kDots = "...";
  if (bytes_that_fit(text, width) == text.size()) return std::string(text);
  return std::string(text.substr(0, bytes_that_fit(text, width - std::min(width, kDots.size())))).append(kDots);
}

std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  do {
    const std::size_t fits = bytes_that_fit(text, std::max<std::size_t>(width, 2));
    std::size_t space = fits == text.size() ? std::string_view::npos : text.substr(0, fits + 1).rfind(' ');
    if (space != std::string_view::npos && binds(text, space)) space = std::min(space, text.rfind(' ', space - 1));
    const bool at_space = space != std::string_view::npos && space > 0;
    lines.emplace_back(text.substr(0, at_space ? space : fits));
    text.remove_prefix(at_space ? space + 1 : fits);
  } while (!text.empty());
  return lines;
}

std::string shell_quoted(std::string_view word) {
  constexpr std::string_view kBare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@%";
  if (!word.empty() && word.find_first_not_of(kBare) == std::string_view::npos) return std::string(word);
  const bool needs_escapes = printable(word) != word;
  std::string quoted = needs_escapes ? "$'" : "'";
  for (const char byte : word) {
    const auto code = static_cast<unsigned char>(byte);
    if (needs_escapes && (code < ' ' || code > '~' || byte == '\'' || byte == '\\')) {
      quoted += "\\" + in_base(code, 8, 3);
    } else if (byte == '\'') {
      quoted += "'\\''";
    } else {
      quoted += byte;
    }
  }
  return quoted + "'";
}

std::string with_commas(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string counted(std::uint64_t count, std::string_view noun, std::string_view irregular_plural) {
  if (count != 1 && !irregular_plural.empty()) return with_commas(count).append(" ").append(irregular_plural);
  return with_commas(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

std::string listed(const std::vector<std::string>& items, std::string_view conjunction) {
  std::string list;
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (index > 0) list += index + 1 == items.size() ? ' ' + std::string(conjunction) + ' ' : ", ";
    list += items[index];
  }
  return list;
}

std::string exact_ms(Nanos time) {
  const Nanos micros = (std::abs(time) + kMicrosecond / 2) / kMicrosecond;
  return (time < 0 ? "-" : "") + std::to_string(micros / 1000) + "." +
         in_base(static_cast<std::uint32_t>(micros % 1000), 10, 3);
}

std::string rounded_ms(Nanos time) {
  Nanos step = kMicrosecond;
  while (step < kMillisecond && std::abs(time) >= 100 * step) step *= 10;
  std::string number = exact_ms((time + (time < 0 ? -step : step) / 2) / step * step);
  number.erase(number.find_last_not_of('0') + 1);
  if (number.back() == '.') number.pop_back();
  if (time >= 1000 * kMillisecond) number = with_commas(std::stoull(number));
  return number + " ms";
}

std::string styled(std::string_view text, Style style, bool colour) {
  constexpr std::array<std::string_view, 7> kCodes{"", "1", "2", "32", "33", "31", "36"};
  if (!colour || style == Style::Plain || text.empty()) return std::string(text);
  return std::string("\x1b[")
      .append(kCodes[static_cast<std::size_t>(style)])
      .append("m")
      .append(text)
      .append("\x1b[0m");
}

}  // namespace loopsim
