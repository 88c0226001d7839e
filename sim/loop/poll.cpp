// The poll phase: wait, collect what has finished by then, and serve a snapshot of what is ready.

#include <utility>

#include "base/error.hpp"
#include "loop/loop.hpp"

namespace loopsim {
namespace {

/// libuv polls at most this many times in one phase.
constexpr int kMaxBatchesPerPoll = 48;

}  // namespace

void Loop::begin_poll(Clock clock) {
  if (tracer(clock)) {
    announce(Phase::Idle);
    announce(Phase::Prepare);
  }
  enter(Stage::Wait, Phase::Poll, clock);
}

std::optional<PollReason> Loop::reason_not_to_wait() const {
  const Network& network = system_.network_;
  if (system_.immediates_.keep_loop_alive()) return PollReason::ImmediateWaiting;
  if (network.in_use()) {
    if (network.has_pending()) return PollReason::PendingWaiting;
    if (network.has_closing()) return PollReason::HandleClosing;
    if (network.is_ready() || network.has_messages()) return PollReason::Network;
  }
  if (!has_active_work()) return PollReason::NothingAlive;
  if (system_.pool_.has_finished() || position_.module_is_loading) return PollReason::Pool;
  if (position_.startup_wake) return PollReason::StartupWake;
  return {};
}

void Loop::wait(Clock clock) {
  const bool has_only_timers = !has_io() && system_.immediates_.waiting_count() == 0 && !position_.module_is_loading &&
                               !position_.startup_wake && system_.timers_.keep_loop_alive();
  if (has_only_timers) [[likely]] {
    wake_up(PollReason::Timer, Wake{system_.timers_.wake(), true}, clock);
  } else {
    wait_for_anything();
  }
}

[[gnu::noinline]] void Loop::wait_for_anything() {
  if (position_.needs_drain) system_.pool_.expose_chains(timing());
  if (const std::optional<PollReason> reason = reason_not_to_wait()) {
    wake_up(*reason, std::nullopt, timing());
  } else if (system_.immediates_.waiting_count() > 0 && timing().has_engine_task(EngineTask::WakesPoll)) {
    wake_up(PollReason::EngineTask, std::nullopt, timing());
  } else {
    wait_for_earliest();
  }
}

void Loop::wait_for_earliest() {
  Pool& pool = system_.pool_;
  const Timers& timers = system_.timers_;
  // An unreferenced immediate runs whenever poll wakes, and so shows every trip.
  if (system_.immediates_.waiting_count() > 0) pool.expose_chains(timing());

  thread_local std::vector<Instant> sources;
  sources.clear();
  const std::optional<std::size_t> unobservable = pool.add_moments(sources);
  const std::size_t pool_end = sources.size();
  // An unobservable moment has passed already, so poll returns at once whatever else is on its way.
  if (!unobservable) system_.network_.add_arrivals(sources);
  const std::size_t network_end = sources.size();
  if (timers.is_armed() && !unobservable) sources.push_back(timers.wake());
  if (sources.empty()) throw LimitReached("a wait that nothing can end: a server, socket or port is still open");

  const std::size_t first = timing().earliest(sources, unobservable);
  const Wake wake{sources[first], first >= network_end};
  if (first >= pool_end) {
    wake_up(wake.is_timeout ? PollReason::Timer : PollReason::Network, wake, timing());
    return;
  }
  pool.pass_moment(first, timing());
  if (pool.has_finished()) wake_up(PollReason::Pool, wake, timing());
}

void Loop::wake_up(PollReason reason, const std::optional<Wake>& wake, Clock clock) {
  const Nanos from = clock->elapsed();
  position_.startup_wake = false;
  const Instant woken = clock.poll(wake);
  if (tracer(clock)) {
    const bool blocked = wake && clock->since_start(wake->at) > from;
    system_.observer_->polled(reason, from, blocked ? clock->elapsed() : from);
  }
  system_.check_time(*clock);
  system_.timers_.note_poll(clock);
  if (has_io() || position_.module_is_loading || position_.needs_drain) [[unlikely]] {
    position_.poll_time = woken;
    stage_ = Stage::Collect;
  } else {
    position_.startup_task = false;
    begin_check(clock);
  }
}

void Loop::collect() {
  Pool& pool = system_.pool_;
  if (pool.pass_moment_by(position_.poll_time, timing())) return;
  Network& network = system_.network_;
  const bool has_messages = network.in_use() && network.has_messages();
  position_.pool_woke = pool.has_finished() || has_messages;
  if (network.in_use()) {
    const bool is_repeat = position_.full_batch_count > 0;
    const PoolNews news{!pool.finished_ids().empty(), pool.has_chains(), iteration_ == 1 && !is_repeat, is_repeat};
    network.take_snapshot(position_.poll_time, timing(), news);
    if (network.is_wake_up_deferred()) position_.pool_woke = false;
  }
  stage_ = Stage::Dispatch;
  if (std::exchange(position_.module_is_loading, false)) {
    timing().renew_allowance();
    begin_callback({TaskKind::Main}, timing());
    end_native_callback(program_->run_main(system_));
    timing().renew_allowance();
  }
}

/// The kernel orders the ready descriptors. The pool, the engine and all ports share one.
void Loop::dispatch() {
  Network& network = system_.network_;
  if (position_.pool_woke && (!network.in_use() || network.wake_up_is_next(position_.needs_drain, timing()))) {
    position_.pool_woke = false;
    if (position_.served_socket && system_.pool_.outstanding() > 0) {
      position_.poll_time = timing().observe();
      stage_ = Stage::CollectMore;
    } else {
      begin_completions();
    }
    return;
  }
  // The start-up wake-up was ready before any socket.
  if ((position_.startup_task || !position_.pool_woke) && serve_engine_tasks()) return;
  if (network.in_use() && network.has_ready_socket()) {
    position_.served_socket = true;
    network.serve_socket();
    stage_ = Stage::Socket;
  } else if (network.in_use() && network.has_served_full_batch() && ++position_.full_batch_count < kMaxBatchesPerPoll) {
    position_.served_engine = position_.served_socket = false;
    wake_up(PollReason::Network, std::nullopt, timing());
  } else {
    position_.full_batch_count = 0;
    end_poll();
  }
}

/// Node's start-up leaves a task for the first poll, and V8 may post one at any time. True if one ended in a drain that
/// a throw had put off.
bool Loop::serve_engine_tasks() {
  const bool is_certain = std::exchange(position_.startup_task, false);
  const bool shows = position_.needs_drain && !position_.served_engine &&
                     (is_certain || timing().has_engine_task(EngineTask::ResumesDrain));
  if (shows) drain();
  return shows;
}

/// Jobs that finished while sockets were served share the wake-up, which is only read now.
void Loop::collect_more() {
  if (!system_.pool_.pass_moment_by(position_.poll_time, timing())) begin_completions();
}

void Loop::begin_completions() {
  if (system_.observer_ != nullptr) {
    for (const HandleId id : system_.pool_.finished_ids()) {
      system_.observer_->became_ready({TaskKind::Job, id}, timing().elapsed());
    }
  }
  system_.pool_.take_finished();
  if (system_.network_.in_use()) system_.network_.begin_messages();
  stage_ = Stage::Completions;
}

void Loop::run_completions() {
  const bool has_only_jobs = !system_.timers_.is_armed() && system_.immediates_.waiting_count() == 0 &&
                             !system_.network_.in_use() && !position_.needs_drain && !shows_startup_task();
  system_.pool_.extend_batch(has_only_jobs, timing());
  const std::optional<Pool::Completed> job = system_.pool_.deliver(position_.needs_drain, timing());
  if (job && job->is_inner_trip) {
    drain();
  } else if (job) {
    begin_callback({TaskKind::Job, job->id}, timing(), job->name);
    end_native_callback(program_->run_job(job->id, job->result, system_));
  } else if (!serve_engine_tasks()) {
    position_.served_engine = true;
    if (system_.network_.in_use()) {
      stage_ = Stage::Messages;
    } else {
      end_poll();
    }
  }
}

void Loop::run_messages() {
  if (!run_net_event(system_.network_.next_message(timing()))) {
    stage_ = Stage::Dispatch;
  } else if (position_.needs_drain) {
    system_.network_.interrupt_port();
  }
}

void Loop::run_socket() {
  if (!run_net_event(system_.network_.next_served(timing()))) stage_ = Stage::Dispatch;
}

}  // namespace loopsim
