#pragma once

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace loopsim::native {

using Address = std::uintptr_t;

struct Range {
  Address begin = 0;
  Address end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] bool overlaps(Range other) const { return begin < other.end && other.begin < end; }
  [[nodiscard]] bool contains(Range other) const { return begin <= other.begin && other.end <= end; }
};

struct Mapping {
  Range range;
  int protection = 0;
  bool is_private = false;
  bool is_anonymous = false;

  [[nodiscard]] bool is_private_and_writable() const { return is_private && (protection & PROT_WRITE) != 0; }
  /// It has no content.
  [[nodiscard]] bool is_reservation() const { return is_private && is_anonymous && protection == PROT_NONE; }
};

/// A list with no allocation: this library must leave the heap of `node` as it is.
template <class Item, std::size_t kCapacity>
class FixedList {
 public:
  /// Returns false if the list is full.
  bool push(Item item) {
    if (size_ == kCapacity) return false;
    items_[size_++] = item;
    return true;
  }
  void clear() { size_ = 0; }
  [[nodiscard]] std::span<Item> items() { return {items_.data(), size_}; }

 private:
  std::size_t size_;
  std::array<Item, kCapacity> items_;
};

/// Linux's default for vm.max_map_count.
using Mappings = FixedList<Mapping, 65'530>;

/// Reads /proc/self/maps, in ascending order. Returns false if it cannot.
bool read_mappings(Mappings& mappings);

/// The anonymous memory of this process that is resident.
std::uint64_t read_resident_bytes();

// The system calls, without the functions that interposers.cpp replaces.
inline long map_directly(Address address, std::size_t size, int protection, int flags, int fd = -1, long offset = 0) {
  return syscall(SYS_mmap, address, size, protection, flags, fd, offset);
}
inline long advise_directly(Range range, int advice) { return syscall(SYS_madvise, range.begin, range.size(), advice); }

}  // namespace loopsim::native
