#pragma once

// The encoding between C++ and the driver; driver/wire.js is the other end. A record is a tag, then values that each
// start with their type, then a zero. A frame is a 32-bit length and that many bytes of records.

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace loopsim {

class WireWriter {
 public:
  template <class Tag>
  explicit WireWriter(Tag tag) : bytes_(1, static_cast<char>(tag)) {}

  /// The driver sees a Number, which is exact up to 2^53.
  WireWriter& integer(std::int64_t value);
  WireWriter& number(double value);
  /// The driver sees a Buffer.
  WireWriter& bytes(std::string_view value);
  /// The driver sees a string.
  WireWriter& text(std::string_view value);

  std::string finish();

 private:
  std::string bytes_;
};

/// Every call throws InputError if the bytes are not what it expects.
class WireReader {
 public:
  explicit WireReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool is_empty() const { return rest_.empty(); }
  std::uint8_t tag();
  [[nodiscard]] bool has_value() const { return !rest_.empty() && rest_.front() != 0; }
  void end_record();
  /// A whole record, with its tag.
  std::string_view take_record();

  double number();
  std::int64_t integer(std::int64_t low, std::int64_t high);
  bool boolean() { return integer(0, 1) != 0; }
  /// A string, as UTF-8, or a Buffer.
  std::string_view bytes();

  template <class Enum>
  Enum enumerator(Enum last) {
    return static_cast<Enum>(integer(0, static_cast<std::int64_t>(last)));
  }
  template <class Integer>
  Integer integer() {
    return static_cast<Integer>(integer(std::numeric_limits<Integer>::min(), std::numeric_limits<Integer>::max()));
  }
  std::uint32_t handle();

 private:
  std::string_view take(std::size_t count);
  template <class Value>
  Value take();

  std::string_view rest_;
};

[[noreturn]] void refuse_message(std::string_view why);

}  // namespace loopsim
