#include "report/trace_json.hpp"

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "report/names.hpp"

namespace loopsim {
namespace {

/// Writes the elements of "phases".
class JsonSink final : public TraceSink {
 public:
  JsonSink(JsonWriter& json, bool with_keys) : json_(&json), with_keys_(with_keys) {}

  /// Known once a trip has been written. The program may have changed it from that of the settings.
  [[nodiscard]] std::optional<unsigned> pool_size() const { return pool_size_; }

  void phase(const PhaseStart& start) override {
    close_phase();
    json_->line().open_object().key("iteration").integer(start.iteration);
    json_->key("phase").word(name_of(start.phase)).key("at_ms").ms(start.at);
    state_ = State::InPhase;
  }

  void poll(const PollWait& wait) override {
    json_->key("blocked_ms").ms(wait.until - wait.from).key("reason").word(name_of(wait.reason));
    // A long run waits in the same few ways again and again.
    auto& [length, words] = last_waits_[static_cast<std::size_t>(wait.reason)];
    if (std::exchange(length, wait.until - wait.from) != wait.until - wait.from || words.empty())
      words = describe(wait);
    json_->key("why").word(words);
  }

  void begin(const CallbackStart& start) override {
    open_callbacks();
    const Ticket& ticket = start.ticket;
    json_->line().open_object();
    write_identity(ticket);
    if (with_keys_) json_->key("key").word(std::to_string(ticket.key));
    if (!start.detail.empty()) json_->key("detail").string(start.detail);
    json_->key("at_ms").ms(start.at);
    write_place(ticket.site);
    if (ticket.by) write_cause(ticket, *ticket.by);
    if (ticket.due) json_->key("due_ms").ms(*ticket.due);
    if (start.resumed) json_->key("resumed").boolean(true);
    json_->key("actions").open_array();
  }

  void action(const Action& action) override {
    constexpr std::array<std::string_view, 7> kVerbs{"queue", "cancel", "call", "print", "busy", "throw", "stderr"};
    json_->open_object().key("do").word(kVerbs[static_cast<std::size_t>(action.kind)]).key("at_ms").ms(action.at);
    write_place(action.site);
    if (action.ticket != nullptr) write_identity(*action.ticket);
    if (action.kind == Action::Kind::Queue && action.ticket->due) json_->key("due_ms").ms(*action.ticket->due);
    if (action.kind == Action::Kind::Print) {
      json_->key("text").string(action.text);
      printed_ += action.text;
    }
    if (action.kind == Action::Kind::Stderr) json_->key("text").string(action.text);
    if (action.kind == Action::Kind::Busy) json_->key("until_ms").ms(action.until).key("what").string(action.text);
    if (action.failure != nullptr) {
      write_failure(*action.failure, *json_);
      json_->key("handled").boolean(action.handled);
    }
    json_->close_object();
  }

  void end(Nanos at) override {
    json_->close_array().key("end_ms").ms(at).key("stdout").string(printed_).close_object();
    printed_.clear();
  }

  void ready(const Ticket& ticket, Nanos at) override { ready_.push_back({ticket, at}); }
  void trip(const Trip& trip, const Ticket& job) override { trips_.push_back({trip, job.id}); }
  void delay(const Delay& delay, const Ticket* job) override {
    delays_.push_back({delay, job == nullptr ? std::nullopt : std::optional(job->id)});
  }

  void close_phase() {
    if (state_ == State::Outside) return;
    open_callbacks();
    json_->close_array();
    flush("ready", ready_);
    flush("trips", trips_);
    flush("delays", delays_);
    json_->close_object();
    state_ = State::Outside;
  }

 private:
  enum class State : std::uint8_t { Outside, InPhase, InCallbacks };

  struct Ready {
    Ticket ticket;
    Nanos at;
  };
  struct JobTrip {
    Trip trip;
    std::uint64_t job;
  };
  struct Held {
    Delay delay;
    std::optional<std::uint64_t> job;
  };

  void open_callbacks() {
    if (state_ == State::InPhase) json_->key("callbacks").open_array();
    state_ = State::InCallbacks;
  }

  void write_identity(const Ticket& ticket) {
    json_->key("id").integer(ticket.id).key("kind").word(name_of(ticket.kind));
  }

  void write_place(const Site* site) {
    if (site != nullptr) json_->key("place").integer(site->index);
  }

  void write_cause(const Ticket& ticket, std::uint64_t by) {
    json_->key("cause").open_object().key("by").integer(by).key("at_ms").ms(ticket.queued_at);
    if (ticket.site != nullptr)
      json_->key("api").string(ticket.site->origin.api).key("where").string(ticket.site->where);
    json_->close_object();
  }

  void write(const Ready& ready) {
    write_identity(ready.ticket);
    json_->key("at_ms").ms(ready.at);
    write_place(ready.ticket.site);
  }

