#include "report/history.hpp"

#include <algorithm>
#include <array>

#include "report/names.hpp"

namespace loopsim {
namespace {

bool changes_files(std::string_view call) {
  constexpr std::array<std::string_view, 10> kParts{"write", "rename",   "link",  "mkdir", "rmdir",
                                                    "copy",  "truncate", "chmod", "utime", "mkdtemp"};
  return std::any_of(kParts.begin(), kParts.end(),
                     [call](std::string_view part) { return call.find(part) != std::string_view::npos; }) &&
         call != "readlink";
}

}  // namespace

History::History(Subject& subject, const Settings& settings, const Schedule& schedule) {
  result_ = recorder_.record(subject, settings, schedule);
  end_pause([] { return "the end"; });
}

const History::Entry* History::find(const Entry& other) const { return by_key_.find(other.ticket.key); }

const History::Entry* History::printer_of(std::size_t byte) const {
  const auto found =
      std::find_if(order_.begin(), order_.end(), [byte](const Entry* entry) { return entry->output_end > byte; });
  return found == order_.end() ? nullptr : *found;
}

std::string History::name(const Entry& entry) const {
  const Ticket& ticket = entry.ticket;
  std::uint64_t ordinal = 0;
  std::uint64_t count = 0;
  for (const Entry& other : entries_) {
    const bool is_alike = other.ticket.kind == ticket.kind && other.ticket.site == ticket.site &&
                          other.ticket.user_site == ticket.user_site && other.ticket.period == ticket.period &&
                          (ticket.kind != TaskKind::Net || other.detail == entry.detail);
    count += is_alike ? 1 : 0;
    if (&other == &entry) ordinal = count;
  }
  return phrase_of(ticket, entry.detail, count > 1 ? ordinal : 0);
}

History::Entry& History::entry_of(const Ticket& ticket) {
  if (ticket.id >= entries_.size()) entries_.resize(ticket.id + 1);
  Entry& entry = entries_[ticket.id];
  if (entry.ticket.key == ticket.key) return entry;
  entry.ticket = ticket;
  if (ticket.by) {
    entry.cause = entries_[*ticket.by].turn;
    entry.queued = entries_[*ticket.by].ran;
  }
  if (const Entry*& first = by_key_[ticket.key]; first == nullptr) first = &entry;
  return entry;
}

template <class Name>
void History::end_pause(Name name) {
  if (open_pause_) pauses_[*open_pause_].before = name();
  open_pause_.reset();
}

std::string History::last_landmark() const {
  if (last_site_ != nullptr) return last_site_->where;
  return turn_ == nullptr ? "the start" : phrase_of(turn_->ticket, turn_->detail);
}

void History::phase(const PhaseStart& start) {
  enters_timers_ = start.phase == Phase::Timers;
  timers_phases_ += enters_timers_ ? 1 : 0;
  poll_phases_ += start.phase == Phase::Poll ? 1 : 0;
}

void History::poll(const PollWait& /*wait*/) {
  end_pause([] { return "the next poll"; });
}

void History::begin(const CallbackStart& start) {
  Entry& entry = entry_of(start.ticket);
  running_ = &entry;
  enters_timers_ = false;
  if (start.resumed) return;
  const TaskKind kind = start.ticket.kind;
  if (turn_ == nullptr || (!is_drained(kind) && kind != TaskKind::Handler)) {
    end_pause([&] { return phrase_of(start.ticket, start.detail); });
    turn_ = &entry;
    last_site_ = nullptr;
  }
  entry.detail = start.detail;
  entry.ran = order_.size();
  entry.ran_at = start.at;
  entry.timers_phases = timers_phases_;
  entry.poll_phases = poll_phases_;
  entry.turn = turn_;
  entry.output_end = printed_;
  order_.push_back(&entry);
}

void History::action(const Action& action) {
  if (is_users(action.site)) {
    end_pause([&] { return action.site->where; });
    last_site_ = action.site;
  }
  if (action.kind == Action::Kind::Queue) entry_of(*action.ticket);
  if (action.kind == Action::Kind::Cancel) entry_of(*action.ticket).cancelled = true;
  if (action.kind == Action::Kind::Print) {
    running_->output_end = printed_ += action.text.size();
    turn_->shows = true;
  }
}

void History::trip(const Trip& trip, const Ticket& job) {
  Entry& entry = entry_of(job);
  entry.finished = trip.finished;
  ++entry.trips;
  entry.changes_files = entry.changes_files || changes_files(trip.name);
}

void History::delay(const Delay& delay, const Ticket* job) {
  const Nanos length = delay.until - delay.from;
  if (job != nullptr) {
    Entry& entry = entry_of(*job);
    if (entry.held == 0) pauses_.push_back({0, order_.size(), &entry, false, {}, {}});
    entry.held += length;
  } else if (delay.on_network) {
    pauses_.push_back({length, order_.size(), nullptr, true, {}, {}});
  } else if (open_pause_) {
    pauses_[*open_pause_].length += length;
  } else if (!delay.job) {
    open_pause_ = pauses_.size();
    pauses_.push_back({length, order_.size(), nullptr, false, last_landmark(), {}});
    if (enters_timers_) end_pause([this] { return timers_phases_ == 1 ? "the first timers phase" : "a timers phase"; });
  }
}

}  // namespace loopsim
