#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <utility>

#include "timing/costs.hpp"
#include "timing/engine_task.hpp"
#include "timing/instant.hpp"

namespace loopsim {

enum class ClockKind : std::uint8_t {
  Wall,       ///< Date, as time since the virtual epoch.
  Monotonic,  ///< performance.now and hrtime.
};

/// Coarse readings let runs share a history, so that most of them need not execute.
constexpr Nanos coarse_reading(Nanos time) { return time - time % (kMillisecond / 4); }

/// What a program reads at `time` when no wall-clock phase is given. The wall clock is about to step, which makes
/// a busy-wait on it as short as it can be.
constexpr Nanos plain_reading(ClockKind kind, Nanos time) {
  return kind == ClockKind::Wall ? floor_to_ms(time) + kMillisecond - 20 * kMicrosecond : coarse_reading(time);
}

/// One step of work that goes on beside the main thread: a system call in the pool, a packet on its way.
struct IoStep {
  /// Names the step in a schedule, so the same run must give the same pair: whose step, and its how-manieth.
  std::uint32_t owner = 0;
  std::uint32_t index = 0;
  std::uint32_t handle = 0;           ///< For traces: the program's name for the owner.
  Instant after;                      ///< The step starts here,
  std::optional<Instant> also_after;  ///< or here if that is later.
  Latency latency;
  Cost cost = Cost::SystemCall;
  /// How many steps' worth of stall it may take: more than one when it stands in for steps nobody can observe.
  std::uint32_t stalls = 1;
};

/// What ends a wait in poll.
struct Wake {
  Instant at;
  bool is_timeout = false;  ///< The kernel sleeps for whole milliseconds, counted from the call.
};

/// Answers everything uncertain. Nothing else is random, and nothing reads the real clock.
/// What every kind of clock does alike is inline, because a long run spends its time there.
class Timing {
 public:
  virtual ~Timing() = default;

  /// The main thread's time. To keep it beyond the current call, use `observe` or `mark`.
  [[nodiscard]] Instant now() const { return now_; }

  /// For traces, which only the concrete clock has: the time since the main script began.
  [[nodiscard]] Nanos elapsed() const { return since_start(now_) + allowed_work(); }
  [[nodiscard]] Nanos since_start(Instant instant) const { return instant.offset - start_; }

  /// Declared time on the main thread: it always passes in full.
  void spend(Nanos duration) {
    now_.offset += duration;
    declared_ += duration;
  }

  /// Undeclared work on the main thread: it has a typical cost, but may take no time at all.
  void work(Cost cost) { undeclared_ += costs_[cost]; }

  /// A point at which the main thread's time matters, and so the place where a delay before it shows.
  virtual Instant observe() = 0;

  /// The time of the last `observe` plus what was declared since, in a form that may be kept.
  virtual Instant mark() = 0;

  /// `observe`, truncated to a whole millisecond as the loop's clock is.
  Instant read_loop_clock() { return is_steady_ ? read_steady_clock() : take_loop_reading(); }

  /// Poll: sleeps until `wake` if given, then observes. A new allowance of stall starts with the waking.
  Instant poll(const std::optional<Wake>& wake) { return is_steady_ ? poll_steady_clock(wake) : take_poll(wake); }

  /// A concrete clock with no seed and no holds. Observing it only lets the typical work pass.
  [[nodiscard]] bool is_steady() const { return is_steady_; }
  Instant read_steady_clock() {
    if (undeclared_ != 0) [[unlikely]]
      pass_work();
    return truncated(now_);
  }
  Instant poll_steady_clock(const std::optional<Wake>& wake) {
    pass_work();
    if (wake) sleep_until(*wake);
    return pass_work();
  }

  /// Blocks the main thread until a step that it has just started ends.
  virtual void wait_for(Instant end) = 0;

  /// Starts a new allowance of stall, when the main script ends.
  virtual void renew_allowance() = 0;

  /// A number for the program.
  virtual Nanos read_program_clock(ClockKind kind) = 0;

  /// When the step ends.
  virtual Instant finish(const IoStep& step) = 0;

