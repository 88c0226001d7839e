#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "io/handle.hpp"
#include "scenario/promises.hpp"

namespace loopsim {

/// A timer, immediate, job, server or socket.
struct Handle {
  Index step = kNone;  ///< That made it; kNone if the id is free.
  Index body = kNone;
  Index runs_left = 1;        ///< 0 for an interval that never ends.
  PromiseId awaited = kNone;  ///< To fulfil in its callback.
  bool is_active = true;      ///< The loop may yet call it.
  bool is_running = false;
  bool is_named = false;
  bool is_referenced = true;
  bool is_cleared = false;
  bool repeats = false;
};

/// Gives out ids that depend on what is alive and not on the order in which it came to be, so that the search can
/// merge states: each step has an id of its own, and takes the lowest spare one while that is in use.
class Handles {
 public:
  explicit Handles(Index slots) : slots_(slots), handles_(slots) {}

  HandleId open(Index slot) {
    if (slot != kNone && handles_[slot].step == kNone) return slot;
    if (spare_.empty()) {
      handles_.emplace_back();
      return static_cast<HandleId>(handles_.size() - 1);
    }
    std::ranges::pop_heap(spare_, std::greater{});
    const HandleId id = spare_.back();
    spare_.pop_back();
    return id;
  }

  /// Frees the id, unless the loop or a name may still refer to it.
  bool close_if_done(HandleId id) {
    Handle& handle = handles_[id];
    if (handle.is_active || handle.is_running || handle.is_named) return false;
    handle = {};
    if (id >= slots_) {
      spare_.push_back(id);
      std::ranges::push_heap(spare_, std::greater{});
    }
    return true;
  }

  Handle& operator[](HandleId id) { return handles_[id]; }
  [[nodiscard]] std::span<const Handle> all() const { return handles_; }

 private:
  Index slots_;
  std::vector<Handle> handles_;
  std::vector<HandleId> spare_;
};

/// What Node's `net` keeps for a server or a socket.
struct Socket {
  HandleId server = kNone;  ///< That accepted it.
  std::int64_t port = 0;
  Index connections = 0;
  Index ended_by = kNone;   ///< The `end` step.
  Index closed_by = kNone;  ///< The `close` step.
  bool is_server = false;
  bool is_ending = false;
  bool has_finished = false;
  bool has_seen_end = false;
  bool is_destroyed = false;
  bool is_closed = false;
  bool owes_close_event = false;  ///< A server's comes once its connections are gone.
};

}  // namespace loopsim
