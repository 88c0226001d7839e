#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

namespace loopsim {

/// Recent results, by a hash of all that they depend on. Its size is fixed: a new result may push out another.
template <class Value>
class Memo {
 public:
  template <class Compute>
  Value recall(std::uint64_t hash, const Compute& compute) {
    const std::lock_guard lock(mutex_);
    Slot& slot = slots_[hash % kSlots];
    if (!slot.value || slot.hash != hash) slot = {hash, compute()};
    return *slot.value;
  }

 private:
  static constexpr std::size_t kSlots = 256;

  struct Slot {
    std::uint64_t hash = 0;
    std::optional<Value> value;
  };

  std::mutex mutex_;
  std::vector<Slot> slots_ = std::vector<Slot>(kSlots);
};

}  // namespace loopsim
