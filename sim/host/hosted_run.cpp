#include "host/hosted_run.hpp"

#include <array>
#include <optional>
#include <string>
#include <utility>

#include "base/error.hpp"
#include "host/net_wire.hpp"
#include "host/wire.hpp"
#include "loop/system.hpp"

namespace loopsim {
namespace {

/// A run keeps all its steps, to execute them again.
constexpr std::uint64_t kMostWeightMiB = 512;

[[noreturn]] void refuse(std::uint64_t limit, const char* what) {
  throw LimitReached("the limit of " + std::to_string(limit) + " " + what);
}

}  // namespace

template <class Write>
void HostedRun::give(Input input, std::uint64_t key, const Write& write) {
  if (step_ && played_ != step_->requests.size()) refuse_message("it has a drain that was not due");
  key = key * 16 + static_cast<std::uint64_t>(input);
  if (std::shared_ptr<Step> known = host_->history.find(identity_after(step_.get(), key))) {
    step_ = std::move(known);
  } else {
    WireWriter writer(input);
    write(writer);
    execute(step_after(step_, key, writer.finish()));
  }
  played_ = 0;
  weight_ += step_->weight;
  if (weight_ > kMostWeightMiB << 20U) refuse(kMostWeightMiB, "MiB of calls and their data in one run");
}

void HostedRun::give(Input input) {
  give(input, 0, [](WireWriter& /*writer*/) {});
}

void HostedRun::give(Input input, std::int64_t value) {
  give(input, static_cast<std::uint64_t>(value), [value](WireWriter& writer) { writer.integer(value); });
}

void HostedRun::execute(std::shared_ptr<Step> step) {
  host_->session.execute(*step, purpose_);
  // A trace is many times the size of a history, and only its first step, which loads the modules, is asked for twice.
  if (purpose_ != Subject::Purpose::Trace || !step_) {
    host_->history.remember(step);
  } else if (step_->parent) {
    step_->requests = std::vector<Request>();
  }
  step_ = std::move(step);
}

/// Other schedules check the steps that they share. This catches a program that has only one.
void HostedRun::verify_once() {
  if (purpose_ != Subject::Purpose::Explore) return;
  if (!std::exchange(host_->is_verified, true)) host_->session.verify(*step_);
}

/// Ends the loops that no count of callbacks would, such as one that starts a timer and clears it.
void HostedRun::count_call(std::uint64_t calls_before_callback) {
  const std::uint64_t most = host_->session.options().most_calls;
  if (++calls_ - calls_before_callback > most) refuse(most, "calls in one callback");
  if (calls_ > 4 * most) refuse(4 * most, "calls in one run");
}

/// Makes one request. An answer moves the run on, after which the request may be gone.
struct Player {
  HostedRun& run;
  System& system;
  std::optional<Completion> completion{};

  void operator()(const request::StartTimer& it) { system.start_timer(it.id, it.delay_ms, it.repeats, it.referenced); }
  void operator()(const request::ClearTimer& it) { system.clear_timer(it.id); }
  void operator()(const request::ReferenceTimer& it) { system.reference_timer(it.id, it.referenced); }
  void operator()(const request::QueueImmediate& it) { system.queue_immediate(it.id); }
  void operator()(const request::ClearImmediate& it) { system.clear_immediate(it.id); }
  void operator()(const request::ReferenceImmediate& it) { system.reference_immediate(it.id, it.referenced); }
  void operator()(const request::Submit& it) { system.submit(*it.job); }
  void operator()(const request::SetPoolSize& it) { system.set_pool_size(it.size); }
  void operator()(const request::TellNet& it) { system.call_net(*it.call); }
  void operator()(const request::Print& it) { system.print(it.text); }
  void operator()(const request::WriteStderr& it) { system.write_stderr(it.text); }
  void operator()(const request::Work& it) { system.work(it.cost); }
  void operator()(const request::Busy& it) { system.busy(it.duration); }
  void operator()(const request::NoteRandom& /*it*/) { system.note_random(); }
  void operator()(const request::Count& it) { system.count_callbacks(it.callbacks); }
  void operator()(const request::Threw& it) { system.note_exception(*it.failure, it.handled); }
  void operator()(const request::Handled& /*it*/) { system.exception_handled(); }

