#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace loopsim {

enum class JsonType : std::uint8_t { Null, Boolean, Number, String, Array, Object };

/// Both count from 1. A column counts characters, not bytes.
struct Place {
  int line = 0;
  int column = 0;
};

class JsonText;

/// A view of one value in a JsonText. Asking for the wrong type throws an InputError that names the place.
class JsonValue {
 public:
  class Iterator;

  JsonValue(const JsonText& text, std::uint32_t index) : text_(&text), index_(index) {}

  [[nodiscard]] JsonType type() const;
  [[nodiscard]] bool is(JsonType type) const { return this->type() == type; }
  [[nodiscard]] Place place() const;
  /// A member's name; empty for other values.
  [[nodiscard]] std::string_view key() const;

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] double number(double low, double high) const;
  [[nodiscard]] std::int64_t integer(std::int64_t low, std::int64_t high) const;
  [[nodiscard]] std::string_view string() const;

  /// Each returns this value, to iterate over its elements or members in the order of the text.
  [[nodiscard]] JsonValue array() const;
  [[nodiscard]] JsonValue object() const;
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Iterator begin() const;
  [[nodiscard]] Iterator end() const;

  /// These go through an object's members one by one.
  [[nodiscard]] std::optional<JsonValue> find(std::string_view key) const;
  [[nodiscard]] JsonValue at(std::string_view key) const;

  /// Refuses a document whose "format" member is newer than `known`. `what` is such as "scenario".
  void check_format(int known, std::string_view what) const;

  /// Each throws an InputError: "file:line:column: cause".
  [[noreturn]] void refuse(std::string_view cause) const;
  [[noreturn]] void refuse_key(std::string_view cause) const;
  /// `wanted` is such as "a list of steps".
  [[noreturn]] void refuse_type(std::string_view wanted) const;

 private:
  const JsonText* text_;
  std::uint32_t index_;
};

class JsonValue::Iterator {
 public:
  explicit Iterator(JsonValue value) : value_(value) {}

  JsonValue operator*() const { return value_; }
  Iterator& operator++();
  bool operator==(const Iterator& other) const { return value_.index_ == other.value_.index_; }

 private:
  JsonValue value_;
};

struct JsonLimits {
  std::size_t bytes = std::size_t{64} << 20U;  ///< Below 4 GiB.
  std::size_t depth = 1000;                    ///< Arrays and objects within one another.
  std::size_t values = 16'000'000;
};

/// JSON as people save it, with the place of every value. Comments, a byte-order mark and a shebang line are
/// accepted; duplicate keys, trailing commas and UTF-16 are refused with the cause.
class JsonText {
 public:
  /// Throws InputError. `text` must outlive this object.
  JsonText(std::string_view text, std::string file, const JsonLimits& limits = {});
  JsonText(const JsonText&) = delete;
  JsonText& operator=(const JsonText&) = delete;
  ~JsonText() = default;

  [[nodiscard]] JsonValue root() const { return {*this, 0}; }

 private:
  friend class JsonValue;
  class Reader;

  /// A part of `strings_`.
  struct Slice {
    std::uint32_t start = 0;
    std::uint32_t size = 0;
  };

  /// Values are stored in the order of the text, so a container's children follow it.
  struct Node {
    double number = 0;  ///< Also a boolean, and a container's size.
    Slice string;
    Slice key;
    std::uint32_t offset = 0;
    std::uint32_t key_offset = 0;
    std::uint32_t next = 0;  ///< The first node that is not inside this one.
    JsonType type = JsonType::Null;
  };

  [[nodiscard]] std::string_view view(Slice slice) const { return {strings_.data() + slice.start, slice.size}; }
  [[nodiscard]] Place place_of(std::size_t offset) const;
  [[noreturn]] void refuse(std::size_t offset, std::string_view cause) const;

  std::string_view text_;
  std::string file_;
  std::string strings_;
  std::vector<Node> nodes_;
  std::vector<Place> milestones_;  ///< Places at even distances, which spare counting from the start.
};

/// A JSON string, which is also a JavaScript one. Control characters are escaped, so it is safe on a terminal.
std::string json_quote(std::string_view text);

/// The same, cut short if it is long: for messages.
std::string quote_briefly(std::string_view text);

/// The shortest spelling that reads back as the same number.
std::string json_number(double value);

/// Such as `; did you mean "setTimeout"?`, or nothing if no candidate is close.
std::string suggestion(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace loopsim