  void write(const JobTrip& entry) {
    pool_size_ = entry.trip.pool_size;
    json_->key("id").integer(entry.job).key("name").string(entry.trip.name).key("thread").integer(entry.trip.thread);
    json_->key("submitted_ms").ms(entry.trip.submitted).key("started_ms").ms(entry.trip.started);
    json_->key("finished_ms").ms(entry.trip.finished);
  }

  void write(const Held& held) {
    const std::string_view elsewhere = held.delay.on_network ? "network" : "main";
    json_->key("on").word(held.delay.job ? "pool" : elsewhere);
    if (held.job) json_->key("id").integer(*held.job);
    json_->key("from_ms").ms(held.delay.from).key("until_ms").ms(held.delay.until);
  }

  template <class Entry>
  void flush(std::string_view key, std::vector<Entry>& entries) {
    if (entries.empty()) return;
    json_->key(key).open_array();
    for (const Entry& entry : entries) {
      json_->open_object();
      write(entry);
      json_->close_object();
    }
    json_->close_array();
    entries.clear();
  }

  JsonWriter* json_;
  bool with_keys_;
  std::optional<unsigned> pool_size_;
  State state_ = State::Outside;
  std::string printed_;
  std::array<std::pair<Nanos, std::string>, static_cast<std::size_t>(PollReason::Network) + 1> last_waits_;
  // These arrive among the callbacks, and wait for the end of the phase.
  std::vector<Ready> ready_;
  std::vector<JobTrip> trips_;
  std::vector<Held> delays_;
};

void write_site(const Site& site, JsonWriter& json) {
  const Origin& origin = site.origin;
  json.line().open_object().key("api").string(origin.api);
  if (!origin.label.empty()) json.key("label").string(origin.label);
  if (!origin.file.empty()) json.key("file").string(origin.file);
  if (origin.line > 0) json.key("line").integer(origin.line).key("column").integer(origin.column);
  if (!origin.step.empty()) json.key("step").string(origin.step);
  json.key("where").string(site.where).close_object();
}

}  // namespace

RunResult write_trace_json(Subject& subject, const Settings& settings, const Schedule& schedule,
                           const ReportContext& context, JsonWriter& json, bool with_keys) {
  json.open_object();
  write_heading("trace", context, json);
  write_profile(settings.profile, context, json);
  json.line().key("phases").open_array();
  JsonSink sink(json, with_keys);
  Recorder recorder(sink);
  RunResult result = recorder.record(subject, settings, schedule);
  sink.close_phase();
  json.close_array().key("pool_size").integer(sink.pool_size().value_or(settings.pool_size));
  json.line().key("places").open_array();
  for (const Recorder::SiteRecord& record : recorder.sites()) {
    write_site(record.site, json);
    if (context.files_named != nullptr) context.files_named->insert(record.site.origin.file);
  }
  json.close_array().line().key("stdout").string(result.output).key("stderr").string(result.stderr_text);
  write_ending(result, recorder, json);
  json.close_object();
  return result;
}

void write_ending(const RunResult& result, const Recorder& recorder, JsonWriter& json) {
  json.key("exit_code");
  if (result.ending.cut) {
    json.null().key("cut").open_object();
    write_cut(tell_cut(*result.ending.cut, recorder), json);
    json.close_object();
  } else {
    json.integer(result.ending.exit_code);
  }
  if (result.ending.failure) {
    write_failure(*result.ending.failure, json.key("error").open_object());
    json.close_object();
  }
  json.key("duration_ms").ms(result.duration).key("schedule").string(encode(result.schedule));
}

void write_heading(std::string_view kind, const ReportContext& context, JsonWriter& json) {
  json.key("format").integer(kReportFormat).key("kind").word(kind).key("input").string(context.input);
  if (!context.name.empty()) json.key("name").string(context.name);
  if (!context.runtime.empty()) json.key("runtime").string(context.runtime);
}

void write_profile(const Profile& profile, const ReportContext& context, JsonWriter& json) {
  json.key("profile").open_object().key("node").integer(profile.node.major);
  if (profile.node.minor)
    json.key("node_minor").integer(*profile.node.minor).key("label").string(to_string(profile.node));
  json.key("libuv").string(profile.libuv).close_object();
  if (const std::string note = runtime_note(context, profile); !note.empty()) json.key("note").string(note);
}

void write_failure(const Failure& failure, JsonWriter& json) {
  json.key("message").string(failure.message).key("stack").string(failure.stack);
}

void write_needs(const std::optional<Nanos>& needs_stall, JsonWriter& json) {
  json.key("needs_stall_ms");
  needs_stall ? json.ms(floor_to_ms(*needs_stall)) : json.null();
}

void write_cut(const CutStory& story, JsonWriter& json) {
  json.key("limit").string(story.limit).key("starved").boolean(story.starved).key("why").string(story.why);
  if (!story.repeats.empty()) {
    json.key("repeats").open_object().key("name").string(story.repeats);
    json.key("count").integer(story.repeat_count).close_object();
  }
  json.key("keep_alive").strings(story.keep_alive);
}

}  // namespace loopsim
