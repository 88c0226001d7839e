#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

namespace loopsim {

/// SplitMix64's finaliser: every input bit reaches every output bit.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

/// Hashes a stream of bytes (FNV-1a); how the stream is cut into pieces does not matter.
class StreamHash {
 public:
  void append(std::string_view bytes) {
    for (const char byte : bytes) state_ = (state_ ^ static_cast<unsigned char>(byte)) * 0x100000001b3U;
  }
  [[nodiscard]] std::uint64_t value() const { return state_; }

 private:
  std::uint64_t state_ = 0xcbf29ce484222325U;
};

/// Hashes a sequence of values, with the same result on every platform.
class Hasher {
 public:
  template <class Value>
    requires std::is_integral_v<Value> || std::is_enum_v<Value>
  void add(Value value) {
    state_ = scramble(state_ + 0x9e3779b97f4a7c15U + static_cast<std::uint64_t>(value));
  }

  void add(std::string_view bytes) {
    StreamHash hash;
    hash.append(bytes);
    add(hash.value());
  }

  template <class... Values>
  void add_all(const Values&... values) {
    (add(values), ...);
  }

  [[nodiscard]] std::uint64_t value() const { return state_; }

 private:
  std::uint64_t state_ = 0;
};

template <class... Values>
std::uint64_t hash_of(const Values&... values) {
  Hasher hasher;
  hasher.add_all(values...);
  return hasher.value();
}

}  // namespace loopsim
