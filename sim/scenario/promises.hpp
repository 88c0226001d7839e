#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "scenario/script.hpp"

namespace loopsim {

using PromiseId = Index;

/// A `repeat`, `atMost` or `ifSooner` whose steps are running.
struct Frame {
  Index step = kNone;
  Index rounds = 1;
};

/// A tick, a microtask, or a reaction that waits on a promise. An error is named by the step that made it.
struct Callback {
  enum class Kind : std::uint8_t {
    Run,   ///< Runs `body`, then fulfils `promise` if there is one.
    Then,  ///< These three run `body` if the outcome calls for it, and resolve `promise`.
    Catch,
    Finally,
    Restore,    ///< After `finally`: settles `promise` with the error in `body`, if that went well.
    Adopt,      ///< Makes `promise` follow `inner`.
    Resume,     ///< Goes on at the step `body` of the async function whose result is `promise`.
    EndModule,  ///< Passes a module's error on for `body` more turns, and then throws it.
    // Ticks of Node's `net`, on the handle in `body`.
    Bind,
    Listening,
    Dial,
    ShutDown,
    Fail,
    ServerClosed,
    Ended,
    Finished,
  };

  Kind kind = Kind::Run;
  Index site = kNone;
  Index body = kNone;
  PromiseId promise = kNone;  ///< Holds a reference, as `inner` does.
  PromiseId inner = kNone;
  Index error = kNone;  ///< Why the promise that it waited on was rejected.
  std::uint32_t trace_id = 0;
  std::vector<Frame> frames{};
};

struct Promise {
  std::uint32_t references = 0;
  bool is_settled = false;
  bool is_handled = false;
  bool is_reported = false;  ///< As an unhandled rejection.
  Index error = kNone;
  std::vector<Callback> reactions;
};

/// The promises that something still refers to.
class Promises {
 public:
  /// The caller holds the one reference.
  PromiseId make();
  PromiseId retain(PromiseId id) {
    ++promises_[id].references;
    return id;
  }
  /// Accepts kNone.
  void release(PromiseId id) {
    if (id != kNone && --promises_[id].references == 0) discard(id);
  }

  Promise& operator[](PromiseId id) { return promises_[id]; }
  const Promise& operator[](PromiseId id) const { return promises_[id]; }
  [[nodiscard]] std::size_t id_count() const { return promises_.size(); }

 private:
  void discard(PromiseId id);

  std::vector<Promise> promises_;
  std::vector<PromiseId> free_;
};

/// Throws LimitReached if `count` ticks, microtasks, promises or listeners are too many to hold.
void check_waiting(std::size_t count);

}  // namespace loopsim
