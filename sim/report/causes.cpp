#include "report/causes.hpp"

#include <algorithm>

#include "report/text.hpp"

namespace loopsim {
namespace {

using Entry = History::Entry;

constexpr std::size_t kMostDelaysTold = 3;
/// Shorter delays are within the noise of any run.
constexpr Nanos kLeastDelayTold = kMillisecond / 2;

Nanos length_of(const History::Pause& pause) { return pause.job != nullptr ? pause.job->held : pause.length; }

std::string tell(const History::Pause& pause, const History& here) {
  const std::string length = rounded_ms(length_of(pause));
  if (pause.job != nullptr) return here.name(*pause.job) + " was delayed by " + length;
  if (pause.on_network) return "the network delayed a packet by " + length;
  if (pause.after == pause.before) return "the main thread paused for " + length + " at " + pause.after;
  return "the main thread paused for " + length + " between " + pause.after + " and " + pause.before;
}

/// The longest of the pauses that are `wanted`, in the order in which they came.
template <class Wanted>
std::vector<std::string> tell_delays(const History& here, Wanted wanted) {
  std::vector<const History::Pause*> pauses;
  for (const History::Pause& pause : here.pauses()) {
    if (length_of(pause) >= kLeastDelayTold && wanted(pause)) pauses.push_back(&pause);
  }
  std::stable_sort(pauses.begin(), pauses.end(),
                   [](const auto* one, const auto* other) { return length_of(*one) > length_of(*other); });
  const std::size_t untold = pauses.size() - std::min(pauses.size(), kMostDelaysTold);
  pauses.resize(pauses.size() - untold);
  std::sort(pauses.begin(), pauses.end());
  std::vector<std::string> clauses;
  clauses.reserve(pauses.size() + 1);
  for (const History::Pause* pause : pauses) clauses.push_back(tell(*pause, here));
  if (untold > 0) clauses.push_back("the replay shows " + counted(untold, "more delay"));
  return clauses;
}

std::vector<std::string> as_sentences(std::vector<std::string> clauses) {
  for (std::string& clause : clauses) clause = capitalised(clause) + ".";
  return clauses;
}

std::optional<Nanos> duration_of(const Entry* job) {
  if (job == nullptr || job->ran == History::kNever || !job->finished) return {};
  return *job->finished - job->ticket.queued_at;
}

/// Puts one race into words. Each method gives nothing where its reading of the race would not be true.
class Teller {
 public:
  Teller(const Race& race, const History& usual, const History& here)
      : race_(race),
        winner_(*race.winner.here),
        winner_name_(name_of(race.winner, usual, here)),
        loser_name_(name_of(race.loser, usual, here)) {}

  /// A job that lost by taking long.
  [[nodiscard]] std::string slow_loser() const {
    const Entry* loser = race_.loser.here;
    const std::optional<Nanos> usually = duration_of(race_.loser.usual);
    if (loser == nullptr || !usually) return "";
    const std::optional<Nanos> took = duration_of(loser);
    const Nanos at_least = took.value_or(loser->held > 0 ? winner_.ran_at - loser->ticket.queued_at : 0);
    if (at_least < *usually + kLeastDelayTold) return "";
    return capitalised(loser_name_) + (took ? " took " : " was not done after ") + rounded_ms(at_least) +
           "; it usually takes " + rounded_ms(*usually) + ".";
  }

  [[nodiscard]] std::string by_kind() const {
    const TaskKind winner = winner_.ticket.kind;
    const TaskKind loser = race_.loser.any().ticket.kind;
    if (race_.loser.here == nullptr) return "";
    if (winner == TaskKind::Timer && loser == TaskKind::Timer) return two_timers();
    if (winner == TaskKind::Job && loser == TaskKind::Job) {
      const bool share_files = winner_.changes_files || race_.loser.any().changes_files;
      return std::string("Both were in the thread pool at once, where either may finish first") +
             (share_files ? ", and their system calls may take effect in any order." : ".");
    }
    if (loser == TaskKind::Job) return job_missed_poll();
    if (winner == TaskKind::Timer) return timer_was_due();
    if (loser == TaskKind::Timer) return timer_was_not_due();
    if (winner == TaskKind::Job) return capitalised(winner_name_) + " had already finished when the loop polled.";
    if (loser == TaskKind::Net) return "The kernel had not yet reported " + loser_name_ + ".";
    if (winner == TaskKind::Net) return capitalised(winner_name_) + " was already waiting when the loop polled.";
    return "";
  }

 private:
  static std::string start_of(const Entry& timer) {
    const Site* site = timer.ticket.user_site;
    return site == nullptr ? "the timer's start" : site->where;
  }

  /// "a millisecond between step 1".
  static std::string span_of(const Entry& timer) {
    const Nanos period = timer.ticket.period;
    return (period == kMillisecond ? "a millisecond" : rounded_ms(period)) + " between " + start_of(timer);
  }

