#include "io/bytes.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace loopsim {
namespace {

constexpr std::uint64_t kWordBytes = sizeof(std::uint64_t);

/// What the words that overlap [begin, end) add to the digest.
std::uint64_t digest_of(std::string_view bytes, std::uint64_t begin, std::uint64_t end) {
  std::uint64_t sum = 0;
  for (std::uint64_t at = begin - begin % kWordBytes; at < end && at < bytes.size(); at += kWordBytes) {
    std::uint64_t word = 0;
    if (bytes.size() - at >= kWordBytes) {
      std::memcpy(&word, &bytes[at], kWordBytes);
    } else {
      std::memcpy(&word, &bytes[at], bytes.size() - at);
    }
    if (word != 0) sum += scramble(word ^ ((at + 1) * 0x9e3779b97f4a7c15U));
  }
  return sum;
}

}  // namespace

Bytes::Bytes(std::string text) : size_(text.size()), digest_(digest_of(text, 0, text.size())) {
  if (size_ > 0) stored_ = std::make_shared<std::string>(std::move(text));
}

Bytes Bytes::zeros(std::uint64_t size) {
  Bytes bytes;
  bytes.size_ = size;
  return bytes;
}

std::string Bytes::text() const {
  std::string text(stored());
  text.resize(size_);
  return text;
}

Bytes Bytes::slice(std::uint64_t offset, std::uint64_t length) const {
  if (offset >= size_) return {};
  length = std::min(length, size_ - offset);
  if (length == size_) return *this;
  Bytes part = offset < stored().size() ? Bytes(std::string(stored().substr(offset, length))) : Bytes();
  part.size_ = length;
  return part;
}

void Bytes::write(std::uint64_t offset, const Bytes& other) {
  if (other.empty()) return;
  if (offset == 0 && other.size_ >= size_) {
    *this = other;
    return;
  }
  const std::uint64_t end = offset + other.size_;
  size_ = std::max(size_, end);
  const std::string_view source = other.stored();
  if (source.empty() && offset >= stored().size()) return;

  std::string& bytes = own();
  digest_ -= digest_of(bytes, offset, end);
  const std::uint64_t zeros_from = offset + source.size();
  if (bytes.size() < zeros_from) bytes.resize(zeros_from);
  source.copy(&bytes[offset], source.size());
  std::memset(&bytes[zeros_from], 0, std::min<std::uint64_t>(end, bytes.size()) - zeros_from);
  digest_ += digest_of(bytes, offset, end);
}

void Bytes::resize(std::uint64_t size) {
  if (size < stored().size()) *this = slice(0, size);
  size_ = size;
}

std::string& Bytes::own() {
  if (stored_.use_count() != 1) stored_ = std::make_shared<std::string>(stored());
  return *stored_;
}

}  // namespace loopsim
