#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/job.hpp"

namespace loopsim {

enum class Phase : std::uint8_t { Main, Timers, Pending, Idle, Prepare, Poll, Check, Close, Exit };

enum class TaskKind : std::uint8_t {
  Main,
  Timer,
  Immediate,
  Job,  ///< The callback of a file operation or other pool work.
  Net,  ///< An event on a socket or port, its closing included.
  Tick,
  Microtask,
  Handler,  ///< A process event inside another task or a drain: uncaughtException, unhandledRejection.
  BeforeExit,
  Exit,
};

/// Something that runs. `id` is a HandleId; ticks and microtasks are numbered by the program, apart from handles.
struct Task {
  TaskKind kind = TaskKind::Main;
  std::uint32_t id = 0;

  bool operator==(const Task&) const = default;
};

/// Where in the user's input something happens.
struct Origin {
  std::string api;    ///< Such as "setTimeout", "readFile" or "then".
  std::string label;  ///< The callback's name, where it has one.
  std::string file;   ///< Relative to the entry's folder.
  int line = 0;       ///< From 1; 0 if unknown, as for work that Node's library queues.
  int column = 0;
  std::string step;  ///< In a scenario, the step's number, such as "2.1". In a program, the calling function.
};

/// An exception that nothing caught, or a rejection that nothing handled.
struct Failure {
  std::string message;  ///< Such as "AssertionError: the last edit was lost".
  std::string stack;    ///< The user's frames, one a line.

  bool operator==(const Failure&) const = default;
};

/// Why poll did not wait, or what ended its wait.
enum class PollReason : std::uint8_t {
  ImmediateWaiting,
  PendingWaiting,
  HandleClosing,
  NothingAlive,
  StartupWake,
  EngineTask,
  Timer,
  Pool,
  Network,
};

/// Time that a schedule added to a step, beyond what the step would have taken.
struct Delay {
  Nanos from = 0;
  Nanos until = 0;
  std::optional<HandleId> job;  ///< The pool job that was held.
  bool on_network = false;      ///< With neither, the main thread was held, just before the next event.
};

/// Watches a run on the concrete clock. Times count from the start of the main script.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  /// Iteration 0 is the main script and, in the new libuv order, the timers pass before the first iteration.
  virtual void phase_began(std::uint64_t /*iteration*/, Phase /*phase*/, Nanos /*at*/) {}
  /// Once in every poll phase, before its callbacks. `from` equals `until` if it did not block.
  virtual void polled(PollReason /*reason*/, Nanos /*from*/, Nanos /*until*/) {}

  /// The place of what the program does next: queueing, printing, working, throwing.
  virtual void located(const Origin& /*origin*/) {}

  /// `due` is a timer's start plus its delay. An interval is queued again after each run, with no new place.
  /// A Net task is queued by each call on its handle, and may begin any number of times.
  virtual void queued(Task /*task*/, Nanos /*at*/, std::optional<Nanos> /*due*/) {}
  virtual void cancelled(Task /*task*/, Nanos /*at*/) {}
  /// A job has finished or an event has arrived, and waits in the current phase's queue.
  virtual void became_ready(Task /*task*/, Nanos /*at*/) {}

  /// Ticks and microtasks run between the `ended` of one callback and the `began` of the next. Only handlers
  /// nest. `detail` is a job's or an event's name.
  virtual void began(Task /*task*/, Nanos /*at*/, std::string_view /*detail*/) {}
  virtual void ended(Nanos /*at*/) {}

  virtual void wrote_stderr(std::string_view /*text*/, Nanos /*at*/) {}
  virtual void printed(std::string_view /*text*/, Nanos /*at*/) {}
  /// Declared work on the main thread: "busy", or the name of a synchronous system call.
  virtual void blocked(std::string_view /*what*/, Nanos /*from*/, Nanos /*until*/) {}
  virtual void threw(const Failure& /*failure*/, bool /*handled*/, Nanos /*at*/) {}
  /// Reported once the loop looks at the pool, which may be after events with later times.
  virtual void trip_finished(const Trip& /*trip*/) {}
  virtual void delayed(const Delay& /*delay*/) {}
};

}  // namespace loopsim
