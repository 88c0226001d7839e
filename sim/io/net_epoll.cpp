#include "io/net_epoll.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace loopsim {

void Snapshot::fingerprint(Fingerprint& print) const {
  print.add_all(sockets.size(), after_wake_up, std::min(sockets.size(), most_after_wake_up), is_full,
                is_full && has_served_event);
  for (const ReadySocket& socket : sockets) print.add_all(socket.id, socket.events);
}

void ReadyList::add(SocketId id) {
  if (id >= listed_.size()) listed_.resize(std::size_t{id} + 1);
  if (listed_[id]) return;
  listed_[id] = true;
  entries_.push_back(id);
}

void ReadyList::start(bool is_woken) {
  wake_up_is_unsure_ = false;
  woken_by_startup_ = is_woken;
  if (is_woken) add(kWakeUp);
}

void ReadyList::expect_wake_up() {
  if (!wake_up_is_unsure_) settled_ = entries_.size();
}

Snapshot ReadyList::take(const std::function<std::optional<PollEvents>(SocketId)>& events_of, bool has_messages,
                         PoolNews pool, Timing& timing) {
  Snapshot snapshot;
  std::vector<ReadySocket>& ready = snapshot.sockets;
  std::size_t fewest_ahead = 0;
  std::optional<std::size_t> listed_behind;
  std::size_t event_count = 0;
  std::size_t scanned_count = 0;
  for (; scanned_count < entries_.size() && event_count < kMaxEventsPerBatch; ++scanned_count) {
    const SocketId id = entries_[scanned_count];
    listed_[id] = false;
    if (id == kWakeUp) {
      listed_behind = ready.size();
    } else if (const std::optional<PollEvents> events = events_of(id)) {
      ++event_count;
      if (*events == 0) continue;
      ready.push_back({id, *events});
      if (scanned_count < settled_ && !listed_behind) ++fewest_ahead;
    }
  }
  // The entries that did not fit in the batch stay at the head of the list.
  entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(scanned_count));

  bool calls_back = has_messages || pool.calls_back;
  std::size_t ahead = listed_behind.value_or(ready.size());
  const bool is_unsure = pool.calls_back || pool.may_wake_unseen || wake_up_is_unsure_;
  const std::size_t least = is_unsure ? fewest_ahead : ahead;
  if (calls_back && least > 0 && timing.has_engine_task(EngineTask::ListsWakeUp)) {
    ahead = timing.choose(least);
  } else if (calls_back) {
    ahead -= timing.choose(ahead - least + 1);
  }
  bool stays_listed = std::exchange(woken_by_startup_, false) || calls_back;
  snapshot.is_full = event_count + (stays_listed ? 1 : 0) >= kMaxEventsPerBatch;
  snapshot.has_served_event = stays_listed;
  if (stays_listed && event_count == kMaxEventsPerBatch) {
    if (ahead == ready.size()) {
      snapshot.is_wake_up_deferred = true;
      snapshot.has_served_event = calls_back = stays_listed = false;
    } else {
      displace_by_wake_up(ready);
    }
  }
  for (std::size_t index = 0; index <= ready.size(); ++index) {
    if (stays_listed && index == ahead) add(kWakeUp);
    if (index < ready.size()) add(ready[index].id);
  }
  wake_up_is_unsure_ = !stays_listed && pool.may_wake_unseen;
  if (snapshot.is_wake_up_deferred) {
    settled_ -= std::min(settled_, scanned_count);
  } else {
    settled_ = wake_up_is_unsure_ ? 0 : entries_.size();
  }

  snapshot.after_wake_up = calls_back ? ready.size() - ahead : 0;
  snapshot.most_after_wake_up =
      calls_back || !pool.may_wake_unseen ? 0 : ready.size() - std::min(ready.size(), fewest_ahead);
  std::reverse(ready.begin(), ready.end());
  return snapshot;
}

/// The wake-up joins a full batch, so the last socket of `ready` returns to the head of the list.
void ReadyList::displace_by_wake_up(std::vector<ReadySocket>& ready) {
  if (std::erase(entries_, kWakeUp) > 0) listed_[kWakeUp] = false;
  entries_.insert(entries_.begin(), ready.back().id);
  listed_[ready.back().id] = true;
  ready.pop_back();
}

void ReadyList::fingerprint(Fingerprint& print) const {
  print.add_all(entries_.size(), settled_, wake_up_is_unsure_);
  for (const SocketId id : entries_) print.add(id);
}

}  // namespace loopsim
