#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace loopsim {

/// A map from hashes to small values, in which `Value{}` stands for none. It is one array, so that a look-up among very
/// many misses the processor's cache once, and not once for each node of a chain.
template <class Value>
class HashTable {
 public:
  [[nodiscard]] Value find(std::uint64_t hash) const { return slots_[slot_of(hash)].value; }

  /// The reference is valid until the next call.
  Value& operator[](std::uint64_t hash) {
    if (2 * used_ >= slots_.size()) grow();
    Slot& slot = slots_[slot_of(hash)];
    if (slot.value == Value{}) {
      slot.hash = hash;
      ++used_;
    }
    return slot.value;
  }

 private:
  static constexpr std::size_t kFirstSize = 64;

  struct Slot {
    std::uint64_t hash = 0;
    Value value{};
  };

  [[nodiscard]] std::size_t slot_of(std::uint64_t hash) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t index = hash & mask;
    while (slots_[index].value != Value{} && slots_[index].hash != hash) index = (index + 1) & mask;
    return index;
  }

  void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.value != Value{}) slots_[slot_of(slot.hash)] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(kFirstSize);
  std::size_t used_ = 0;
};

}  // namespace loopsim
