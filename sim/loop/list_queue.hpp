#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "loop/clock.hpp"

namespace loopsim {

using ListId = std::uint32_t;
inline constexpr ListId kNoList = UINT32_MAX;

/// Orders timer lists by their expiry, and then by how long they have had it. It is a tournament: each node names
/// the earlier of its two children. Unlike a heap's, its comparisons decide no branch, so none is mispredicted.
class ListQueue {
 public:
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] ListId first() const { return first_; }
  [[nodiscard]] Instant first_expiry() const { return first_expiry_; }
  [[nodiscard]] Instant expiry(ListId list) const { return keys_[list].expiry(); }
  /// By how long they have had their expiry.
  [[nodiscard]] std::vector<ListId> oldest_first() const;

  /// Gives the new list's id, which is below the largest number of lists that there have been at once.
  ListId add(Instant expiry, Timing& timing);
  void remove(ListId list, Timing& timing);
  /// Gives the list a later expiry, and the last place among lists that share it.
  void postpone(ListId list, Instant expiry, Clock clock) {
    Key& key = keys_[list];
    key.offset = expiry.offset;
    key.serial = ++serials_;
    if (!clock.is_plain()) key.anchor = expiry.anchor;
    replay_wins(list, clock);
  }

 private:
  static constexpr std::size_t kRoot = 1;
  static constexpr Nanos kNever = std::numeric_limits<Nanos>::max() - 1;

  struct alignas(32) Key {
    Nanos offset = kNever;  ///< As long as the id is free.
    std::uint64_t serial = 0;
    Anchor anchor = kOrigin;

    [[nodiscard]] Instant expiry() const { return {offset, anchor}; }
  };

  static bool precedes(const Key& one, const Key& other, Timing& timing);
  void replay_wins(ListId list, Clock clock);
  void double_capacity();

  std::vector<Key> keys_;
  std::vector<ListId> winners_;  ///< The children of node n are 2n and 2n + 1. The second half holds the leaves.
  std::vector<ListId> free_;
  ListId first_ = kNoList;
  Instant first_expiry_;
  std::size_t size_ = 0;
  std::uint64_t serials_ = 0;
};

}  // namespace loopsim
