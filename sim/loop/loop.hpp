#pragma once

#include <string>
#include <vector>

#include "loop/program.hpp"
#include "loop/system.hpp"

namespace loopsim {

/// One run of Node's event loop. It advances in small steps, between which the search can copy it.
class Loop {
 public:
  /// The subject, the settings, the timing and the observer must outlive the loop.
  Loop(Subject& subject, Subject::Purpose purpose, const Settings& settings, Timing& timing,
       Observer* observer = nullptr);
  /// The same state, on a copy of its timing.
  Loop(const Loop& other, Timing& timing) : Loop(other) { system_.timing_ = &timing; }
  /// The same, in the memory and on the timing that this one has.
  void become(const Loop& other);

  /// Appends the output to `text` from now on. Otherwise only its hash is kept.
  void transcribe_to(std::string& text) { system_.transcript_ = &text; }
  void transcribe_stderr_to(std::string& text) { system_.stderr_transcript_ = &text; }

  /// Runs one callback, or passes one moment in the pool, or moves to the next phase.
  void step();
  /// Steps until the run is over, or has had that many callbacks.
  void run(std::uint64_t most_callbacks = UINT64_MAX);

  [[nodiscard]] bool is_over() const { return stage_ == Stage::Over; }
  [[nodiscard]] const Ending& ending() const { return system_.ending_; }
  [[nodiscard]] std::uint64_t iteration() const { return iteration_; }
  /// How many callbacks the loop has run, and a hash of which they were. Ticks and microtasks do not count.
  [[nodiscard]] std::uint64_t callbacks() const { return callbacks_; }
  [[nodiscard]] std::uint64_t order() const { return scramble(order_); }
  [[nodiscard]] Execution execution() const { return {program_->history(), callbacks_ + kWeightOfIo * io_callbacks_}; }
  /// About what a copy takes.
  [[nodiscard]] std::size_t bytes() const;
  /// How many iterations in a row have run nothing but immediates, and printed nothing.
  [[nodiscard]] std::uint64_t quiet_iterations() const {
    return system_.output_bytes_ == quiet_output_bytes_ ? iteration_ - quiet_since_ : 0;
  }

  void fingerprint(Fingerprint& print) const;

 private:
  /// Node's library does about this many times more for a job or a socket than for a timer.
  static constexpr std::uint64_t kWeightOfIo = 8;

  enum class Stage : std::uint8_t {
    Main,
    Timers,
    Pending,
    Wait,
    Collect,
    Dispatch,
    CollectMore,
    Completions,
    Messages,
    Socket,
    PendingAfterPoll,
    Check,
    Close,
    Exit,
    Over,
  };

  Loop(const Loop&) = default;
  Loop& operator=(const Loop&) = default;

  // loop.cpp: the order of the phases.
  template <class Steps>
  void cut_at_limits(const Steps& steps);
  void run_plainly(std::uint64_t most_callbacks);
  void advance();
  void run_main();
  void enter_loop();
  void begin_iteration(Clock clock);
  void end_iteration(Clock clock);
  void begin_timers(Clock clock);
  void run_timers(Clock clock);
  void begin_pending(Clock clock);
  void run_pending();
  void end_poll();
  void run_pending_after_poll();
  void begin_check(Clock clock);
  void run_check();
  void begin_close(Clock clock);
  void run_close();
  void end_close(Clock clock);
  void run_exit();

  // poll.cpp
  void begin_poll(Clock clock);
  [[nodiscard]] std::optional<PollReason> reason_not_to_wait() const;
  void wait(Clock clock);
  void wait_for_anything();
  void wait_for_earliest();
  void wake_up(PollReason reason, const std::optional<Wake>& wake, Clock clock);
  void collect();
  void dispatch();
  bool serve_engine_tasks();
  void collect_more();
  void begin_completions();
  void run_completions();
  void run_messages();
  void run_socket();

  void enter(Stage stage, Phase phase, Clock clock) {
    stage_ = stage;
    if (tracer(clock)) announce(phase);
  }
  void announce(Phase phase) const { system_.observer_->phase_began(iteration_, phase, timing().elapsed()); }
  [[nodiscard]] Tracer tracer(Clock clock) const { return {clock.is_plain() ? nullptr : system_.observer_, &*clock}; }
  [[nodiscard]] Timing& timing() const { return *system_.timing_; }
  [[nodiscard]] const Profile& profile() const { return system_.profile(); }
  [[nodiscard]] bool has_io() const { return system_.pool_.outstanding() > 0 || system_.network_.in_use(); }
  [[nodiscard]] bool shows_startup_task() const;
  [[nodiscard]] bool has_active_work() const;
  [[nodiscard]] bool is_alive() const;

  void begin_callback(Task task, Clock clock, std::string_view detail = {});
  Completion end_callback(Completion completion, Clock clock);
  /// Ends a callback that native code made, which a drain follows unless it threw.
  void end_native_callback(Completion completion);
  /// False if there is no event.
  bool run_net_event(const std::optional<NetEvent>& event);
  Completion drain();
  void end_abruptly(Completion completion);
  void end_run();
  void cut(std::string limit);

  System system_;
  ProgramValue program_;

  struct Position {
    Instant poll_time;
    std::uint8_t pending_passes = 0;
    std::uint8_t full_batch_count = 0;  ///< In this poll phase.
    bool module_is_loading = false;
    bool startup_wake = false;   ///< Until the first poll wakes.
    bool startup_task = false;   ///< Until it has served that wake-up.
    bool pool_woke = false;      ///< This poll has yet to serve the pool's wake-up.
    bool served_engine = false;  ///< This poll is past the place of V8's and Node's own tasks.
    bool served_socket = false;
    bool is_entry_pass = false;
    bool needs_drain =
        false;  ///< Between callbacks, a throw has put it off. Then even a chain's inner trip ends in one.
  };

  std::uint64_t iteration_ = 0;
  Stage stage_ = Stage::Main;
  Position position_;
  bool is_module_;
  bool was_draining_ = false;  ///< When a limit was reached.
  std::uint64_t callbacks_ = 0;
  std::uint64_t io_callbacks_ = 0;
  std::uint64_t quiet_since_ = 0;
  std::uint64_t quiet_output_bytes_ = 0;
  std::uint64_t order_ = 0;
  Task last_task_;
};

}  // namespace loopsim
