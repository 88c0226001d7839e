#include "timing/concrete.hpp"

#include <utility>

namespace loopsim {
namespace {

// How a seed turns into times is part of schedule format 1.
constexpr std::uint64_t kPauseOdds = 64;
constexpr Nanos kShortestPause = 32 * kMicrosecond;
constexpr std::uint64_t kPauseDoublings = 11;
constexpr Nanos kMostIoJitter = 20 * kMicrosecond;
/// Steps overlap, so the limit on virtual time does not bound the sum of their delays.
constexpr Nanos kMostDelay = Nanos{1} << 60U;
constexpr std::uint64_t kUnusualChoiceOdds = 8;

/// `time` times a fraction in [0, 1), taken from the top byte of a draw.
Nanos part_of(Nanos time, std::uint64_t draw) { return time * static_cast<Nanos>(draw >> 56U) / 256; }

}  // namespace

ConcreteTiming::ConcreteTiming(const Schedule& schedule, DelayListener on_delay)
    : Timing(schedule.costs, false), schedule_(schedule), on_delay_(std::move(on_delay)) {
  start_ = schedule.start;
  if (schedule.seed) {
    Random& random = random_.emplace(*schedule.seed);
    start_ = random.between(0, kMillisecond - 1);
    wall_phase_ = random.between(0, kMillisecond - 1);
    pause_budget_ = kStallsInAll * schedule.stall;
    allowance_ = schedule.stall;
    const std::uint64_t slowness = random.next();
    for (Nanos& cost : costs_.typical) cost = cost / 2 + part_of(cost, slowness);
  }
  now_.offset = start_;
  is_steady_ = !schedule.seed && schedule.holds.empty();
}

void ConcreteTiming::delay_main_thread(Nanos duration) {
  if (duration <= 0) return;
  if (on_delay_) on_delay_(now_, now_ + duration, nullptr);
  now_.offset += duration;
  delay_ += duration;
}

/// Preemption and garbage collection: mostly nothing, and otherwise heavy-tailed.
Nanos ConcreteTiming::draw_pause(std::uint64_t draw, Nanos most) {
  if (draw % kPauseOdds != 0) return 0;
  const std::uint64_t one = random_->below(kPauseDoublings);
  const std::uint64_t other = random_->below(kPauseDoublings);
  const Nanos least = kShortestPause << std::min(one, other);
  const Nanos pause = std::min({random_->between(least, 2 * least), most, pause_budget_});
  pause_budget_ -= pause;
  return pause;
}

Instant ConcreteTiming::mark() {
  undeclared_ = allowed_work();
  if (random_) allowance_ -= undeclared_;
  return pass_work();
}

/// What the seed and the holds add to an observation. Kept out of line, so that the rest of one is a few instructions.
[[gnu::noinline]] void ConcreteTiming::disturb(Nanos typical) {
  if (random_) {
    const std::uint64_t draw = random_->next();
    undeclared_ = part_of(typical / 4, draw);
    mark();
    const Nanos pause = draw_pause(draw, allowance_);
    allowance_ -= pause;
    delay_main_thread(pause);
  }
  const std::vector<Hold>& holds = schedule_.holds;
  if (next_hold_ < holds.size() && holds[next_hold_].owner == 0 && holds[next_hold_].index == observations_) {
    delay_main_thread(holds[next_hold_++].until - now_.offset);
  }
}

Instant ConcreteTiming::observe() {
  const Nanos typical = allowed_work();
  mark();
  if (random_ || next_hold_ < schedule_.holds.size()) disturb(typical);
  ++observations_;
  return {now_.offset};
}

Instant ConcreteTiming::take_poll(const std::optional<Wake>& wake) {
  renew_allowance();
  if (wake) sleep_until(*wake);
  return observe();
}

void ConcreteTiming::renew_allowance() {
  mark();
  if (random_) allowance_ = schedule_.stall;
}

std::optional<std::int64_t> ConcreteTiming::AnswerCursor::take(const std::vector<Answer>& answers) {
  const std::uint32_t index = asked++;
  if (next == answers.size() || answers[next].index != index) return {};
  return answers[next++].value;
}

Nanos ConcreteTiming::read_program_clock(ClockKind kind) {
  const Nanos time = observe().offset;
  if (const auto stored = readings_.take(schedule_.clock_readings)) return give_reading(kind, *stored);
  Nanos value = time;
  if (random_) {
    value = coarse_reading(kind == ClockKind::Wall ? time + wall_phase_ : time);
  } else if (costs_ == Costs{}) {
    value = plain_reading(kind, time);
  }
  return give_reading(kind, std::max(value, least_reading(kind)));
}

Nanos ConcreteTiming::draw_io_time(Nanos typical, Nanos most) {
  return random_ ? std::min(typical + part_of(std::min(typical / 4, kMostIoJitter), random_->next()), most) : typical;
}

Nanos ConcreteTiming::held_until(const IoStep& step) const {
  const auto found = std::lower_bound(schedule_.holds.begin(), schedule_.holds.end(), Hold{step.owner, step.index, 0});
  return found != schedule_.holds.end() && found->owner == step.owner && found->index == step.index ? found->until : 0;
}

Instant ConcreteTiming::finish(const IoStep& step) {
  const auto [low, high] = step.latency;
  Nanos latency = low;
  if (random_) {
    latency = low == high ? low : random_->between(low, high);
  } else if (costs_ != Costs{}) {
    latency = low + (high - low) / 2;
  }
  // A trip's effect and its end are two steps, which share one allowance.
  const Nanos most = step.stalls > 0 ? schedule_.stall / 2 : 0;
  const Nanos typical = draw_io_time(costs_[step.cost], most);
  const Instant natural{std::max(step.after.offset, step.also_after.value_or(step.after).offset) + latency + typical};
  const Nanos pause = random_ ? draw_pause(random_->next(), most - typical) : 0;
  const Instant end{std::max(natural.offset + pause, held_until(step))};
  delay_ = std::min(delay_ + typical + end.offset - natural.offset, kMostDelay);
  if (on_delay_ && end.offset > natural.offset) on_delay_(natural, end, &step);
  return end;
}

std::size_t ConcreteTiming::earliest(std::span<const Instant> instants, std::optional<std::size_t> /*unobservable*/) {
  const auto first = std::min_element(instants.begin(), instants.end(),
                                      [](Instant one, Instant other) { return one.offset < other.offset; });
  return static_cast<std::size_t>(first - instants.begin());
}

std::size_t ConcreteTiming::choose(std::size_t count) {
  if (count < 2) return 0;
  if (const auto stored = choices_.take(schedule_.choices)) return static_cast<std::size_t>(*stored) % count;
  return random_ && random_->one_in(kUnusualChoiceOdds) ? random_->below(count) : 0;
}

}  // namespace loopsim
