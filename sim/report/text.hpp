#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"

namespace loopsim {

inline constexpr std::size_t kPageWidth = 80;

/// The first character of `text`, which must not be empty. Bytes that are not UTF-8 give `valid` false.
struct Character {
  char32_t code = 0;
  std::size_t bytes = 1;
  bool valid = true;
};
Character first_character(std::string_view text);

/// One line that is safe on a terminal: control characters, line ends and stray bytes become escapes such as \x1b.
std::string printable(std::string_view text);

/// Without its line end.
inline std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }
/// The same, and removes it from `text`.
std::string_view take_line(std::string_view& text);
/// Without their line ends. A last line that is empty is left out.
std::vector<std::string_view> lines_of(std::string_view text);

/// How many bytes at their starts are the same.
std::size_t shared_bytes(std::string_view one, std::string_view other);

/// Equal for texts that differ only in their numbers.
std::uint64_t hash_without_numbers(std::string_view text);

std::string capitalised(std::string sentence);

// These take printable text, and count terminal columns.
std::size_t width_of(std::string_view text);
std::string padded(std::string_view text, std::size_t width);
std::string right_aligned(std::string_view text, std::size_t width);
/// Ends in "..." if it had to be cut.
std::string clipped(std::string_view text, std::size_t width);
/// Breaks at spaces where it can. Gives at least one line.
std::vector<std::string> wrapped(std::string_view text, std::size_t width);

/// One word for a POSIX shell, with no control character in it.
std::string shell_quoted(std::string_view word);

/// "10,000".
std::string with_commas(std::uint64_t number);
/// "1 seed", "10,000 seeds".
std::string counted(std::uint64_t count, std::string_view noun, std::string_view irregular_plural = {});
/// "a, b and c".
std::string listed(const std::vector<std::string>& items, std::string_view conjunction = "and");
/// Milliseconds with three decimals and no unit.
std::string exact_ms(Nanos time);
/// "39 ms", "1.5 ms", "0.06 ms".
std::string rounded_ms(Nanos time);

enum class Style : std::uint8_t { Plain, Strong, Faint, Good, Warning, Bad, Accent };

/// With terminal escapes around it, if `colour`.
std::string styled(std::string_view text, Style style, bool colour);

}  // namespace loopsim
