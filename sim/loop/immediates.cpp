#include "loop/immediates.hpp"

#include <utility>

namespace loopsim {

void Immediates::queue(HandleId id) {
  if (id != kNoHandle) {
    if (id >= serial_of_.size()) serial_of_.resize(id + std::size_t{1});
    serial_of_[id] = dropped_ + entries_.size();
  }
  entries_.push_back({id});
  ++waiting_count_;
  ++referenced_count_;
}

Immediates::Entry* Immediates::find(HandleId id) {
  if (id >= serial_of_.size()) return nullptr;
  const std::uint64_t index = serial_of_[id] - dropped_;
  return index < entries_.size() && entries_[index].id == id && entries_[index].is_waiting ? &entries_[index] : nullptr;
}

void Immediates::retire(Entry& entry) {
  entry.is_waiting = false;
  --waiting_count_;
  referenced_count_ -= std::exchange(entry.is_referenced, false) ? 1 : 0;
}

bool Immediates::clear(HandleId id) {
  Entry* const entry = find(id);
  if (entry != nullptr) retire(*entry);
  return entry != nullptr;
}

void Immediates::reference(HandleId id, bool referenced) {
  Entry* const entry = find(id);
  if (entry == nullptr) return;
  referenced_count_ += referenced ? 1 : 0;
  referenced_count_ -= std::exchange(entry->is_referenced, referenced) ? 1 : 0;
}

std::vector<HandleId> Immediates::referenced_ids() const {
  std::vector<HandleId> ids;
  for (const Entry& entry : entries_) {
    if (entry.is_referenced && entry.id != kNoHandle) ids.push_back(entry.id);
  }
  return ids;
}

void Immediates::begin_batch() {
  entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(next_));
  dropped_ += std::exchange(next_, 0);
  batch_end_ = entries_.size();
}

Move Immediates::next() {
  while (next_ < batch_end_ && !entries_[next_].is_waiting) ++next_;
  const bool batch_is_over = next_ == batch_end_;
  if (owes_drain_ && (batch_is_over || profile_->drains_between_callbacks)) {
    owes_drain_ = false;
    // Only the drain between two immediates is inside Node's callback, where a throw makes it start again.
    is_inside_callback_ = !batch_is_over;
    has_left_some_over_ = false;
    return Move::drain();
  }
  if (batch_is_over) return Move::done();
  owes_drain_ = is_inside_callback_ = true;
  Entry& entry = entries_[next_++];
  retire(entry);
  return Move::run(entry.id);
}

void Immediates::restart() {
  if (!is_inside_callback_) return;
  while (next_ < batch_end_ && !entries_[next_].is_waiting) ++next_;
  // Node 10 enters it again only once a throw has left part of a batch over, and then until it returns.
  has_left_some_over_ |= next_ < batch_end_ && !profile_->drains_between_callbacks;
  if (next_ == batch_end_ && (profile_->drains_between_callbacks || has_left_some_over_)) begin_batch();
  owes_drain_ = false;
}

void Immediates::fingerprint(Fingerprint& print) const {
  print.add_all(owes_drain_, has_left_some_over_, waiting_count_);
  for (std::size_t index = next_; index < entries_.size(); ++index) {
    const Entry& entry = entries_[index];
    if (entry.is_waiting) print.add_all(entry.id, entry.is_referenced, index < batch_end_);
  }
}

}  // namespace loopsim
