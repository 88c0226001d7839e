#include "timing/symbolic.hpp"

#include <utility>

namespace loopsim {
namespace {

constexpr Nanos kImpossible = std::numeric_limits<Nanos>::max();
constexpr Nanos kNearlyFree = 100 * kMicrosecond;

/// A path tries one unusual value, at one of its first readings. Each makes a history of its own, which never merges.
constexpr std::uint32_t kReadingsSampled = 32;
constexpr Nanos kEndOfMillisecond = kMillisecond - 10 * kMicrosecond;

bool offers_choice(std::span<const Nanos> prices) {
  return std::count(prices.begin(), prices.end(), kImpossible) + 1 < std::ssize(prices);
}

}  // namespace

SymbolicTiming::SymbolicTiming(Nanos stall, Races* races)
    : Timing(Costs{}, races != nullptr), stall_(stall), races_(races), path_(zone_.add_start(kMillisecond / 2)) {
  now_ = path_.start();
  start_ = now_.offset;
  open_window(now_);
}

/// The rest of a millisecond comes on top: the kernel's sleep keeps the fraction at which it began.
void SymbolicTiming::open_window(Instant start) {
  deadline_less_declared_ = start + (stall_ + kMillisecond - 1 - declared_);
}

Instant SymbolicTiming::add_point(std::span<const Instant> after, std::span<const Instant> within, Nanos width,
                                  Nanos leeway) {
  if (zone_.size() > kMostUnknownTimes) throw Abandoned(Abandoned::Reason::TooManyUnknowns);
  return zone_.add_point(after, within, width, leeway);
}

void SymbolicTiming::step_main_thread(Instant least, Instant natural) {
  const Instant former = now_;
  const Instant latest = deadline();
  now_ = add_point({&least, 1}, {&latest, 1}, 0);
  path_.add(Path::Step{now_, former, natural, 0, 0, observations_++});
  if (!std::exchange(now_is_kept_, false) && former.anchor != latest.anchor) zone_.forget(former.anchor);
}

Instant SymbolicTiming::mark() {
  now_is_kept_ = true;
  return now_;
}

Instant SymbolicTiming::observe() {
  step_main_thread(now_, now_);
  return mark();
}

Instant SymbolicTiming::take_loop_reading() {
  step_main_thread(now_, now_);
  const Instant reading = zone_.add_reading(now_);
  path_.add(Path::LoopReading{reading, now_});
  return reading;
}

Instant SymbolicTiming::take_poll(const std::optional<Wake>& wake) {
  Instant woken = now_;
  if (wake && zone_.most_lead(wake->at, now_) > 0) {
    // Which of the two is later changes nothing that a program can see, so it is no reason to fork.
    const std::array both{now_, wake->at};
    woken = zone_.most_lead(now_, wake->at) <= 0 ? wake->at : add_point(both, both, 0);
  }
  open_window(woken);
  step_main_thread(woken, wake ? wake->at : now_);
  return mark();
}

void SymbolicTiming::wait_for(Instant end) {
  now_ = end;
  deadline_less_declared_.offset += last_latency_;
}

Nanos SymbolicTiming::read_program_clock(ClockKind kind) {
  enum Sample : std::uint8_t { kPlain, kEdge, kLate };
  const Nanos time = zone_.earliest(now_);
  const Nanos least = least_reading(kind);
  // The wall clock may step later than the loop's. The monotonic one may be read at the end of a millisecond.
  std::array<Nanos, 3> lags{0, kind == ClockKind::Wall ? 0 : floor_to_ms(time) + kEndOfMillisecond - time, stall_};
  std::size_t sample = kPlain;
  if (!has_sampled_clock_ && readings_ < kReadingsSampled) {
    const auto price_of = [&](Nanos lag) {
      return lag > 0 && price(zone_.locate(now_) + lag, zone_.locate(deadline())) == 0 ? lag : kImpossible;
    };
    const bool can_trail =
        kind == ClockKind::Wall && readings_ > 0 && plain_reading(kind, time) - kMillisecond >= least;
    sample = pick(std::array{Nanos{0}, can_trail ? 0 : price_of(lags[kEdge]), price_of(lags[kLate])});
    has_sampled_clock_ = sample != kPlain;
  }
  const Instant lagged = now_ + lags.at(sample);
  if (lags.at(sample) > 0) zone_.require_not_after(lagged, deadline());
  step_main_thread(lagged, now_);
  if (lags.at(sample) > 0) path_.add(Path::Order{lagged, now_});
  cost_ += lags.at(sample);

  const Nanos trail = kind == ClockKind::Wall && sample == kEdge ? kMillisecond : 0;
  const Nanos value = std::max(plain_reading(kind, zone_.earliest(now_)) - trail, least);
  path_.add(Path::ProgramReading{{readings_++, value}, kind, now_, least});
  return give_reading(kind, value);
}

Instant SymbolicTiming::finish(const IoStep& step) {
  const auto [low, high] = step.latency;
  const std::array starts{step.after + low, step.also_after.value_or(step.after) + low};
  const std::span<const Instant> distinct(starts.data(), step.also_after ? 2 : 1);
  const Instant end = add_point(distinct, distinct, high - low + std::min<Nanos>(step.stalls, 64) * stall_, high - low);
  path_.add(Path::Step{end, starts[0], starts[1], high - low, step.owner, step.index});
  last_latency_ = high;
  leeway_ = std::min(leeway_ + high - low, kImpossible / 8);
  return end;
}

Nanos SymbolicTiming::price(Zone::Located first, Zone::Located second) const {
  if (zone_.most_lead(second, first) < 0) return kImpossible;
  const Nanos delay = std::max<Nanos>(zone_.earliest(first) - zone_.earliest(second), 0);
  return delay > reach() + cost_ ? kImpossible : delay;
}

Nanos SymbolicTiming::require(Instant first, Instant second) {
  if (first.anchor == second.anchor) return 0;
  // The path has no upper bounds, so it needs this even where the zone knows it.
  path_.add(Path::Order{first, second});
  if (zone_.most_lead(first, second) <= 0) return 0;
  const std::optional<Span> delay = zone_.require_not_after(first, second);
  if (!delay) throw Abandoned(Abandoned::Reason::Contradiction);
  if (delay->length() == 0) return 0;
  const Span shared{std::max(delay->from, last_delay_.from), std::min(delay->until, last_delay_.until)};
  const Span both{std::min(delay->from, last_delay_.from), std::max(delay->until, last_delay_.until)};
  last_delay_ = shared.length() >= 0 ? both : *delay;
  return delay->length() - std::max<Nanos>(shared.length(), 0);
}

std::size_t SymbolicTiming::pick(std::span<const Nanos> prices) {
  auto picked = static_cast<std::uint32_t>(std::min_element(prices.begin(), prices.end()) - prices.begin());
  if (!offers_choice(prices)) return picked;
  if (picks_.size() < forced_.size()) {
    picked = forced_[picks_.size()];
  } else {
    for (std::uint32_t other = 0; other < prices.size(); ++other) {
      if (other == picked || prices[other] == kImpossible) continue;
      Picks picks(picks_.size() + 1, other);
      std::copy(picks_.begin(), picks_.end(), picks.begin());
      alternatives_.push_back({std::move(picks), cost_ + prices[other]});
    }
  }
  picks_.push_back(picked);
  return picked;
}

std::size_t SymbolicTiming::pick_order(std::span<const Nanos> prices) {
  if (!postpones_ || prices.back() > kNearlyFree || !offers_choice(prices)) return pick(prices);
  has_postponed_ = true;
  return prices.size() - 1;
}

bool SymbolicTiming::decide_not_after(Instant first, Instant second) {
  const auto was_just_said = [this](Instant earlier, Instant later) {
    return earlier.anchor == forgotten_.first.anchor && later.anchor == forgotten_.second.anchor &&
           earlier.offset - later.offset <= forgotten_.first.offset - forgotten_.second.offset;
  };
  if (was_just_said(first, second)) return true;
  if (was_just_said(second + 1, first)) return false;
  const Zone::Located one = zone_.locate(first);
  const Zone::Located other = zone_.locate(second);
  const bool holds = pick_order(std::array{price(one, other), price(other + 1, one)}) == 0;
  const auto [earlier, later] = holds ? std::pair(first, second) : std::pair(second + 1, first);
  if (is_loose_ && earlier.anchor > later.anchor) {
    forgotten_ = {earlier, later};
  } else {
    cost_ += require(earlier, later);
  }
  return holds;
}

std::size_t SymbolicTiming::earliest(std::span<const Instant> instants, std::optional<std::size_t> unobservable) {
  const auto tie_break = [](std::size_t one, std::size_t other) { return other < one ? 1 : 0; };
  thread_local std::vector<Zone::Located> located;
  located.clear();
  for (const Instant instant : instants) located.push_back(zone_.locate(instant));
  const auto price_of = [&](std::size_t one) {
    Nanos most = 0;
    for (std::size_t other = 0; other < instants.size() && most != kImpossible; ++other) {
      most = std::max(most, price(located[one] + tie_break(one, other), located[other]));
    }
    return most;
  };
  std::size_t first = 0;
  if (unobservable && price_of(*unobservable) <= kNearlyFree) {
    first = *unobservable;
  } else {
    thread_local std::vector<Nanos> prices;
    prices.clear();
    for (std::size_t one = 0; one < instants.size(); ++one) prices.push_back(price_of(one));
    first = pick_order(prices);
  }
  for (std::size_t other = 0; other < instants.size(); ++other) {
    cost_ += require(instants[first] + tie_break(first, other), instants[other]);
  }
  return first;
}

std::size_t SymbolicTiming::choose(std::size_t count) {
  if (count < 2) return 0;
  const std::size_t chosen = pick(std::vector<Nanos>(count));
  if (chosen != 0) path_.add(Answer{choices_, static_cast<std::int64_t>(chosen)});
  ++choices_;
  return chosen;
}

void SymbolicTiming::tidy(Fingerprint& print) {
  print.add_instant(now_);
  print.add_instant(deadline());
  zone_.forget_all_but(print.instants());
  tidy_size_ = zone_.size();
}

Outline SymbolicTiming::settle(Fingerprint& print) {
  tidy(print);
  print.add_all(has_sampled_clock_, engine_task() == EngineTask::None);
  forced_.clear();
  picks_.clear();
  forgotten_ = {};
  path_.share();
  return {zone_, print};
}

}  // namespace loopsim
