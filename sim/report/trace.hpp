#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "loop/observer.hpp"

namespace loopsim {

/// A place in the input. Its address is stable for as long as the Recorder that made it.
struct Site {
  Origin origin;
  std::string where;  ///< "step 2.1" or "app.js:14"; empty inside Node's library.
  std::size_t index = 0;
  std::uint64_t hash = 0;  ///< The same in every run.
};

/// Whether it is in the user's input, and not in Node's library.
inline bool is_users(const Site* site) { return site != nullptr && !site->where.empty(); }

constexpr bool is_drained(TaskKind kind) { return kind == TaskKind::Tick || kind == TaskKind::Microtask; }

/// One task, from being queued to being run. Unlike a Task, it is never used twice.
struct Ticket {
  std::uint64_t id = 0;
  std::uint64_t key = 0;  ///< A hash of its chain of causes, which finds the same task in another run.
  TaskKind kind = TaskKind::Main;
  const Site* site = nullptr;
  const Site* user_site = nullptr;  ///< The nearest site along that chain that is in the user's input.
  std::optional<std::uint64_t> by;  ///< The id of the callback that queued it.
  Nanos queued_at = 0;
  std::optional<Nanos> due;
  Nanos period = 0;  ///< A timer's delay, in the whole milliseconds that Node counts.
};

struct PhaseStart {
  std::uint64_t iteration = 0;
  Phase phase = Phase::Main;
  Nanos at = 0;
};

struct PollWait {
  PollReason reason = PollReason::Timer;
  Nanos from = 0;
  Nanos until = 0;
};

struct CallbackStart {
  const Ticket& ticket;
  std::string_view detail;
  Nanos at = 0;
  bool resumed = false;  ///< This is the rest of a callback that a handler interrupted.
};

/// Something that a callback does.
struct Action {
  enum class Kind : std::uint8_t { Queue, Cancel, Call, Print, Busy, Throw, Stderr };

  Kind kind = Kind::Queue;
  Nanos at = 0;
  const Site* site = nullptr;
  const Ticket* ticket = nullptr;    ///< Queue, Cancel
  std::string_view text{};           ///< Print, Stderr; for Busy, with what
  Nanos until = 0;                   ///< Busy
  const Failure* failure = nullptr;  ///< Throw
  bool handled = false;
};

/// Takes a run from the Recorder. Callbacks never nest or span phases, and every action falls within one.
/// `ready`, `trip` and `delay` may come at any time. Of what a call refers to, only sites outlive it.
class TraceSink {
 public:
  TraceSink() = default;
  TraceSink(const TraceSink&) = delete;
  TraceSink& operator=(const TraceSink&) = delete;
  virtual ~TraceSink() = default;

  virtual void phase(const PhaseStart& /*start*/) {}
  virtual void poll(const PollWait& /*wait*/) {}
  virtual void begin(const CallbackStart& /*start*/) {}
  virtual void action(const Action& /*action*/) {}
  virtual void end(Nanos /*at*/) {}
  virtual void ready(const Ticket& /*ticket*/, Nanos /*at*/) {}
  virtual void trip(const Trip& /*trip*/, const Ticket& /*job*/) {}
  /// `job` is null unless the pool was held.
  virtual void delay(const Delay& /*delay*/, const Ticket* /*job*/) {}
};

}  // namespace loopsim
