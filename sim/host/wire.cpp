#include "host/wire.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "base/error.hpp"

namespace loopsim {
namespace {

static_assert(std::endian::native == std::endian::little, "the driver writes little-endian numbers");

enum class Type : std::uint8_t { End, Integer, Number, Bytes, Text };

/// The loop indexes tables by handle. This is well above the limit on pending callbacks.
constexpr std::int64_t kMostHandles = std::int64_t{1} << 24U;

template <class Value>
void append(std::string& bytes, Type type, Value value) {
  std::array<char, 1 + sizeof value> encoded{static_cast<char>(type)};
  std::memcpy(&encoded[1], &value, sizeof value);
  bytes.append(encoded.data(), encoded.size());
}

}  // namespace

void refuse_message(std::string_view why) {
  throw InputError("the program's process sent a damaged message (" + std::string(why) + ")");
}

WireWriter& WireWriter::integer(std::int64_t value) {
  if (!std::in_range<std::int32_t>(value)) return number(static_cast<double>(value));
  append(bytes_, Type::Integer, static_cast<std::int32_t>(value));
  return *this;
}

WireWriter& WireWriter::number(double value) {
  append(bytes_, Type::Number, value);
  return *this;
}

WireWriter& WireWriter::bytes(std::string_view value) {
  append(bytes_, Type::Bytes, static_cast<std::uint32_t>(value.size()));
  bytes_.append(value);
  return *this;
}

WireWriter& WireWriter::text(std::string_view value) {
  append(bytes_, Type::Text, static_cast<std::uint32_t>(value.size()));
  bytes_.append(value);
  return *this;
}

std::string WireWriter::finish() {
  bytes_.push_back(static_cast<char>(Type::End));
  return std::move(bytes_);
}

std::string_view WireReader::take(std::size_t count) {
  if (count > rest_.size()) refuse_message("it ends too soon");
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return taken;
}

template <class Value>
Value WireReader::take() {
  Value value{};
  const std::string_view bytes = take(sizeof value);
  std::memcpy(&value, bytes.data(), bytes.size());
  return value;
}

std::uint8_t WireReader::tag() { return take<std::uint8_t>(); }

void WireReader::end_record() {
  if (take<Type>() != Type::End) refuse_message("a record is too long");
}

std::string_view WireReader::take_record() {
  const std::string_view start = rest_;
  tag();
  while (has_value()) {
    const auto type = static_cast<Type>(rest_.front());
    if (type == Type::Bytes || type == Type::Text) {
      bytes();
    } else {
      number();
    }
  }
  end_record();
  return start.substr(0, start.size() - rest_.size());
}

double WireReader::number() {
  const auto type = take<Type>();
  if (type == Type::Integer) return take<std::int32_t>();
  if (type != Type::Number) refuse_message("a number is missing");
  return take<double>();
}

std::int64_t WireReader::integer(std::int64_t low, std::int64_t high) {
  const double value = number();
  if (!(std::abs(value) < 0x1p63) || value != std::trunc(value)) refuse_message("a number is not an integer");
  const auto whole = static_cast<std::int64_t>(value);
  if (whole < low || whole > high) refuse_message("a number is out of range");
  return whole;
}

std::string_view WireReader::bytes() {
  const auto type = take<Type>();
  if (type != Type::Bytes && type != Type::Text) refuse_message("a string is missing");
  return take(take<std::uint32_t>());
}

std::uint32_t WireReader::handle() { return static_cast<std::uint32_t>(integer(0, kMostHandles)); }

}  // namespace loopsim
