#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/network.hpp"
#include "io/pool.hpp"
#include "loop/ending.hpp"
#include "loop/immediates.hpp"
#include "loop/settings.hpp"
#include "loop/timers.hpp"
#include "loop/tracer.hpp"

namespace loopsim {

/// What a program can ask of Node, and the queues that those requests fill. Any call may throw LimitReached, and
/// under the search other exceptions that abandon the run: a program must let them pass.
class System {
 public:
  System(const Settings& settings, Disk disk, Timing& timing, Observer* observer);

  [[nodiscard]] const Profile& profile() const { return settings_->profile; }

  /// `delay_ms` is the number that setTimeout was given; it is coerced here. On a timer that is waiting, running
  /// or has fired, this is refresh().
  void start_timer(HandleId id, double delay_ms, bool repeats, bool referenced);
  /// This and the other calls on a handle do nothing once it is done with.
  void clear_timer(HandleId id);
  void reference_timer(HandleId id, bool referenced);

  void queue_immediate(HandleId id);
  void clear_immediate(HandleId id);
  void reference_immediate(HandleId id, bool referenced);

  void submit(Job job);
  /// The program has changed UV_THREADPOOL_SIZE. This has no effect after the pool's first use.
  void set_pool_size(unsigned size) { pool_.set_size(size); }
  /// Blocks the main thread for `latency`, by default the disk's.
  FileResult call_file(std::shared_ptr<const FileCall> call, std::optional<Latency> latency = {});
  NetResult call_net(const NetCall& call);

  void print(std::string_view text);
  /// Standard error is reported, but is no part of an outcome.
  void write_stderr(std::string_view text);
  void busy(Nanos duration);
  /// Undeclared work, such as a program's cold console.log.
  void work(Cost cost) { timing_->work(cost); }
  Nanos read_clock(ClockKind kind);
  void note_random() { ending_.read_random = true; }

  /// An uncaughtException handler is about to take this. Node then queues an empty immediate, once it has run:
  /// call `exception_handled`.
  void note_exception(const Failure& failure, bool handled);
  void exception_handled();
  /// `code` is truncated to a byte, as the operating system does.
  void exit(int code, std::optional<Failure> failure = {});

  /// Counts ticks and microtasks against the limit on callbacks.
  void count_callbacks(std::uint64_t count = 1) {
    callbacks_ += count;
    if (callbacks_ > settings_->limits.callbacks) refuse_callbacks();
  }

  /// For the places, ticks, microtasks and handlers that only the program knows. Free when nobody listens.
  [[nodiscard]] Tracer tracer() const { return {observer_, timing_}; }

 private:
  friend class Loop;

  [[noreturn]] void refuse_callbacks() const;
  void check_pending() const;
  [[noreturn]] void refuse_time() const;
  void check_time(const Timing& timing) const {
    if (timing.since_start(timing.now()) > settings_->limits.virtual_time) refuse_time();
  }
  void trace_timer_start(HandleId id) const {
    if (observer_ != nullptr) tracer().queue({TaskKind::Timer, id}, timing_->since_start(timers_.due(id)));
  }
  void fingerprint(Fingerprint& print) const;

  const Settings* settings_;
  Timing* timing_;
  Observer* observer_;
  std::string* transcript_ = nullptr;
  std::string* stderr_transcript_ = nullptr;

  Timers timers_;
  Immediates immediates_;
  Pool pool_;
  Network network_;

  StreamHash output_;
  std::uint64_t output_bytes_ = 0;
  std::uint64_t callbacks_ = 0;
  bool has_started_timer_ = false;
  Ending ending_;
};

}  // namespace loopsim
