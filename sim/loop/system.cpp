#include "loop/system.hpp"

#include <string>
#include <utility>

#include "base/error.hpp"

namespace loopsim {
namespace {

/// What starting a round trip through the loop takes at the least. Were it nothing, a chain of immediates or of
/// jobs could keep the clock still for ever.
constexpr Nanos kLeastRoundTrip = kMicrosecond;

/// A job takes ten times the memory of a timer, so the limit on pending callbacks would come too late.
constexpr std::uint64_t kMostJobs = 250'000;

[[noreturn]] void refuse(std::uint64_t limit, std::string_view what) {
  throw LimitReached("the limit of " + std::to_string(limit) + " " + std::string(what));
}

}  // namespace

System::System(const Settings& settings, Disk disk, Timing& timing, Observer* observer)
    : settings_(&settings),
      timing_(&timing),
      observer_(observer),
      timers_(settings.profile),
      immediates_(settings.profile),
      pool_(settings.profile, settings.pool_size, settings.disk_latency, std::move(disk)),
      network_(settings.profile, settings.net_latency) {
  if (observer != nullptr) pool_.report_trips([observer](const Trip& trip) { observer->trip_finished(trip); });
}

void System::start_timer(HandleId id, double delay_ms, bool repeats, bool referenced) {
  timers_.start(id, delay_ms, repeats, referenced, *timing_);
  trace_timer_start(id);
  timing_->work(std::exchange(has_started_timer_, true) ? Cost::Timer : Cost::FirstTimer);
  check_pending();
}

void System::clear_timer(HandleId id) {
  if (timers_.clear(id, *timing_)) tracer().cancel({TaskKind::Timer, id});
}

void System::reference_timer(HandleId id, bool referenced) { timers_.reference(id, referenced, *timing_); }

void System::queue_immediate(HandleId id) {
  if (immediates_.next_batch_is_empty()) timing_->spend(kLeastRoundTrip);
  immediates_.queue(id);
  tracer().queue({TaskKind::Immediate, id});
  check_pending();
}

void System::clear_immediate(HandleId id) {
  if (immediates_.clear(id)) tracer().cancel({TaskKind::Immediate, id});
}

void System::reference_immediate(HandleId id, bool referenced) { immediates_.reference(id, referenced); }

void System::submit(Job job) {
  const HandleId id = job.id;
  timing_->spend(kLeastRoundTrip);
  tracer().queue({TaskKind::Job, id});
  if (network_.in_use() && pool_.outstanding() == 0) network_.expect_wake_up();
  pool_.submit(std::move(job), *timing_);
  timing_->work(Cost::Trip);
  if (pool_.outstanding() > kMostJobs) refuse(kMostJobs, "jobs waiting for the thread pool");
  check_pending();
}

FileResult System::call_file(std::shared_ptr<const FileCall> call, std::optional<Latency> latency) {
  const Nanos from = timing_->elapsed();
  const std::string_view name = observer_ != nullptr ? FileOperation(call, profile()).next_name() : "";
  FileResult result = pool_.call_now(std::move(call), latency, *timing_);
  if (observer_ != nullptr) observer_->blocked(name, from, timing_->elapsed());
  check_time(*timing_);
  return result;
}

NetResult System::call_net(const NetCall& call) {
  // These two lead to no callback, and their cost is part of the call that follows.
  if (call.op == NetOp::Bind || call.op == NetOp::HasPendingRead) return network_.call(call, *timing_);
  timing_->spend(kLeastRoundTrip);
  timing_->work(Cost::SystemCall);
  tracer().queue({TaskKind::Net, call.handle});
  return network_.call(call, *timing_);
}

void System::print(std::string_view text) {
  output_bytes_ += text.size();
  if (output_bytes_ > settings_->limits.output_bytes) {
    refuse(settings_->limits.output_bytes, "bytes of output");
  }
  output_.append(text);
  if (transcript_ != nullptr) transcript_->append(text);
  if (observer_ != nullptr) observer_->printed(text, timing_->elapsed());
}

void System::write_stderr(std::string_view text) {
  if (stderr_transcript_ != nullptr) stderr_transcript_->append(text);
  if (observer_ != nullptr) observer_->wrote_stderr(text, timing_->elapsed());
}

void System::busy(Nanos duration) {
  const Nanos from = timing_->elapsed();
  timing_->spend(duration);
  if (observer_ != nullptr) observer_->blocked("busy", from, from + duration);
  check_time(*timing_);
}

Nanos System::read_clock(ClockKind kind) {
  ending_.read_clock = true;
  pool_.close_batch(*timing_);
  return timing_->read_program_clock(kind);
}

void System::note_exception(const Failure& failure, bool handled) {
  if (observer_ != nullptr) observer_->threw(failure, handled, timing_->elapsed());
}

void System::exception_handled() { immediates_.queue(kNoHandle); }

void System::exit(int code, std::optional<Failure> failure) {
  ending_.exit_code = static_cast<std::uint8_t>(code);
  ending_.failure = std::move(failure);
}

[[gnu::noinline]] void System::refuse_callbacks() const { refuse(settings_->limits.callbacks, "callbacks"); }

void System::check_pending() const {
  if (timers_.live_count() + immediates_.waiting_count() + pool_.outstanding() > settings_->limits.pending) {
    refuse(settings_->limits.pending, "pending callbacks");
  }
}

[[gnu::noinline]] void System::refuse_time() const {
  const Nanos limit = settings_->limits.virtual_time;
  if (limit % kDay == 0) refuse(static_cast<std::uint64_t>(limit / kDay), "days of virtual time");
  refuse(static_cast<std::uint64_t>(limit / kMillisecond), "ms of virtual time");
}

void System::fingerprint(Fingerprint& print) const {
  print.add(output_.value());
  timers_.fingerprint(print);
  immediates_.fingerprint(print);
  pool_.fingerprint(print);
  network_.fingerprint(print);
}

}  // namespace loopsim
