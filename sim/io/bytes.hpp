#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/hash.hpp"

namespace loopsim {

/// The contents of a file, or of one read or write. Copies share their storage until one is changed, zeros at the
/// end take no memory, and the hash is kept up to date at the cost of the bytes that change.
class Bytes {
 public:
  Bytes() = default;
  Bytes(std::string text);  // NOLINT(google-explicit-constructor): text is bytes
  static Bytes zeros(std::uint64_t size);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  /// The beginning, which is all that takes memory. The rest is zeros.
  [[nodiscard]] std::string_view stored() const { return stored_ ? std::string_view(*stored_) : std::string_view(); }
  [[nodiscard]] std::string text() const;
  /// Equal for equal bytes, however they were put together.
  [[nodiscard]] std::uint64_t hash() const { return hash_of(size_, digest_); }

  /// As much of that range as there is.
  [[nodiscard]] Bytes slice(std::uint64_t offset, std::uint64_t length) const;
  /// A gap before `offset` reads as zeros.
  void write(std::uint64_t offset, const Bytes& other);
  void resize(std::uint64_t size);

  /// Compares hashes, and so takes no time.
  bool operator==(const Bytes& other) const { return size_ == other.size_ && digest_ == other.digest_; }

 private:
  std::string& own();

  std::shared_ptr<std::string> stored_;
  std::uint64_t size_ = 0;
  std::uint64_t digest_ = 0;  ///< A sum over the words that are not zero.
};

}  // namespace loopsim
