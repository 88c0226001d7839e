#include "scenario/promises.hpp"

#include <string>
#include <utility>

#include "base/error.hpp"

namespace loopsim {

void check_waiting(std::size_t count) {
  constexpr std::size_t kMostWaiting = 1'000'000;
  if (count <= kMostWaiting) return;
  throw LimitReached("the limit of " + std::to_string(kMostWaiting) +
                     " waiting ticks, microtasks, promises, listeners or sockets");
}

PromiseId Promises::make() {
  auto id = static_cast<PromiseId>(promises_.size());
  if (free_.empty()) {
    check_waiting(promises_.size());
    promises_.emplace_back();
  } else {
    id = free_.back();
    free_.pop_back();
  }
  return retain(id);
}

/// A chain that will never run may be long, so this does not recurse.
void Promises::discard(PromiseId id) {
  std::size_t next = free_.size();
  for (free_.push_back(id); next < free_.size(); ++next) {
    const Promise promise = std::exchange(promises_[free_[next]], {});
    for (const Callback& reaction : promise.reactions) {
      if (reaction.promise != kNone && --promises_[reaction.promise].references == 0) free_.push_back(reaction.promise);
    }
  }
}

}  // namespace loopsim
