#include "host/native/mappings.hpp"

#include <fcntl.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <string_view>

namespace loopsim::native {
namespace {

/// Longer than a line of /proc/self/maps, which ends in a path.
constexpr std::size_t kBufferBytes = 8192;

/// Removes a number and the character after it from `text`.
std::uint64_t take_number(std::string_view& text, int base) {
  std::uint64_t value = 0;
  const char* const next = std::from_chars(text.data(), text.data() + text.size(), value, base).ptr;
  text.remove_prefix(std::min(text.size(), static_cast<std::size_t>(next - text.data()) + 1));
  return value;
}

/// A line is "BEGIN-END rwxp OFFSET MAJOR:MINOR INODE PATH".
Mapping parse_mapping(std::string_view line) {
  constexpr int kHexadecimal = 16;
  const Range range{take_number(line, kHexadecimal), take_number(line, kHexadecimal)};
  const int protection =
      (line[0] == 'r' ? PROT_READ : 0) | (line[1] == 'w' ? PROT_WRITE : 0) | (line[2] == 'x' ? PROT_EXEC : 0);
  const bool is_private = line[3] == 'p';
  line.remove_prefix(std::string_view("rwxp ").size());
  return {range, protection, is_private, line.starts_with("00000000 00:00 0")};
}

}  // namespace

bool read_mappings(Mappings& mappings) {
  mappings.clear();
  const int fd = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
  std::array<char, kBufferBytes> buffer;
  std::size_t kept = 0;
  ssize_t count = 0;
  bool has_room = true;
  while ((count = read(fd, buffer.data() + kept, buffer.size() - kept)) > 0) {
    std::string_view text(buffer.data(), kept + static_cast<std::size_t>(count));
    for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
      has_room = mappings.push(parse_mapping({text.begin(), text.begin() + end}));
    }
    kept = text.size();
    std::memmove(buffer.data(), text.data(), kept);  // NOLINT(bugprone-suspicious-stringview-data-usage)
  }
  close(fd);
  return count == 0 && has_room;
}

std::uint64_t read_resident_bytes() {
  constexpr int kDecimal = 10;
  const int fd = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  std::array<char, kBufferBytes> buffer;
  std::string_view text(buffer.data(),
                        static_cast<std::size_t>(std::max<ssize_t>(read(fd, buffer.data(), buffer.size()), 0)));
  close(fd);
  take_number(text, kDecimal);
  const std::uint64_t resident_pages = take_number(text, kDecimal);
  const std::uint64_t file_pages = take_number(text, kDecimal);
  return (resident_pages - file_pages) * static_cast<std::uint64_t>(getpagesize());
}

}  // namespace loopsim::native
