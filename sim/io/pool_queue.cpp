// The part of Pool that decides which job gets a thread.
//
// libuv keeps lookups in a queue of their own, represented in the main queue by one marker. A thread that takes the
// marker starts one lookup, unless half of the threads run lookups, and appends the marker again. Here the lookups stay
// in the main queue, and the first of them is overtaken by the jobs that were submitted before the marker was appended.

#include <algorithm>
#include <utility>

#include "io/pool.hpp"

namespace loopsim {

void Pool::set_size(unsigned size) {
  if (!is_size_fixed_) size_ = size;
}

void Pool::enqueue(Slot slot, Instant at, Timing& timing) {
  works_[slot].submitted = at;
  const bool is_lookup = works_[slot].job().is_lookup;
  // Whatever is queued while a thread is free is a lookup, which others may pass.
  if (threads_held_ < size_ && (!is_lookup || can_start_lookup())) {
    if (is_lookup) marker_ = {.has_moved = true};
    start(slot, {}, timing);
  } else {
    queued_.push_back(slot);
  }
}

bool Pool::can_start_lookup() const { return lookups_running_ < (size_ + 1) / 2; }

void Pool::start_queued(Instant freed_at, Timing& timing) {
  while (threads_held_ < size_ && first_queued_ < queued_.size()) {
    const auto head = queued_.begin() + static_cast<std::ptrdiff_t>(first_queued_);
    if (works_[*head].job().is_lookup) {
      const auto other = std::find_if(head, queued_.end(), [this](Slot slot) { return !works_[slot].job().is_lookup; });
      const bool has_other = other != queued_.end();
      if (!can_start_lookup() && !has_other) break;
      // While the limit on lookups holds, the marker moves only if it is ahead of the other job.
      const bool is_overtaken = has_other && precedes_marker(works_[*other], freed_at, timing);
      if (!is_overtaken) marker_ = {.has_moved = true, .earliest = freed_at};
      if (is_overtaken || !can_start_lookup()) std::rotate(head, other, other + 1);
    }
    start(queued_[first_queued_++], freed_at, timing);
  }
  if (first_queued_ * 2 > queued_.size()) {
    queued_.erase(queued_.begin(), queued_.begin() + static_cast<std::ptrdiff_t>(std::exchange(first_queued_, 0)));
  }
}

bool Pool::precedes_marker(const Work& work, Instant now, Timing& timing) const {
  if (!marker_.has_moved) return false;
  if (marker_.earliest && timing.not_after(work.submitted, *marker_.earliest)) return true;
  // A thread that is slow to wake takes the marker at any time before its lookup ends.
  return timing.not_after(work.submitted, marker_.latest.value_or(now)) && timing.choose(2) == 1;
}

void Pool::note_lookup_end(Instant at) {
  if (--lookups_running_ > 0) return;
  const auto is_lookup = [this](Slot slot) { return works_[slot].job().is_lookup; };
  if (std::any_of(queued_.begin() + static_cast<std::ptrdiff_t>(first_queued_), queued_.end(), is_lookup)) {
    marker_.latest = at;
  } else {
    marker_ = {};
  }
}

/// Given two threads, a few chains can overtake one another in any order by taking turns at being slow. Letting
/// their quick trips share the threads gives those orders without going through every way of taking turns.
/// A lookup that is submitted while another runs shares a thread too: the marker may be appended behind later jobs.
bool Pool::shares_a_thread(const Work& work, bool was_queued) const {
  if (next_latency(work).declared()) return false;
  if (work.job().is_lookup) return !was_queued && lookups_running_ > 0;
  return work.operation() && work.operation()->is_chain() && threads_held_ + 2 <= size_ &&
         running_.size() + 2 < std::size_t{3} * size_;
}

}  // namespace loopsim
