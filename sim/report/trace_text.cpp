#include "report/trace_text.hpp"

#include <utility>

#include "base/hash.hpp"
#include "report/cut_story.hpp"
#include "report/names.hpp"
#include "report/trace_table.hpp"

namespace loopsim {
namespace {

/// Synchronous calls and delays that are shorter than this get no line.
constexpr Nanos kNoticeable = 50 * kMicrosecond;

/// A longer name of the input, which the heading has, would crowd the table.
constexpr std::size_t kLongestRepeatedName = 12;

class TextSink final : public TraceSink {
 public:
  TextSink(TraceTable& table, std::string_view input) : table_(&table) {
    const std::string_view file = input.substr(input.rfind('/') + 1);
    if (file.size() > kLongestRepeatedName) implied_file_ = file;
  }

  [[nodiscard]] std::uint64_t hidden() const { return hidden_; }

  void phase(const PhaseStart& start) override {
    phase_ = start;
    awaited_.clear();
  }

  void trip(const Trip& trip, const Ticket& job) override {
    if (!awaited_.empty()) return;
    awaited_ = title_of(job, trip.name, implied_file_);
    if (!awaited_.starts_with(std::string(trip.name) + " ")) awaited_.append(": ").append(trip.name);
  }

  void poll(const PollWait& wait) override {
    const bool blocks = wait.until > wait.from;
    if (!blocks && (wait.reason == PollReason::NothingAlive || wait.reason == PollReason::Pool)) return;
    std::string title = describe(wait).substr(std::string_view("poll ").size());
    if (wait.reason == PollReason::Pool && !awaited_.empty()) {
      title = "blocks for " + rounded_ms(wait.until - wait.from) + ", on " + awaited_;
    }
    add_remark(wait.from, std::move(title), Style::Faint);
    release_delays();
  }

  void begin(const CallbackStart& start) override {
    release_delays();
    const Ticket& ticket = start.ticket;
    row_ = {
        phase_, start.at, title_of(ticket, start.detail, implied_file_), Style::Plain, true, is_drained(ticket.kind),
        0,      {}};
    if (start.resumed) {
      row_->title += ", continued";
    } else if (ticket.due) {
      row_->title += ", " + rounded_ms(std::max<Nanos>(0, start.at - *ticket.due)) + " late";
    }
    is_nodes_own_ = is_drained(ticket.kind) && !is_users(ticket.site);
    shows_if_silent_ = ticket.kind < TaskKind::Handler ? !is_nodes_own_ : !start.detail.empty();
    row_->is_nested = row_->is_nested || ticket.kind == TaskKind::Handler;
    row_->likeness = hash_of(phase_.phase, ticket.kind, start.detail, ticket.site == nullptr ? 0 : ticket.site->hash);
    busy_ = 0;
  }

  void action(const Action& action) override {
    if (!row_) return;
    std::vector<TableRow::Entry>& entries = row_->entries;
    if (action.kind == Action::Kind::Busy) {
      note_busy(action);
      return;
    }
    if (action.kind == Action::Kind::Print) {
      if (entries.empty() || !entries.back().is_output) entries.push_back({{}, Style::Plain, true});
      entries.back().text += action.text;
      busy_ = 0;
    } else if (action.kind == Action::Kind::Stderr) {
      for (const std::string_view line : lines_of(action.text)) note("stderr: " + std::string(line), Style::Warning);
    } else if (action.failure != nullptr) {
      const std::string message(first_line(action.failure->message));
      note((action.handled ? "throws, to a handler: " : "throws: ") + message, Style::Bad);
    } else if (!is_nodes_own_ || is_users(action.site)) {
      shows_if_silent_ = true;
    }
  }

  void end(Nanos /*at*/) override {
    std::optional<TableRow> row = std::exchange(row_, {});
    if (!row) return;
    if (row->entries.empty() && !shows_if_silent_) {
      hidden_ += is_nodes_own_ ? 1 : 0;
      return;
    }
    for (const TableRow::Entry& entry : row->entries) {
      row->likeness = hash_of(row->likeness, hash_without_numbers(entry.text));
    }
    table_->add(*std::move(row));
  }

  void delay(const Delay& delay, const Ticket* job) override {
    if (delay.until - delay.from < kNoticeable) return;
    const std::string amount = rounded_ms(delay.until - delay.from);
    std::string text = "delay: the main thread pauses for " + amount;
    if (delay.on_network) text = "delay: the network takes " + amount + " longer";
    if (delay.job)
      text = "delay: " + (job == nullptr ? "the pool" : title_of(*job, {}, implied_file_)) + " takes " + amount +
             " longer";
    if (row_) {
      note(std::move(text), Style::Warning);
    } else if (phase_.phase == Phase::Poll) {
      // It may be part of a wait, which is reported once it is over.
      delays_.emplace_back(delay.from, std::move(text));
      delayed_phase_ = phase_;
    } else {
      release_delays();
      add_remark(delay.job || delay.on_network ? phase_.at : delay.from, std::move(text), Style::Warning);
    }
  }