  void operator()(const request::Locate& it) { system.tracer().locate(*it.origin); }
  void operator()(const request::Queue& it) { system.tracer().queue(it.task); }
  void operator()(const request::Begin& it) { system.tracer().begin(it.task, it.detail); }
  void operator()(const request::End& /*it*/) { system.tracer().end(); }

  void operator()(const request::ReadClock& it) {
    Nanos reading = system.read_clock(it.kind);
    if (it.kind == ClockKind::Wall) reading -= run.wall_fraction_ = reading - floor_to_ms(reading);
    run.give(Input::Answer, reading);
  }
  void operator()(const request::ReadFraction& /*it*/) { run.give(Input::Answer, run.wall_fraction_); }
  void operator()(const request::CallFile& it) {
    const FileResult result = system.call_file(it.file->call, it.file->latency);
    run.give(Input::Answer, result.hash(), [&result](WireWriter& writer) { write_file_result(writer, result); });
  }
  void operator()(const request::CallNet& it) {
    const NetResult result = system.call_net(*it.call);
    run.give(Input::Answer, hash_of(result.error, result.value),
             [&result](WireWriter& writer) { write_net_result(writer, result); });
  }
  void operator()(const request::Pause& /*it*/) { run.give(Input::Answer); }

  void operator()(const request::Done& it) {
    completion = it.completion;
    run.is_exit_next_ = it.is_last;
  }
  void operator()(const request::Exit& it) {
    run.verify_once();
    system.exit(it.code, it.failure ? std::optional(*it.failure) : std::nullopt);
    completion = Completion::Exited;
  }
  void operator()(const request::Refuse& it) { throw InputError(it.message); }
  void operator()(const request::Hang& it) { refuse(it.seconds, "s of processor time in one callback"); }
};

Completion HostedRun::play(System& system) {
  Player player{*this, system};
  const std::uint64_t calls_before = calls_;
  while (!player.completion) {
    if (played_ == step_->requests.size()) refuse_message("it has no exit");
    const Request& request = step_->requests[played_++];
    if (is_call(request)) count_call(calls_before);
    std::visit(player, request);
  }
  return *player.completion;
}

Completion HostedRun::run_main(System& system) {
  const Profile& profile = system.profile();
  const std::array flags{purpose_ == Subject::Purpose::Trace,
                         profile.drains_between_callbacks,
                         profile.module_runs_in_poll,
                         profile.unhandled_rejection_is_fatal,
                         profile.unsettled_await_code_is_visible,
                         profile.module_body_is_synchronous};
  std::uint64_t key = 0;
  for (const bool flag : flags) key = 2 * key + (flag ? 1 : 0);
  give(Input::Start, key, [&](WireWriter& writer) {
    for (const bool flag : flags) writer.integer(flag ? 1 : 0);
  });
  return play(system);
}

Completion HostedRun::run_timer(HandleId id, System& system) {
  give(Input::Timer, id);
  return play(system);
}

Completion HostedRun::run_immediate(HandleId id, System& system) {
  give(Input::Immediate, id);
  return play(system);
}

Completion HostedRun::run_job(HandleId id, const FileResult& result, System& system) {
  give(Input::Job, hash_of(id, result.hash()), [&](WireWriter& writer) {
    write_file_result(writer, result);
    writer.integer(id);
  });
  return play(system);
}

Completion HostedRun::run_net(const NetEvent& event, System& system) {
  give(Input::Net, hash_of(event.kind, event.handle, event.error, event.value, event.data),
       [&event](WireWriter& writer) { write_net_event(writer, event); });
  return play(system);
}

Completion HostedRun::drain(System& system) {
  if (is_exit_next_) return Completion::Returned;
  if (played_ == step_->requests.size()) give(Input::Drain);
  return play(system);
}

Completion HostedRun::run_before_exit(System& system) {
  if (is_exit_next_) return Completion::Returned;
  give(Input::BeforeExit);
  return play(system);
}

void HostedRun::run_exit(System& system) {
  if (!is_exit_next_) give(Input::Exit);
  play(system);
}

std::uint64_t HostedRun::history() const { return step_ ? step_->identity : 0; }

void HostedRun::fingerprint(Fingerprint& print) const { print.add_all(step_ ? step_->identity : 0, played_); }

}  // namespace loopsim
