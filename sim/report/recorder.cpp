#include "report/recorder.hpp"

#include <algorithm>
#include <utility>

#include "base/hash.hpp"
#include "io/net_call.hpp"
#include "report/names.hpp"

namespace loopsim {
namespace {

constexpr std::size_t kMostStepBytesHashed = 32;

bool is_handle(TaskKind kind) {
  return kind == TaskKind::Timer || kind == TaskKind::Immediate || kind == TaskKind::Job;
}

std::uint64_t number_of(Task task) { return (std::uint64_t{task.id} << 8U) | static_cast<std::uint64_t>(task.kind); }

}  // namespace

RunResult Recorder::record(Subject& subject, const Settings& settings, const Schedule& schedule) {
  RunResult result = run(subject, settings, schedule, this);
  close(result.duration);
  return result;
}

const Ticket* Recorder::waiting(Task task) const {
  if (is_handle(task.kind)) {
    if (task.id >= handles_.size()) return nullptr;
    const std::optional<Ticket>& ticket = handles_[task.id];
    return ticket ? &*ticket : nullptr;
  }
  if (task.kind == TaskKind::Net) {
    const auto socket = sockets_.find(task.id);
    return socket == sockets_.end() ? nullptr : &socket->second.last_call;
  }
  const auto other = others_.find(number_of(task));
  return other == others_.end() ? nullptr : &other->second;
}

void Recorder::phase_began(std::uint64_t iteration, Phase phase, Nanos at) {
  close(at);
  here_ = nullptr;
  sink_->phase({iteration, phase, at});
}

void Recorder::polled(PollReason reason, Nanos from, Nanos until) { sink_->poll({reason, from, until}); }

void Recorder::located(const Origin& origin) {
  // The number of a deeply nested step is long, and its line and column say as much.
  const std::string_view step = std::string_view(origin.step).substr(0, kMostStepBytesHashed);
  const std::uint64_t hash = hash_of(origin.api, origin.label, origin.file, origin.line, origin.column, step);
  SiteRecord*& record = sites_by_hash_[hash];
  if (record == nullptr) {
    record = &sites_.emplace_back();
    record->site = {origin, where_of(origin), sites_.size() - 1, hash};
  }
  here_ = &record->site;
}

/// A ticket with all but its id, for a task that the current callback brings about.
Ticket Recorder::caused(TaskKind kind, const Site* site, Nanos at) {
  Ticket ticket;
  ticket.kind = kind;
  ticket.site = site;
  ticket.queued_at = at;
  std::uint64_t parent_key = 0;
  if (current_) {
    const Ticket& parent = stack_.empty() ? current_->ticket : stack_.back().ticket;
    ticket.by = parent.id;
    ticket.user_site = parent.user_site;
    parent_key = parent.key;
  }
  if (is_users(site)) ticket.user_site = site;
  SiteRecord& record = site == nullptr ? nowhere_ : sites_[site->index];
  record.siblings = std::exchange(record.last_parent, ticket.by) == ticket.by ? record.siblings + 1 : 0;
  ticket.key = hash_of(parent_key, kind, record.site.hash, record.siblings);
  return ticket;
}

void Recorder::queued(Task task, Nanos at, std::optional<Nanos> due) {
  if (task.kind == TaskKind::Net) {
    const auto [socket, is_new] = sockets_.try_emplace(task.id);
    const Ticket call = caused(task.kind, here_, at);
    if (is_new) socket->second.key = call.key;
    if (is_new || call.user_site == call.site) socket->second.last_call = call;
    if (current_) act({Action::Kind::Call, at, here_});
    return;
  }
  cancelled(task, at);
  const bool repeats = task.kind == TaskKind::Timer && current_ && current_->task == task;
  Ticket ticket = caused(task.kind, repeats ? current_->ticket.site : here_, at);
  ticket.id = next_id_++;
  ticket.due = due;
  if (due) ticket.period = repeats ? current_->ticket.period : std::max(kMillisecond, ceil_to_ms(*due - at));
  if (is_handle(task.kind)) {
    if (task.id >= handles_.size()) handles_.resize(std::size_t{task.id} + 1);
    handles_[task.id] = ticket;
  } else {
    others_[number_of(task)] = ticket;
  }
  act({Action::Kind::Queue, at, ticket.site, &ticket});
}

std::optional<Ticket> Recorder::withdraw(Task task) {
  if (is_handle(task.kind)) return task.id < handles_.size() ? std::exchange(handles_[task.id], {}) : std::nullopt;
  const auto entry = others_.extract(number_of(task));
  return entry ? std::optional(entry.mapped()) : std::nullopt;
}

void Recorder::cancelled(Task task, Nanos at) {
  if (const std::optional<Ticket> ticket = withdraw(task)) act({Action::Kind::Cancel, at, here_, &*ticket});
}

Ticket Recorder::next_event(HandleId handle) {
  Ticket ticket = sockets_[handle].last_call;
  ticket.kind = TaskKind::Net;
  ticket.id = next_id_++;
  return ticket;
}

void Recorder::became_ready(Task task, Nanos at) {
  if (task.kind == TaskKind::Net) {
    const Ticket event = next_event(task.id);
    sink_->ready(sockets_[task.id].ready.emplace_back(event), at);
  } else if (const Ticket* ticket = waiting(task)) {
    sink_->ready(*ticket, at);
  }
}

/// The ticket of a task that is about to run.
Ticket Recorder::take(Task task, Nanos at, std::string_view detail) {
  if (task.kind == TaskKind::Net) {
    Socket& socket = sockets_[task.id];
    Ticket event = socket.ready.empty() ? next_event(task.id) : socket.ready.front();
    if (!socket.ready.empty()) socket.ready.erase(socket.ready.begin());
    event.key = hash_of(socket.key, detail, socket.events[std::string(detail)]++);
    if (detail == name_of(NetEventKind::Closed)) sockets_.erase(task.id);
    return event;
  }
  if (const std::optional<Ticket> ticket = withdraw(task)) return *ticket;
  Ticket ticket;
  if (task.kind == TaskKind::Handler || is_drained(task.kind)) {
    ticket = caused(task.kind, here_, at);
  } else {
    ticket.kind = task.kind;
    ticket.key = hash_of(task.kind, task.kind == TaskKind::BeforeExit ? before_exits_++ : 0);
  }
  ticket.id = next_id_++;
  return ticket;
}

void Recorder::began(Task task, Nanos at, std::string_view detail) {
  const Running running{task, take(task, at, detail)};
  close(at);
  stack_.push_back(running);
  current_ = running;
  here_ = nullptr;
  if (const Site* site = running.ticket.site; site != nullptr && ++sites_[site->index].runs > 1) {
    std::unique_ptr<LastRun>& last = sites_[site->index].last_run;
    if (!last) last = std::make_unique<LastRun>();
    last->ticket = running.ticket;
    if (last->detail != detail) last->detail = detail;
  }
  sink_->begin({running.ticket, detail, at});
}

void Recorder::ended(Nanos at) {
  if (!stack_.empty()) stack_.pop_back();
  if (current_ && !ended_at_) ended_at_ = at;
  here_ = nullptr;
}

void Recorder::printed(std::string_view text, Nanos at) { act({Action::Kind::Print, at, here_, nullptr, text}); }

void Recorder::wrote_stderr(std::string_view text, Nanos at) {
  act({Action::Kind::Stderr, at, nullptr, nullptr, text});
}

void Recorder::blocked(std::string_view what, Nanos from, Nanos until) {
  act({Action::Kind::Busy, from, here_, nullptr, what, until});
}

void Recorder::threw(const Failure& failure, bool handled, Nanos at) {
  act({Action::Kind::Throw, at, here_, nullptr, {}, 0, &failure, handled});
}

void Recorder::trip_finished(const Trip& trip) {
  if (const Ticket* job = waiting({TaskKind::Job, trip.job})) sink_->trip(trip, *job);
}

void Recorder::delayed(const Delay& delay) {
  sink_->delay(delay, delay.job ? waiting({TaskKind::Job, *delay.job}) : nullptr);
}

void Recorder::act(const Action& action) {
  if (!stack_.empty() && (!current_ || ended_at_)) {
    close(action.at);
    current_ = stack_.back();
    sink_->begin({stack_.back().ticket, {}, action.at, true});
  } else if (!current_) {
    // Node itself acts here, outside any callback.
    began({TaskKind::Handler, 0}, action.at, {});
    ended(action.at);
  }
  if (ended_at_) ended_at_ = std::max(action.at, action.until);
  sink_->action(action);
}

void Recorder::close(Nanos at) {
  if (current_) sink_->end(ended_at_.value_or(at));
  current_.reset();
  ended_at_.reset();
}

}  // namespace loopsim
