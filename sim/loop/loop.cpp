#include "loop/loop.hpp"

#include <utility>

#include "base/error.hpp"

namespace loopsim {
namespace {

constexpr int kMostPendingPasses = 8;
constexpr std::size_t kMostTasksNamed = 8;

/// Stands among the resources for the task that start-up leaves. Only a drain that a throw has put off can show it.
constexpr std::uint64_t kStartupTask = UINT64_MAX - 1;

// Not sizeof, so that a limit on memory stops at the same place with any compiler.
constexpr std::size_t kBytesOfEmptyLoop = 3000;
constexpr std::size_t kBytesOfJob = 1000;
constexpr std::size_t kBytesOfTimer = 120;
constexpr std::size_t kBytesOfImmediate = 16;
constexpr std::size_t kBytesOfNetwork = 5000;

}  // namespace

Loop::Loop(Subject& subject, Subject::Purpose purpose, const Settings& settings, Timing& timing, Observer* observer)
    : system_(settings, subject.disk(), timing, observer),
      program_(subject.start(purpose)),
      is_module_(subject.is_module()) {
  position_.module_is_loading = is_module_ && settings.profile.module_runs_in_poll;
  if (position_.module_is_loading) system_.pool_.fix_size();
  position_.startup_wake = position_.startup_task = settings.profile.first_poll_is_woken;
}

void Loop::become(const Loop& other) {
  Timing* const own = system_.timing_;
  *this = other;
  system_.timing_ = own;
}

template <class Steps>
void Loop::cut_at_limits(const Steps& steps) {
  try {
    steps();
  } catch (const LimitReached& limit) {
    cut(limit.what());
  }
}

void Loop::step() {
  cut_at_limits([this] { advance(); });
}

void Loop::run(std::uint64_t most_callbacks) {
  const bool is_plain = timing().is_steady() && system_.observer_ == nullptr;
  cut_at_limits([&] {
    while (callbacks_ < most_callbacks && !is_over()) {
      if (is_plain && (stage_ == Stage::Wait || stage_ == Stage::Timers)) {
        run_plainly(most_callbacks);
      } else {
        advance();
      }
    }
  });
}

/// The two stages in which a long run spends its time, compiled into one function. Its stores are what it costs, so
/// what it calls stores only what changes.
[[gnu::flatten, gnu::noinline]] void Loop::run_plainly(std::uint64_t most_callbacks) {
  const Clock clock = Clock::plain(timing());
  do {
    if (stage_ == Stage::Wait) wait(clock);
    if (stage_ != Stage::Timers) [[unlikely]]
      return;
    run_timers(clock);
  } while (callbacks_ < most_callbacks);
}

void Loop::advance() {
  // clang-format off
  switch (stage_) {
    case Stage::Main:             run_main(); break;
    case Stage::Timers:           run_timers(timing()); break;
    case Stage::Pending:          run_pending(); break;
    case Stage::Wait:             wait(timing()); break;
    case Stage::Collect:          collect(); break;
    case Stage::Dispatch:         dispatch(); break;
    case Stage::CollectMore:      collect_more(); break;
    case Stage::Completions:      run_completions(); break;
    case Stage::Messages:         run_messages(); break;
    case Stage::Socket:           run_socket(); break;
    case Stage::PendingAfterPoll: run_pending_after_poll(); break;
    case Stage::Check:            run_check(); break;
    case Stage::Close:            run_close(); break;
    case Stage::Exit:             run_exit(); break;
    case Stage::Over:             break;
  }
  // clang-format on
}

void Loop::run_main() {
  enter(Stage::Main, Phase::Main, timing());
  if (!position_.module_is_loading) {
    begin_callback({TaskKind::Main}, timing());
    const Completion completion = end_callback(program_->run_main(system_), timing());
    // What a module throws has come out of its drain.
    if (completion == Completion::Returned || (profile().drains_between_callbacks && !is_module_)) drain();
    if (is_over()) return;
  }
  timing().renew_allowance();
  timing().work(Cost::Startup);
  enter_loop();
}

void Loop::enter_loop() {
  if (!is_alive()) {
    stage_ = Stage::Exit;
  } else if (profile().timers_after_poll) {
    position_.is_entry_pass = true;
    begin_timers(timing());
  } else {
    begin_iteration(timing());
  }
}

void Loop::begin_iteration(Clock clock) {
  ++iteration_;
  clock->work(Cost::Iteration);
  if (profile().timers_after_poll) [[likely]] {
    begin_pending(clock);
  } else {
    begin_timers(clock);
  }
}

void Loop::end_iteration(Clock clock) {
  if (position_.is_entry_pass) [[unlikely]] {
    // The pass before the first iteration is not followed by a test for life.
    position_.is_entry_pass = false;
  } else if (!is_alive()) [[unlikely]] {
    stage_ = Stage::Exit;
    return;
  }
  begin_iteration(clock);
}

void Loop::begin_timers(Clock clock) {
  enter(Stage::Timers, Phase::Timers, clock);
  system_.timers_.begin_pass(clock);
}

void Loop::run_timers(Clock clock) {
  Timers& timers = system_.timers_;
  Move move = timers.next(clock);
  for (; move.kind == Move::Kind::Drain; move = timers.next(clock)) {
    if (drain() == Completion::Returned) [[likely]]
      continue;
    if (is_over()) return;
    timers.restart(*clock);
  }
  if (move.kind == Move::Kind::Run) {
    begin_callback({TaskKind::Timer, move.id}, clock);
    const Completion completion = end_callback(program_->run_timer(move.id, system_), clock);
    if (completion == Completion::Exited) [[unlikely]]
      return;
    if (timers.finish(completion == Completion::Threw, clock) && tracer(clock)) system_.trace_timer_start(move.id);
    if (completion == Completion::Threw) [[unlikely]]
      timers.restart(*clock);
  } else if (profile().timers_after_poll) [[likely]] {
    end_iteration(clock);
  } else {
    begin_pending(clock);
  }
}

void Loop::begin_pending(Clock clock) {
  enter(Stage::Pending, Phase::Pending, clock);
  if (system_.network_.in_use()) [[unlikely]] {
    system_.network_.begin_pending();
  } else {
    begin_poll(clock);
  }
}

void Loop::run_pending() {
  if (!run_net_event(system_.network_.next_pending(timing()))) begin_poll(timing());
}

void Loop::end_poll() {
  position_.served_engine = position_.served_socket = false;
  if (system_.network_.in_use() && system_.network_.has_pending() && profile().pending_after_poll &&
      position_.pending_passes++ < kMostPendingPasses) {
    enter(Stage::PendingAfterPoll, Phase::Pending, timing());
    system_.network_.begin_pending();
  } else {
    position_.pending_passes = 0;
    begin_check(timing());
  }
}

void Loop::run_pending_after_poll() {
  if (!run_net_event(system_.network_.next_pending(timing()))) end_poll();
}

void Loop::begin_check(Clock clock) {
  enter(Stage::Check, Phase::Check, clock);
  if (position_.needs_drain && profile().check_opens_with_drain && drain() == Completion::Exited) return;
  if (system_.immediates_.waiting_count() > 0) [[unlikely]] {
    system_.immediates_.begin_batch();
  } else {
    begin_close(clock);
  }
}

void Loop::run_check() {
  Immediates& immediates = system_.immediates_;
  const Move move = immediates.next();
  Completion completion = Completion::Returned;
  if (move.kind == Move::Kind::Done) {
    begin_close(timing());
  } else if (move.kind == Move::Kind::Drain) {
    completion = drain();
  } else if (move.id != kNoHandle) {
    begin_callback({TaskKind::Immediate, move.id}, timing());
    completion = end_callback(program_->run_immediate(move.id, system_), timing());
  }
  if (completion == Completion::Threw) immediates.restart();
}

void Loop::begin_close(Clock clock) {
  enter(Stage::Close, Phase::Close, clock);
  if (system_.network_.in_use()) [[unlikely]] {
    system_.network_.begin_closing();
  } else {
    end_close(clock);
  }
}

void Loop::run_close() {
  if (!run_net_event(system_.network_.next_closed(timing()))) end_close(timing());
}

void Loop::end_close(Clock clock) {
  if (profile().timers_after_poll) [[likely]] {
    begin_timers(clock);
  } else {
    end_iteration(clock);
  }
}

void Loop::run_exit() {
  enter(Stage::Exit, Phase::Exit, timing());
  begin_callback({TaskKind::BeforeExit}, timing());
  end_native_callback(program_->run_before_exit(system_));
  if (is_over()) return;
  if (is_alive()) {
    enter_loop();
    return;
  }
  begin_callback({TaskKind::Exit}, timing());
  program_->run_exit(system_);
  end_callback(Completion::Exited, timing());
}

bool Loop::shows_startup_task() const { return position_.startup_task && !timing().is_private(kStartupTask); }

bool Loop::has_active_work() const {
  return system_.timers_.keep_loop_alive() || system_.immediates_.keep_loop_alive() ||
         system_.pool_.outstanding() > 0 || position_.module_is_loading ||
         (system_.network_.in_use() && system_.network_.is_active());
}

bool Loop::is_alive() const {
  const Network& network = system_.network_;
  return has_active_work() || (network.in_use() && (network.has_pending() || network.has_closing()));
}

void Loop::begin_callback(Task task, Clock clock, std::string_view detail) {
  system_.count_callbacks();
  last_task_ = task;
  ++callbacks_;
  io_callbacks_ += task.kind == TaskKind::Job || task.kind == TaskKind::Net ? 1 : 0;
  if (task.kind != TaskKind::Immediate || system_.output_bytes_ != quiet_output_bytes_) {
    quiet_since_ = iteration_;
    quiet_output_bytes_ = system_.output_bytes_;
  }
  order_ = (order_ + (std::uint64_t{task.id} << 8U) + static_cast<std::uint64_t>(task.kind) + 1) * 0x9e3779b97f4a7c15U;
  position_.needs_drain = true;
  if (task.kind != TaskKind::Main) clock->work(Cost::Callback);
  tracer(clock).begin(task, detail);
}

Completion Loop::end_callback(Completion completion, Clock clock) {
  tracer(clock).end();
  if (completion != Completion::Returned) [[unlikely]]
    end_abruptly(completion);
  return completion;
}

void Loop::end_native_callback(Completion completion) {
  if (end_callback(completion, timing()) == Completion::Returned) drain();
  if (position_.needs_drain) system_.pool_.expose_chains(timing());
}

bool Loop::run_net_event(const std::optional<NetEvent>& event) {
  if (!event) return false;
  const bool needed_drain = position_.needs_drain;
  begin_callback({TaskKind::Net, event->handle}, timing(), name_of(event->kind));
  const Completion completion = program_->run_net(*event, system_);
  if (event->kind == NetEventKind::Closed && event->value == kUnheard) {
    if (end_callback(completion, timing()) != Completion::Exited) position_.needs_drain = needed_drain;
  } else {
    end_native_callback(completion);
  }
  return true;
}

Completion Loop::drain() {
  if (!position_.needs_drain) [[unlikely]]
    return Completion::Returned;
  Completion completion{};
  try {
    completion = program_->drain(system_);
  } catch (const LimitReached&) {
    was_draining_ = true;
    throw;
  }
  position_.needs_drain = completion != Completion::Returned;
  if (completion != Completion::Returned) [[unlikely]]
    end_abruptly(completion);
  return completion;
}

[[gnu::noinline]] void Loop::end_abruptly(Completion completion) {
  if (completion == Completion::Exited) {
    end_run();
  } else if (timing().tracks_races()) {
    timing().expose(kStartupTask);
  }
}

void Loop::end_run() {
  stage_ = Stage::Over;
  position_.needs_drain = false;
  system_.ending_.execution = execution();
  system_.ending_.engine_task = timing().engine_task();
  system_.ending_.output_hash = system_.output_.value();
}

void Loop::cut(std::string limit) {
  Cut cut{std::move(limit), was_draining_, last_task_, {}};
  const auto name = [&cut](TaskKind kind, const std::vector<HandleId>& ids) {
    for (std::size_t index = 0; index < ids.size() && cut.keep_alive.size() < kMostTasksNamed; ++index) {
      cut.keep_alive.push_back({kind, ids[index]});
    }
  };
  name(TaskKind::Timer, system_.timers_.referenced_ids());
  name(TaskKind::Immediate, system_.immediates_.referenced_ids());
  name(TaskKind::Job, system_.pool_.outstanding_ids());
  if (system_.network_.in_use()) name(TaskKind::Net, system_.network_.active_ids());
  system_.ending_.cut = std::move(cut);
  end_run();
}

std::size_t Loop::bytes() const {
  return kBytesOfEmptyLoop + system_.pool_.slot_count() * kBytesOfJob + system_.timers_.id_count() * kBytesOfTimer +
         system_.immediates_.id_count() * kBytesOfImmediate + (system_.network_.in_use() ? kBytesOfNetwork : 0) +
         program_->bytes();
}

void Loop::fingerprint(Fingerprint& print) const {
  print.add_all(stage_, position_.pending_passes, position_.module_is_loading, position_.startup_wake,
                shows_startup_task(), position_.pool_woke, position_.served_engine, position_.served_socket,
                position_.is_entry_pass, position_.needs_drain, position_.full_batch_count);
  if (stage_ == Stage::Collect || stage_ == Stage::CollectMore) print.add_instant(position_.poll_time);
  // The first poll starts epoll's list.
  print.add(iteration_ <= 1 && system_.network_.in_use());
  system_.fingerprint(print);
  program_->fingerprint(print);
}

}  // namespace loopsim
