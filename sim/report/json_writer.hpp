#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"

namespace loopsim {

/// Streams JSON through a fixed buffer, and places the commas. It escapes `<`, so the result can sit in a web page.
class JsonWriter {
 public:
  explicit JsonWriter(std::ostream& out) : out_(&out), buffer_(kBufferBytes) {}
  JsonWriter(const JsonWriter&) = delete;
  JsonWriter& operator=(const JsonWriter&) = delete;

  /// `name` must need no escapes.
  [[gnu::always_inline]] JsonWriter& key(std::string_view name) { return token(false, "\"", name, "\":"); }

  JsonWriter& open_object() { return token(false, "{"); }
  JsonWriter& open_array() { return token(false, "["); }
  JsonWriter& close_object() { return close("}"); }
  JsonWriter& close_array() { return close("]"); }

  /// Starts the next key or value on a new line.
  JsonWriter& line() { return token(false, "\n"); }

  /// A string of our own, which needs no escapes.
  JsonWriter& word(std::string_view text) { return token(true, "\"", text, "\""); }

  /// Bytes that are not UTF-8 become U+FFFD.
  JsonWriter& string(std::string_view text);
  JsonWriter& strings(const std::vector<std::string>& texts);
  JsonWriter& integer(std::uint64_t value);
  JsonWriter& number(double value);
  /// In milliseconds, exactly.
  JsonWriter& ms(Nanos time);
  JsonWriter& microseconds(Nanos time);
  JsonWriter& boolean(bool value) { return token(true, value ? "true" : "false"); }
  JsonWriter& null() { return token(true, "null"); }

  /// Takes a std::optional.
  template <class Optional>
  JsonWriter& integer_or_null(const Optional& value) {
    return value ? integer(*value) : null();
  }

  /// Ends the document. Until then, a small one has not reached the stream.
  void finish();

 private:
  static constexpr std::size_t kBufferBytes = std::size_t{1} << 16U;
  static constexpr std::size_t kLongestNumber = 32;

  /// Makes room for a comma and `bytes` more, and returns where those go. A long trace spends its time here, so each
  /// token checks for room once, and is written through a local pointer.
  [[gnu::always_inline]] char* start(std::size_t bytes) {
    if (static_cast<std::size_t>(limit_ - next_) <= bytes) make_room(bytes);
    char* const place = next_;
    const bool needs_comma = needs_comma_;
    *place = ',';
    return place + (needs_comma ? 1 : 0);
  }
  [[gnu::always_inline]] JsonWriter& stop(char* end, bool is_value) {
    next_ = end;
    needs_comma_ = is_value;
    return *this;
  }
  [[gnu::always_inline]] static char* copy(std::string_view bytes, char* place) {
    std::memcpy(place, bytes.data(), bytes.size());
    return place + bytes.size();
  }
  [[gnu::always_inline]] JsonWriter& token(bool is_value, std::string_view head, std::string_view body = "",
                                           std::string_view tail = "") {
    return stop(copy(tail, copy(body, copy(head, start(head.size() + body.size() + tail.size())))), is_value);
  }
  [[gnu::always_inline]] JsonWriter& close(std::string_view bracket) {
    needs_comma_ = false;
    return token(true, bracket);
  }
  void flush();
  void make_room(std::size_t bytes);

  std::ostream* out_;
  std::vector<char> buffer_;
  char* next_ = buffer_.data();
  char* limit_ = next_ + buffer_.size();
  bool needs_comma_ = false;
};

}  // namespace loopsim