  [[nodiscard]] std::string job_missed_poll() const {
    const Entry& job = *race_.loser.here;
    const bool was_polled = job.cause == nullptr || job.cause->poll_phases < winner_.poll_phases;
    if (winner_.ticket.kind == TaskKind::Timer && !was_polled) return timer_was_due();
    if (winner_.ticket.kind == TaskKind::Net && job.poll_phases == winner_.poll_phases) {
      return "Both were ready in one poll phase, where the kernel decides the order.";
    }
    if (job.trips < 2) return capitalised(loser_name_) + " had not finished when the loop last polled.";
    return capitalised(loser_name_) + " takes " + counted(job.trips, "trip") +
           " through the pool, and had not made them all when the loop last polled.";
  }

  [[nodiscard]] std::string timer_was_due() const {
    std::string phase = "a later";
    if (winner_.cause != nullptr && winner_.timers_phases <= winner_.cause->timers_phases + 1) {
      phase = winner_.timers_phases == winner_.cause->timers_phases ? "the end of the same" : "the next";
    }
    return "The clock passed " + span_of(winner_) + " and " + (winner_.timers_phases == 1 ? "the first" : phase) +
           " timers phase, so the timer was already due.";
  }

  [[nodiscard]] std::string timer_was_not_due() const {
    const Entry& timer = *race_.loser.here;
    if (timer.cause != nullptr && timer.cause->timers_phases >= winner_.timers_phases) {
      return "The timer had to wait for the next timers phase.";
    }
    return "The clock had not passed " + span_of(timer) + " and the last timers phase, so the timer was not yet due.";
  }

  [[nodiscard]] std::string two_timers() const {
    const Ticket& winner = winner_.ticket;
    const Ticket& loser = race_.loser.here->ticket;
    const Nanos lead = loser.due.value_or(0) - winner.due.value_or(0);
    if (lead < 0) {
      return "Both were due by then, and Node serves timers by list, one for each delay, not strictly by due time.";
    }
    const Nanos gap = loser.queued_at - winner.queued_at;
    std::string started;
    if (gap >= kLeastDelayTold) {
      started = capitalised(loser_name_) + " was started " + rounded_ms(gap) + " after the other";
    } else if (gap > 0 && floor_to_ms(lead + winner.period - loser.period) > 0) {
      started = "The clock passed a millisecond between " + start_of(winner_) + " and " + start_of(*race_.loser.here);
    } else if (race_.winner.usual != nullptr &&
               race_.winner.usual->ticket.queued_at - race_.loser.usual->ticket.queued_at > -gap) {
      started = capitalised(winner_name_) + " was started sooner than usual";
    }
    if (started.empty()) return lead == 0 ? "Both came due in the same millisecond." : "";
    return started +
           (lead == 0 ? ", so both came due in the same millisecond." : ", which changed which came due first.");
  }

  Race race_;
  const Entry& winner_;
  std::string winner_name_;
  std::string loser_name_;
};

}  // namespace

std::string name_of(const Contender& contender, const History& usual, const History& here) {
  const bool ran_here = contender.here != nullptr && contender.here->ran != History::kNever;
  return ran_here || contender.usual == nullptr ? here.name(*contender.here) : usual.name(*contender.usual);
}

std::vector<std::string> delays_before(std::size_t position, const History& here) {
  return as_sentences(
      tell_delays(here, [position](const History::Pause& pause) { return pause.position <= position; }));
}

bool ran_early(const Entry& timer) {
  // An interval counts from before its callback, and is queued again after it.
  const bool is_restart = timer.cause != nullptr && timer.cause->ticket.site == timer.ticket.site;
  return timer.ticket.due && timer.ran != History::kNever && !is_restart &&
         timer.ran_at - timer.ticket.queued_at + kMillisecond / 10 < timer.ticket.period;
}

std::vector<std::string> causes_of(const Race& race, const History& usual, const History& here) {
  const Teller teller(race, usual, here);
  const std::string slow = teller.slow_loser();
  const std::string rule = slow.empty() ? teller.by_kind() : slow;
  const auto is_news = [&](const History::Pause& pause) {
    if (pause.job != nullptr) return slow.empty() || pause.job != race.loser.here;
    // A sentence on timers already says that a millisecond passed.
    return rule.empty() || pause.on_network || pause.length >= kMillisecond + kLeastDelayTold;
  };
  const std::size_t position = race.winner.here->ran;
  std::vector<std::string> causes = as_sentences(
      tell_delays(here, [&](const History::Pause& pause) { return pause.position <= position && is_news(pause); }));
  if (!rule.empty()) causes.push_back(rule);
  if (!slow.empty() && ran_early(*race.winner.here)) causes.back() += " A timer can run up to 1 ms early.";
  // The search adds no delay that the outcome can do without, but a seed does.
  if (here.result().schedule.seed) return causes;
  const std::vector<std::string> later =
      tell_delays(here, [&](const History::Pause& pause) { return pause.position > position && is_news(pause); });
  if (!later.empty()) causes.push_back("Later, " + listed(later) + ".");
  return causes;
}

}  // namespace loopsim