  void release_delays() {
    const PhaseStart current = std::exchange(phase_, delayed_phase_);
    for (auto& [at, text] : delays_) add_remark(at, std::move(text), Style::Warning);
    delays_.clear();
    phase_ = current;
  }

 private:
  void add_remark(Nanos at, std::string title, Style style) {
    const std::uint64_t likeness = hash_without_numbers(title);
    table_->add({phase_, at, std::move(title), style, false, false, likeness, {}});
  }

  void note(std::string text, Style style) {
    if (row_) row_->entries.push_back({std::move(text), style, false});
    busy_ = 0;
  }

  /// Work with nothing to show in between adds up to one line.
  void note_busy(const Action& action) {
    const bool is_call = action.text != "busy";
    if (!row_ || (is_call && action.until - action.at < kNoticeable)) return;
    const bool is_named = is_call && action.site != nullptr && action.site->origin.api.ends_with("Sync");
    const std::string_view what = is_named ? std::string_view(action.site->origin.api) : action.text;
    const bool continues = busy_ > 0 && busy_with_ == what;
    const Nanos total = (continues ? busy_ : 0) + action.until - action.at;
    if (continues) row_->entries.pop_back();
    busy_with_ = what;
    note(is_call ? "blocks for " + rounded_ms(total) + " in " + busy_with_ : "works for " + rounded_ms(total),
         Style::Faint);
    busy_ = total;
  }

  TraceTable* table_;
  std::string_view implied_file_;
  PhaseStart phase_;
  std::string awaited_;  ///< The first trip to end in this phase.
  std::vector<std::pair<Nanos, std::string>> delays_;
  PhaseStart delayed_phase_;

  std::optional<TableRow> row_;
  bool is_nodes_own_ = false;
  bool shows_if_silent_ = true;
  Nanos busy_ = 0;  ///< What the row's last entry says, if it is one of work.
  std::string busy_with_;
  std::uint64_t hidden_ = 0;
};

bool is_nominal(const Schedule& schedule) {
  return !schedule.seed && schedule.costs != Costs{} && schedule.holds.empty() && schedule.choices.empty();
}

void write_ending(const RunResult& result, const Recorder& recorder, Page& page) {
  const Ending& ending = result.ending;
  const std::string after = " after " + rounded_ms(result.duration) + " of virtual time.";
  if (ending.cut) {
    page.flow(0, "Stopped by " + ending.cut->limit + "," + after, Style::Warning);
    page.flow(0, tell_cut(*ending.cut, recorder).why);
    return;
  }
  if (ending.failure) page.failure(0, *ending.failure);
  page.flow(0, "Exit code " + std::to_string(ending.exit_code) + after,
            ending.exit_code == 0 ? Style::Strong : Style::Bad);
}

}  // namespace

RunResult write_trace_text(Subject& subject, const Settings& settings, const Schedule& schedule,
                           const ReportContext& context, std::ostream& out) {
  Page page(out, context.colour);
  std::string timing = is_nominal(schedule) ? "the nominal run" : "a replayed schedule";
  if (schedule.seed) timing = "seed " + std::to_string(*schedule.seed);
  if (!context.name.empty()) page.flow(0, context.name, Style::Strong);
  page.flow(0, heading_of(context, settings.profile) + ", " + timing);
  if (const std::string note = runtime_note(context, settings.profile); !note.empty()) page.flow(0, note, Style::Faint);
  page.end_line();

  TraceTable table(page);
  TextSink sink(table, context.input);
  Recorder recorder(sink);
  RunResult result = recorder.record(subject, settings, schedule);
  sink.release_delays();
  table.flush();

  page.end_line();
  write_ending(result, recorder, page);
  if (sink.hidden() > 0) {
    page.flow(0,
              "Not shown: " + counted(sink.hidden(), "silent tick or microtask", "silent ticks and microtasks") +
                  " of Node's own.",
              Style::Faint);
  }
  if (table.bytes_left_out() > 0) {
    page.flow(0,
              "Not shown: the last " + counted(table.bytes_left_out(), "byte") + " of output. --format stdout has all.",
              Style::Warning);
  }
  if (schedule.seed) page.replay(0, replay_command(context, result.schedule));
  page.finish();
  return result;
}

}  // namespace loopsim