  bool not_after(Instant first, Instant second) {
    if (first.anchor != second.anchor) [[unlikely]]
      return decide_not_after(first, second);
    return first.offset <= second.offset;
  }
  bool before(Instant first, Instant second) { return not_after(first + 1, second); }

  /// The index of the earliest instant; a tie goes to the lower index. `unobservable` names a candidate whose
  /// place in the order nobody can see, which spares the search the other orders.
  virtual std::size_t earliest(std::span<const Instant> instants, std::optional<std::size_t> unobservable) = 0;

  /// One of `count` alternatives that no duration decides, such as the kernel's order. 0 is the usual one.
  virtual std::size_t choose(std::size_t count) = 0;

  /// Whether a task of V8's has that effect now. They are rare: a run has one at most, and a seed draws none.
  bool has_engine_task(EngineTask effect) {
    if (engine_task_ != EngineTask::None || !has_rare_event()) return false;
    engine_task_ = effect;
    return true;
  }
  [[nodiscard]] EngineTask engine_task() const { return engine_task_; }

  /// True where the steps of I/O on this resource are known to race with nothing, so they need no moments.
  [[nodiscard]] virtual bool is_private(std::uint64_t resource) const = 0;

  /// Says that they do race after all. The search starts again with that knowledge.
  virtual void expose(std::uint64_t resource) = 0;

  /// Whether `is_private` can ever be true, and so whether looking for races is worth the time.
  [[nodiscard]] bool tracks_races() const { return tracks_races_; }

 protected:
  Timing(const Costs& costs, bool tracks_races) : costs_(costs), tracks_races_(tracks_races) {}
  Timing(const Timing&) = default;
  Timing(Timing&&) = default;
  Timing& operator=(const Timing&) = default;
  Timing& operator=(Timing&&) = default;

  virtual bool decide_not_after(Instant first, Instant second) = 0;
  virtual bool has_rare_event() = 0;
  /// `read_loop_clock` and `poll`, on a clock that is not steady.
  virtual Instant take_loop_reading() = 0;
  virtual Instant take_poll(const std::optional<Wake>& wake) = 0;

  // The arithmetic of a concrete clock, whose times are never negative.
  [[nodiscard]] Nanos allowed_work() const { return std::min(undeclared_, allowance_); }
  static Nanos fraction_of(Instant time) {
    return static_cast<Nanos>(static_cast<std::uint64_t>(time.offset) % kMillisecond);
  }
  static Instant truncated(Instant time) { return {time.offset - fraction_of(time)}; }
  Instant pass_work() {
    delay_ += undeclared_;
    return {now_.offset += std::exchange(undeclared_, 0)};
  }
  void sleep_until(const Wake& wake) {
    if (wake.at.offset <= now_.offset) [[unlikely]]
      return;
    // A schedule without costs is the search's, in which a wait may end on the dot.
    const bool keeps_fraction = wake.is_timeout && costs_[Cost::Oversleep] > 0;
    now_.offset = wake.at.offset + (keeps_fraction ? fraction_of(now_) : 0);
    work(Cost::Oversleep);
  }

  /// The program counts on its clock showing all the time that it has declared since it last looked.
  [[nodiscard]] Nanos least_reading(ClockKind kind) const {
    return reading_less_declared_[static_cast<std::size_t>(kind)] + declared_;
  }
  Nanos give_reading(ClockKind kind, Nanos value) {
    reading_less_declared_[static_cast<std::size_t>(kind)] = value - declared_ + 1;
    return value;
  }

  Instant now_;
  Nanos start_ = 0;
  Nanos declared_ = 0;    ///< All declared time so far.
  Nanos undeclared_ = 0;  ///< Typical work since the last observation; `now_` does not include it yet.
  Nanos allowance_ = std::numeric_limits<Nanos>::max() / 2;  ///< The most of `undeclared_` that passes.
  Nanos delay_ = 0;  ///< On a concrete clock, all the time so far that the input does not declare.
  Costs costs_;
  bool is_steady_ = false;

 private:
  std::array<Nanos, 2> reading_less_declared_{};
  bool tracks_races_;
  EngineTask engine_task_ = EngineTask::None;
};

}  // namespace loopsim
