#pragma once

#include <unordered_map>
#include <vector>

#include "loop/list_queue.hpp"
#include "loop/move.hpp"

namespace loopsim {

struct Timer {
  Instant start;
  Nanos duration = 0;
  ListId list = kNoList;  ///< Set while it waits.
  HandleId previous = kNoHandle;
  HandleId next = kNoHandle;
  bool is_live = false;  ///< Waiting or running.
  bool is_referenced = false;
  bool repeats = false;
  bool has_own_list = false;  ///< Node 10, after unref().
};

/// Node's timer structure: a first-in, first-out list for each duration, and a queue of the lists. A list's expiry
/// can be stale, so this is not a heap of deadlines.
class TimerLists {
 public:
  /// Makes room for the timer if it is new.
  Timer& make(HandleId id) {
    if (id >= timers_.size()) timers_.resize(id + std::size_t{1});
    return timers_[id];
  }
  Timer& operator[](HandleId id) { return timers_[id]; }
  const Timer& operator[](HandleId id) const { return timers_[id]; }
  [[nodiscard]] bool is_live(HandleId id) const { return id < timers_.size() && timers_[id].is_live; }
  [[nodiscard]] std::size_t id_count() const { return timers_.size(); }

  [[nodiscard]] bool empty() const { return queue_.empty(); }
  [[nodiscard]] ListId first() const { return queue_.first(); }
  [[nodiscard]] Instant first_expiry() const { return queue_.first_expiry(); }
  [[nodiscard]] HandleId head(ListId list) const { return lists_[list].head; }
  [[nodiscard]] bool is_own(ListId list) const { return lists_[list].duration == 0; }

  [[nodiscard]] ListId find(Nanos duration) const;
  /// `find` gives a list only if it was added with a duration.
  ListId add(std::optional<Nanos> duration, Instant expiry, Timing& timing);
  void remove(ListId list, Timing& timing);
  void postpone(ListId list, Instant expiry, Clock clock) { queue_.postpone(list, expiry, clock); }

  void append(ListId list, HandleId id) {
    List& members = lists_[list];
    Timer& timer = timers_[id];
    timer.list = list;
    timer.previous = members.tail;
    timer.next = kNoHandle;
    (members.tail == kNoHandle ? members.head : timers_[members.tail].next) = id;
    members.tail = id;
  }

  /// Does nothing if the timer is not waiting.
  void unlink(HandleId id) {
    Timer& timer = timers_[id];
    if (timer.list == kNoList) return;
    List& members = lists_[timer.list];
    (timer.previous == kNoHandle ? members.head : timers_[timer.previous].next) = timer.next;
    (timer.next == kNoHandle ? members.tail : timers_[timer.next].previous) = timer.previous;
    timer.list = kNoList;
  }

  /// `current` is marked, since list ids differ between runs.
  void fingerprint(Fingerprint& print, ListId current) const;

 private:
  struct List {
    Nanos duration = 0;  ///< 0 for a timer's own list.
    HandleId head = kNoHandle;
    HandleId tail = kNoHandle;
  };

  std::vector<Timer> timers_;
  std::vector<List> lists_;
  ListQueue queue_;
  std::unordered_map<Nanos, ListId> by_duration_;
};

}  // namespace loopsim
