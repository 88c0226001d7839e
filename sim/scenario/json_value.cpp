#include <array>
#include <charconv>
#include <cmath>

#include "scenario/json_text.hpp"

namespace loopsim {

JsonType JsonValue::type() const { return text_->nodes_[index_].type; }
Place JsonValue::place() const { return text_->place_of(text_->nodes_[index_].offset); }
std::string_view JsonValue::key() const { return text_->view(text_->nodes_[index_].key); }

bool JsonValue::boolean() const {
  if (!is(JsonType::Boolean)) refuse_type("true or false");
  return text_->nodes_[index_].number != 0;
}

double JsonValue::number() const {
  if (!is(JsonType::Number)) refuse_type("a number, with no quotes or unit");
  return text_->nodes_[index_].number;
}

double JsonValue::number(double low, double high) const {
  const double value = number();
  if (value < low || value > high) refuse_type("a number from " + json_number(low) + " to " + json_number(high));
  return value;
}

std::int64_t JsonValue::integer(std::int64_t low, std::int64_t high) const {
  constexpr double kBeyondInt64 = 0x1p63;
  const double value = number();
  const bool is_whole = value == std::floor(value) && std::abs(value) < kBeyondInt64;
  if (!is_whole || static_cast<std::int64_t>(value) < low || static_cast<std::int64_t>(value) > high) {
    refuse_type("a whole number from " + std::to_string(low) + " to " + std::to_string(high));
  }
  return static_cast<std::int64_t>(value);
}

std::string_view JsonValue::string() const {
  if (!is(JsonType::String)) refuse_type("a string");
  return text_->view(text_->nodes_[index_].string);
}

JsonValue JsonValue::array() const {
  if (!is(JsonType::Array)) refuse_type("a list");
  return *this;
}

JsonValue JsonValue::object() const {
  if (!is(JsonType::Object)) refuse_type("an object");
  return *this;
}

std::size_t JsonValue::size() const {
  if (!is(JsonType::Array) && !is(JsonType::Object)) refuse_type("a list");
  return static_cast<std::size_t>(text_->nodes_[index_].number);
}

JsonValue::Iterator JsonValue::begin() const { return Iterator({*text_, index_ + 1}); }
JsonValue::Iterator JsonValue::end() const { return Iterator({*text_, text_->nodes_[index_].next}); }

JsonValue::Iterator& JsonValue::Iterator::operator++() { return *this = value_.end(); }

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
  for (const JsonValue member : object()) {
    if (member.key() == key) return member;
  }
  return {};
}

JsonValue JsonValue::at(std::string_view key) const {
  const std::optional<JsonValue> member = find(key);
  if (!member) refuse(json_quote(key) + " is missing");
  return *member;
}

void JsonValue::check_format(int known, std::string_view what) const {
  const std::optional<JsonValue> format = find("format");
  if (!format) return;
  if (format->number() > known) {
    format->refuse("this " + std::string(what) + " has format " + json_number(format->number()) +
                   ", which is newer than format " + std::to_string(known) + " that this loopsim reads; upgrade it");
  }
  static_cast<void>(format->integer(1, known));
}

void JsonValue::refuse(std::string_view cause) const { text_->refuse(text_->nodes_[index_].offset, cause); }
void JsonValue::refuse_key(std::string_view cause) const { text_->refuse(text_->nodes_[index_].key_offset, cause); }

void JsonValue::refuse_type(std::string_view wanted) const {
  const auto found = [this]() -> std::string {
    const JsonText::Node& node = text_->nodes_[index_];
    switch (node.type) {
      case JsonType::Null:
        return "null";
      case JsonType::Boolean:
        return node.number != 0 ? "true" : "false";
      case JsonType::Number:
        return json_number(node.number);
      case JsonType::String:
        return "the string " + quote_briefly(text_->view(node.string));
      case JsonType::Array:
        return "a list of " + json_number(node.number);
      case JsonType::Object:
        break;
    }
    return "an object";
  };
  const std::string demand = key().empty() ? "expected " : quote_briefly(key()) + " must be ";
  refuse(demand + std::string(wanted) + ", not " + found());
}

std::string json_number(double value) {
  constexpr double kLargestPlain = 1e16;
  const bool is_plain = value == std::floor(value) && std::abs(value) < kLargestPlain;
  std::array<char, 32> digits{};
  const auto format = is_plain ? std::chars_format::fixed : std::chars_format::general;
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, format).ptr};
}

}  // namespace loopsim
