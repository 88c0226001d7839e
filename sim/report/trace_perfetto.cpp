#include "report/trace_perfetto.hpp"

#include <algorithm>
#include <vector>

#include "report/names.hpp"
#include "report/trace_json.hpp"

namespace loopsim {
namespace {

constexpr unsigned kMainTrack = 1;
constexpr unsigned kFirstPoolTrack = 2;

/// Slices of the main thread are pairs of a begin and an end, in order, because many take no time and share a moment.
class PerfettoSink final : public TraceSink {
 public:
  PerfettoSink(JsonWriter& json, std::string_view process) : json_(&json) {
    name_track("process_name", kMainTrack, process);
    name_track("thread_name", kMainTrack, "main thread");
  }

  void phase(const PhaseStart& start) override {
    close_phase(start.at);
    if (start.phase == Phase::Idle || start.phase == Phase::Prepare) return;
    on_main("B", "phase", name_of(start.phase), start.at).key("args").open_object();
    json_->key("iteration").integer(start.iteration).close_object().close_object();
    in_phase_ = true;
  }

  void poll(const PollWait& wait) override {
    if (wait.until > wait.from) slice("wait", describe(wait), wait.from, wait.until);
  }

  void begin(const CallbackStart& start) override {
    const Ticket& ticket = start.ticket;
    if (!start.resumed) wait("e", ticket, start.at);
    on_main("B", name_of(ticket.kind), title_of(ticket, start.detail), start.at).key("args").open_object();
    json_->key("id").integer(ticket.id);
    if (ticket.by) json_->key("queued_by").integer(*ticket.by).key("queued_at_ms").ms(ticket.queued_at);
    if (ticket.due) json_->key("late_ms").ms(start.at - *ticket.due);
    json_->close_object().close_object();
    if (ticket.by && !start.resumed && ticket.kind != TaskKind::Net && ticket.kind != TaskKind::Handler) {
      on_main("f", "cause", "queues", start.at).key("bp").word("e").key("id").integer(ticket.id).close_object();
    }
  }

  void action(const Action& action) override {
    switch (action.kind) {
      case Action::Kind::Queue:
        on_main("s", "cause", "queues", action.at).key("id").integer(action.ticket->id).close_object();
        wait("b", *action.ticket, action.at);
        break;
      case Action::Kind::Cancel:
        wait("e", *action.ticket, action.at);
        break;
      case Action::Kind::Print:
        instant("print", action.text, action.at);
        break;
      case Action::Kind::Stderr:
        instant("stderr", action.text, action.at);
        break;
      case Action::Kind::Busy:
        slice("work", action.text, action.at, action.until);
        break;
      case Action::Kind::Throw:
        instant("throw", action.failure->message, action.at);
        break;
      case Action::Kind::Call:
        break;
    }
  }

  void end(Nanos at) override { close_slice(at); }

  void trip(const Trip& trip, const Ticket& job) override {
    while (free_since_.size() <= trip.thread) {
      const auto thread = static_cast<unsigned>(free_since_.size());
      name_track("thread_name", kFirstPoolTrack + thread, "pool thread " + std::to_string(thread + 1));
      free_since_.push_back(0);
    }
    // Quick trips may share a thread in the model, but slices on a track must not overlap.
    const Nanos from = std::min(std::max(trip.started, free_since_[trip.thread]), trip.finished);
    free_since_[trip.thread] = trip.finished;
    event("X", "pool", trip.name, from, kFirstPoolTrack + trip.thread).key("dur").microseconds(trip.finished - from);
    json_->key("args").open_object().key("job").string(title_of(job, trip.name)).key("id").integer(job.id);
    json_->close_object().close_object();
  }

  void delay(const Delay& delay, const Ticket* /*job*/) override {
    const std::string_view elsewhere = delay.on_network ? "delay on the network" : "delay on the main thread";
    const std::string_view name = delay.job ? "delay in the pool" : elsewhere;
    event("b", "delay", name, delay.from, kMainTrack).key("id").integer(++delays_).close_object();
    event("e", "delay", name, delay.until, kMainTrack).key("id").integer(delays_).close_object();
  }

  void close_phase(Nanos at) {
    if (in_phase_) close_slice(at);
    in_phase_ = false;
  }

 private:
  /// Leaves the event open.
  JsonWriter& event(std::string_view type, std::string_view category, std::string_view name, Nanos at, unsigned track) {
    json_->line().open_object().key("ph").word(type).key("pid").integer(1).key("tid").integer(track);
    json_->key("ts").microseconds(at);
    return category.empty() ? *json_ : json_->key("cat").word(category).key("name").string(name);
  }

  JsonWriter& on_main(std::string_view type, std::string_view category, std::string_view name, Nanos at) {
    now_ = std::max(now_, at);
    return event(type, category, name, now_, kMainTrack);
  }

  void close_slice(Nanos at) { on_main("E", {}, {}, at).close_object(); }

  void slice(std::string_view category, std::string_view name, Nanos from, Nanos until) {
    on_main("B", category, name, from).close_object();
    close_slice(until);
  }

  void instant(std::string_view name, std::string_view text, Nanos at) {
    on_main("i", "output", name, at).key("s").word("t").key("args").open_object().key("text").string(text);
    json_->close_object().close_object();
  }

  /// Each timer's wait is drawn on a track named after it.
  void wait(std::string_view type, const Ticket& ticket, Nanos at) {
    if (ticket.due) on_main(type, "waiting", title_of(ticket), at).key("id").integer(ticket.id).close_object();
  }

  void name_track(std::string_view what, unsigned track, std::string_view name) {
    event("M", "__metadata", what, 0, track).key("args").open_object().key("name").string(name);
    json_->close_object().close_object();
  }

  JsonWriter* json_;
  bool in_phase_ = false;
  Nanos now_ = 0;
  std::vector<Nanos> free_since_;
  std::uint64_t delays_ = 0;
};

}  // namespace

RunResult write_trace_perfetto(Subject& subject, const Settings& settings, const Schedule& schedule,
                               const ReportContext& context, JsonWriter& json) {
  json.open_object().key("traceEvents").open_array();
  PerfettoSink sink(json, heading_of(context, settings.profile));
  Recorder recorder(sink);
  RunResult result = recorder.record(subject, settings, schedule);
  sink.close_phase(result.duration);
  json.close_array().line().key("displayTimeUnit").word("ms").key("otherData").open_object();
  write_heading("perfetto", context, json);
  write_profile(settings.profile, context, json);
  write_ending(result, recorder, json);
  json.close_object().close_object();
  return result;
}

}  // namespace loopsim
