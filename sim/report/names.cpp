#include "report/names.hpp"

#include <algorithm>
#include <array>

#include "report/text.hpp"

namespace loopsim {
namespace {

std::string ordinal_of(std::uint64_t number) {
  constexpr std::array<std::string_view, 4> kSuffixes{"th", "st", "nd", "rd"};
  const bool is_teen = number % 100 / 10 == 1;
  return with_commas(number).append(kSuffixes[is_teen || number % 10 >= kSuffixes.size() ? 0 : number % 10]);
}

/// What the task is, in the word that the user wrote where there is one.
std::string noun_of(const Ticket& ticket, std::string_view detail) {
  if (ticket.kind == TaskKind::Main) return "main script";
  if (ticket.kind == TaskKind::Net) return detail.empty() ? "socket event" : "'" + std::string(detail) + "' event";
  if (ticket.kind == TaskKind::BeforeExit) return "beforeExit event";
  if (ticket.kind == TaskKind::Exit) return "exit event";
  if (ticket.kind == TaskKind::Handler && !detail.empty()) return std::string(detail) + " handler";
  if (ticket.site != nullptr && !ticket.site->origin.api.empty()) return ticket.site->origin.api;
  return std::string(detail.empty() ? name_of(ticket.kind) : detail);
}

std::string label_of(const Ticket& ticket) { return ticket.site == nullptr ? "" : ticket.site->origin.label; }

}  // namespace

std::string_view name_of(Phase phase) {
  constexpr std::array<std::string_view, 9> kNames{"main", "timers", "pending", "idle", "prepare",
                                                   "poll", "check",  "close",   "exit"};
  return kNames[static_cast<std::size_t>(phase)];
}

std::string_view name_of(TaskKind kind) {
  constexpr std::array<std::string_view, 10> kNames{"main", "timer",     "immediate", "job",         "net",
                                                    "tick", "microtask", "handler",   "before_exit", "exit"};
  return kNames[static_cast<std::size_t>(kind)];
}

std::string_view name_of(PollReason reason) {
  constexpr std::array<std::string_view, 9> kNames{
      "immediate_waiting", "pending_waiting", "handle_closing", "nothing_alive", "startup_wake",
      "engine_task",       "timer",           "pool",           "network"};
  return kNames[static_cast<std::size_t>(reason)];
}

std::string where_of(const Origin& origin) {
  // A scenario's step has a part that is a number, as in "2.1" or "poll.2". A function's name has none.
  for (std::size_t index = 0; index < origin.step.size(); ++index) {
    const bool starts_part = index == 0 || origin.step[index - 1] == '.';
    if (starts_part && origin.step[index] >= '0' && origin.step[index] <= '9') return "step " + origin.step;
  }
  return origin.line == 0 ? "" : origin.file + ":" + std::to_string(origin.line);
}

std::string title_of(const Ticket& ticket, std::string_view detail, std::string_view implied_file) {
  std::string title = noun_of(ticket, detail);
  if (!label_of(ticket).empty()) title += " " + label_of(ticket);
  if (ticket.kind == TaskKind::Main || ticket.site == nullptr) return title;
  const Origin& origin = ticket.site->origin;
  if (!implied_file.empty() && origin.file == implied_file && ticket.site->where.starts_with(implied_file)) {
    return title + " (line " + std::to_string(origin.line) + ")";
  }
  return title + " (" + (is_users(ticket.site) ? ticket.site->where : "in Node") + ")";
}

std::string phrase_of(const Ticket& ticket, std::string_view detail, std::uint64_t ordinal) {
  std::string phrase = "the ";
  if (ordinal > 0) phrase += ordinal_of(ordinal) + " ";
  if (ticket.due && ordinal == 0) phrase += rounded_ms(ticket.period) + " ";
  phrase += noun_of(ticket, detail);
  if (!label_of(ticket).empty()) phrase += " (" + label_of(ticket) + ")";
  if (ticket.kind == TaskKind::Main || ticket.user_site == nullptr) return phrase;
  if (ticket.kind == TaskKind::Net) return phrase + " that follows " + ticket.user_site->where;
  return phrase + (ticket.user_site == ticket.site ? " at " : " that Node queued for ") + ticket.user_site->where;
}

std::string describe(const PollWait& wait) {
  constexpr std::array<std::string_view, 9> kReasons{"an immediate is waiting",
                                                     "a pending callback is waiting",
                                                     "a handle is closing",
                                                     "nothing keeps the loop alive",
                                                     "Node's own start-up wake-up is waiting",
                                                     "V8 has posted a task of its own",
                                                     "a timer is due",
                                                     "the thread pool has a result",
                                                     "a socket or port is ready"};
  const std::string_view reason = kReasons[static_cast<std::size_t>(wait.reason)];
  if (wait.until == wait.from) return std::string("poll does not block: ").append(reason);
  return ("poll blocks for " + rounded_ms(wait.until - wait.from) + ", until ").append(reason);
}

std::string needs_of(Nanos delay) {
  return delay < kMillisecond ? "needs under 1 ms of delay" : "needs " + rounded_ms(floor_to_ms(delay)) + " of delay";
}

std::string heading_of(const ReportContext& context, const Profile& profile) {
  return (context.input + " on Node " + to_string(profile.node) + " (libuv ").append(profile.libuv) + ")";
}

std::string runtime_note(const ReportContext& context, const Profile& profile) {
  if (context.runtime.empty() || context.runtime_node == profile.node.major) return "";
  return "The loop is that of Node " + to_string(profile.node) +
         "; the language and the library are those of the runtime, Node " + context.runtime + ".";
}

std::string replay_command(const ReportContext& context, const Schedule& schedule, NodeVersion node) {
  std::string command;
  for (const std::string& word : context.replay) command += shell_quoted(word) + " ";
  if (node != 0) command += "--node " + to_string(node) + " ";
  command += "--schedule " + encode(schedule);
  if (!context.program_args.empty()) command += " --";
  for (const std::string& word : context.program_args) command += " " + shell_quoted(word);
  return command;
}

}  // namespace loopsim
