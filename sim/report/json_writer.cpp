#include "report/json_writer.hpp"

#include <charconv>
#include <ostream>

#include "report/text.hpp"

namespace loopsim {
namespace {

constexpr std::size_t kLongestEscape = 6;
constexpr std::size_t kMostDigits = 20;

bool is_plain(char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '<'; }

/// Writes the first character of `text`, and removes it.
char* escape(std::string_view& text, char* place) {
  const Character next = first_character(text);
  const auto put = [&place](std::string_view bytes) { place += bytes.copy(place, bytes.size()); };
  if (!next.valid) {
    put("\\ufffd");
  } else if (next.code == '\n') {
    put("\\n");
  } else if (next.code == '"' || next.code == '\\') {
    put(next.code == '"' ? "\\\"" : "\\\\");
  } else if (next.code < 0xa0) {
    constexpr std::string_view kDigits = "0123456789abcdef";
    put("\\u00");
    *place++ = kDigits[next.code / 16];
    *place++ = kDigits[next.code % 16];
  } else {
    put(text.substr(0, next.bytes));
  }
  text.remove_prefix(next.bytes);
  return place;
}

char* digits(std::uint64_t value, char* place) {
  // Dividing 32 bits is quicker, and few numbers need more.
  const auto narrow = static_cast<std::uint32_t>(value);
  return narrow == value ? std::to_chars(place, place + kMostDigits, narrow).ptr
                         : std::to_chars(place, place + kMostDigits, value).ptr;
}

template <Nanos kUnit>
char* decimal(Nanos time, char* place) {
  if (time < 0) *place++ = '-';
  const auto size = static_cast<std::uint64_t>(time < 0 ? -time : time);
  char* const point = digits(size / kUnit, place);
  if (size % kUnit == 0) return point;
  // A leading 1 keeps the fraction's zeros, and its place becomes the point.
  char* end = digits(kUnit + size % kUnit, point);
  *point = '.';
  while (end[-1] == '0') --end;
  return end;
}

}  // namespace

JsonWriter& JsonWriter::string(std::string_view text) {
  char* place = start(kLongestEscape + 2);
  *place++ = '"';
  while (!text.empty()) {
    if (static_cast<std::size_t>(limit_ - place) <= kLongestEscape) {
      stop(place, false);
      place = start(kBufferBytes / 2);
    }
    if (is_plain(text.front())) {
      *place++ = text.front();
      text.remove_prefix(1);
    } else {
      place = escape(text, place);
    }
  }
  *place++ = '"';
  return stop(place, true);
}

JsonWriter& JsonWriter::strings(const std::vector<std::string>& texts) {
  open_array();
  for (const std::string& text : texts) string(text);
  return close_array();
}

JsonWriter& JsonWriter::integer(std::uint64_t value) { return stop(digits(value, start(kLongestNumber)), true); }

JsonWriter& JsonWriter::number(double value) {
  char* const place = start(kLongestNumber);
  return stop(std::to_chars(place, place + kLongestNumber, value).ptr, true);
}

JsonWriter& JsonWriter::ms(Nanos time) { return stop(decimal<kMillisecond>(time, start(kLongestNumber)), true); }

JsonWriter& JsonWriter::microseconds(Nanos time) {
  return stop(decimal<kMicrosecond>(time, start(kLongestNumber)), true);
}

void JsonWriter::finish() {
  close("\n");
  flush();
}

void JsonWriter::flush() {
  out_->write(buffer_.data(), next_ - buffer_.data());
  next_ = buffer_.data();
}

void JsonWriter::make_room(std::size_t bytes) {
  flush();
  if (bytes >= buffer_.size()) buffer_.resize(bytes + 1);
  next_ = buffer_.data();
  limit_ = next_ + buffer_.size();
}

}  // namespace loopsim
