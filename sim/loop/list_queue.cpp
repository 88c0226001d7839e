#include "loop/list_queue.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace loopsim {

std::vector<ListId> ListQueue::oldest_first() const {
  std::vector<ListId> lists;
  lists.reserve(size_);
  for (ListId list = 0; lists.size() < size_; ++list) {
    if (keys_[list].offset != kNever) lists.push_back(list);
  }
  std::sort(lists.begin(), lists.end(),
            [this](ListId one, ListId other) { return keys_[one].serial < keys_[other].serial; });
  return lists;
}

ListId ListQueue::add(Instant expiry, Timing& timing) {
  auto list = static_cast<ListId>(size_++);
  if (!free_.empty()) {
    list = free_.back();
    free_.pop_back();
  } else if (list == keys_.size()) {
    double_capacity();
  }
  keys_[list] = {expiry.offset, ++serials_, expiry.anchor};
  std::size_t node = keys_.size() + list;
  while (node > kRoot && precedes(keys_[list], keys_[winners_[node ^ 1U]], timing)) winners_[node /= 2] = list;
  first_ = winners_[kRoot];
  first_expiry_ = keys_[first_].expiry();
  return list;
}

void ListQueue::remove(ListId list, Timing& timing) {
  --size_;
  free_.push_back(list);
  keys_[list] = {};
  replay_wins(list, timing);
}

[[gnu::noinline]] bool ListQueue::precedes(const Key& one, const Key& other, Timing& timing) {
  if (one.offset == kNever || other.offset == kNever) return one.offset != kNever;
  return timing.not_after(one.expiry() + (one.serial < other.serial ? 0 : 1), other.expiry());
}

/// The list has become later, so the matches that it had won are open again.
void ListQueue::replay_wins(ListId list, Clock clock) {
  const Key* const keys = keys_.data();
  ListId* const winners = winners_.data();
  ListId best = list;
  Key key = keys[list];
  std::size_t node = keys_.size() + list;
  for (; winners[node / 2] == list; node /= 2) {
    const ListId rival = winners[node ^ 1U];
    const Key& other = keys[rival];
    if (!clock.is_plain() && other.anchor != key.anchor) [[unlikely]] {
      if (precedes(other, keys[best], *clock)) best = rival;
      key = keys[best];
    } else {
      const bool loses = other.offset < key.offset + (other.serial < key.serial ? 1 : 0);
      best = loses ? rival : best;
      key.offset = loses ? other.offset : key.offset;
      key.serial = loses ? other.serial : key.serial;
    }
    winners[node / 2] = best;
  }
  if (node != kRoot) [[unlikely]]
    return;
  first_ = best;
  clock.keep(first_expiry_, key.expiry());
}

/// The old tree becomes the left half of the new one, so no match is played again.
void ListQueue::double_capacity() {
  const std::size_t old_leaves = keys_.size();
  const std::size_t leaves = std::max<std::size_t>(2 * old_leaves, 1);
  keys_.resize(leaves);
  std::vector<ListId> winners(2 * leaves, kNoList);
  std::iota(winners.begin() + static_cast<std::ptrdiff_t>(leaves), winners.end(), 0);
  for (std::size_t node = leaves - 1; node >= kRoot; --node) winners[node] = winners[2 * node];
  for (std::size_t width = 1; width < old_leaves; width *= 2) {
    std::copy_n(&winners_[width], width, &winners[2 * width]);
  }
  if (old_leaves > 0) winners[kRoot] = winners_[kRoot];
  winners_ = std::move(winners);
}

}  // namespace loopsim
