#include "loop/timers.hpp"

#include <utility>

namespace loopsim {
namespace {

Nanos coerce_delay(double delay_ms, const Profile& profile) {
  if (!(delay_ms >= 1 && delay_ms <= kMaxDurationMs)) return kMillisecond;
  return profile.timer_handle_per_list ? from_ms(delay_ms) : static_cast<Nanos>(delay_ms) * kMillisecond;
}

}  // namespace

void Timers::start(HandleId id, double delay_ms, bool repeats, bool referenced, Timing& timing) {
  Timer& timer = lists_.make(id);
  if (!timer.is_live) {
    timer = {};
    timer.is_live = true;
    ++live_count_;
  }
  timer.duration = coerce_delay(delay_ms, *profile_);
  timer.repeats = repeats;
  insert(id, timer.has_own_list ? cached_ : read_clock(timing), timing);
  reference(id, referenced, timing);
}

[[gnu::noinline]] void Timers::insert(HandleId id, Instant start, Timing& timing) {
  Timer& timer = lists_[id];
  const ListId former = timer.list;
  lists_.unlink(id);
  timer.start = start;
  if (timer.has_own_list) remove_if_empty(former, timing);

  ListId list = timer.has_own_list ? kNoList : lists_.find(timer.duration);
  if (list == kNoList) {
    const Instant expiry = start + floor_to_ms(timer.duration);
    list = lists_.add(timer.has_own_list ? std::nullopt : std::optional(timer.duration), expiry, timing);
    // A firing arms the native timer when it ends.
    if (!handle_per_list_ && !is_firing() && (!is_armed_ || timing.before(expiry, next_expiry_))) {
      is_armed_ = true;
      armed_for_ = next_expiry_ = expiry;
    }
  }
  lists_.append(list, id);
}

bool Timers::clear(HandleId id, Timing& timing) {
  if (!lists_.is_live(id)) return false;
  Timer& timer = lists_[id];
  const ListId list = timer.list != kNoList ? timer.list : lists_.find(timer.duration);
  lists_.unlink(id);
  // An unreferenced timer leaves its empty list behind, expiry and all.
  if (timer.is_referenced || handle_per_list_) remove_if_empty(list, timing);
  retire(timer);
  if (chosen_ == id) chosen_ = kNoHandle;
  return true;
}

[[gnu::noinline]] void Timers::remove_if_empty(ListId list, Timing& timing) {
  if (list == kNoList || lists_.head(list) != kNoHandle) return;
  lists_.remove(list, timing);
  if (list_ == list) list_ = kNoList;
}

void Timers::retire(Timer& timer) {
  timer.is_live = false;
  --live_count_;
  referenced_count_ -= std::exchange(timer.is_referenced, false) ? 1 : 0;
}

void Timers::reference(HandleId id, bool referenced, Timing& timing) {
  if (!lists_.is_live(id)) return;
  Timer& timer = lists_[id];
  referenced_count_ += referenced ? 1 : 0;
  referenced_count_ -= std::exchange(timer.is_referenced, referenced) ? 1 : 0;
  if (referenced || !handle_per_list_ || timer.has_own_list) return;
  timer.has_own_list = has_own_lists_ = true;
  // An overdue timer becomes due now, behind others that are overdue.
  const Instant now = read_clock(timing);
  if (timer.list == kNoList && !timer.repeats) return;
  insert(id, timing.before(due(id), now) ? now + -timer.duration : timer.start, timing);
}

std::vector<HandleId> Timers::referenced_ids() const {
  std::vector<HandleId> ids;
  for (HandleId id = 0; id < lists_.id_count(); ++id) {
    if (lists_[id].is_referenced) ids.push_back(id);
  }
  return ids;
}

void Timers::begin_pass(Clock clock) {
  if (!is_armed()) [[unlikely]]
    return;
  read_clock(clock);
  stage_ = Stage::FirstFiring;
}

Move Timers::next(Clock clock) {
  Stage stage = stage_;
  if (stage <= Stage::NextFiring) {
    const bool fires = stage != Stage::Idle && begin_firing(stage == Stage::FirstFiring, clock);
    if (!fires) return pause_at(Stage::Idle, Move::done());
    stage = Stage::FirstList;
  }
  if (stage == Stage::FirstList) {
    if (!choose_list(clock)) [[unlikely]]
      return end_firing(clock);
    if (choose_timer(clock)) [[likely]]
      return run_chosen(clock);
  } else if (stage == Stage::Chosen && chosen_ != kNoHandle) {
    return run_chosen(clock);
  } else if (choose_timer(clock)) {
    const bool drains = stage != Stage::FirstTimer && profile_->drains_between_callbacks;
    return drains ? pause_at(Stage::Chosen, Move::drain()) : run_chosen(clock);
  }
  if (handle_per_list_) [[unlikely]]
    return pause_at(Stage::NextFiring, Move::drain());
  return choose_list(clock) ? pause_at(Stage::FirstTimer, Move::drain()) : end_firing(clock);
}

bool Timers::choose_list(Clock clock) {
  if (lists_.empty() || !clock.not_after(lists_.first_expiry(), now_)) return false;
  list_ = lists_.first();
  if (has_own_lists_) [[unlikely]]
    list_is_own_ = lists_.is_own(list_);
  return true;
}

bool Timers::begin_firing(bool is_first, Clock clock) {
  if (!is_armed() || (!is_first && !profile_->timers_pass_extends) || !clock.not_after(wake(), cached_)) return false;
  // Node reads the clock again here. Straight after the pass's own reading, that adds no order.
  if (!is_first) read_clock(clock);
  clock.keep(now_, cached_);
  return true;
}

/// False once the list has no timer that is due.
bool Timers::choose_timer(Clock clock) {
  if (list_ == kNoList) [[unlikely]]
    return false;
  const HandleId head = lists_.head(list_);
  if (head == kNoHandle) [[unlikely]] {
    remove_if_empty(list_, *clock);
    return false;
  }
  Instant expiry = due(head);
  if (clock.not_after(expiry, now_)) {
    chosen_ = head;
    return true;
  }
  if (handle_per_list_) [[unlikely]] {
    read_clock(clock);
    expiry = no_sooner_than_next_millisecond(lists_[head].start + ceil_to_ms(lists_[head].duration), clock);
  }
  lists_.postpone(list_, expiry, clock);
  return false;
}

Instant Timers::no_sooner_than_next_millisecond(Instant expiry, Clock clock) const {
  return clock.before(cached_, expiry) ? expiry : cached_ + kMillisecond;
}

Move Timers::end_firing(Clock clock) {
  if (lists_.empty() || handle_per_list_) [[unlikely]] {
    is_armed_ = false;
  } else {
    clock.keep(next_expiry_, lists_.first_expiry());
    clock.keep(armed_for_, no_sooner_than_next_millisecond(lists_.first_expiry(), clock));
  }
  return pause_at(Stage::NextFiring, Move::drain());
}

Move Timers::run_chosen(Clock clock) {
  lists_.unlink(chosen_);
  runs_interval_ = lists_[chosen_].repeats;
  if (runs_interval_) [[likely]]
    clock.keep(interval_start_, read_clock(clock));
  return pause_at(Stage::NextTimer, Move::run(chosen_));
}

bool Timers::finish(bool threw, Clock clock) {
  const HandleId id = chosen_;
  if (id == kNoHandle) [[unlikely]]
    return false;
  Timer& timer = lists_[id];
  // Node 10 does not start an interval again after it has thrown.
  if (!timer.repeats || !runs_interval_ || (threw && handle_per_list_)) [[unlikely]] {
    if (timer.list == kNoList) retire(timer);
    return false;
  }
  if (timer.list == kNoList && list_ != kNoList && !timer.has_own_list) [[likely]] {
    clock.keep(timer.start, interval_start_);
    lists_.append(list_, id);
  } else {
    insert(id, timer.has_own_list ? cached_ : interval_start_, *clock);
  }
  return true;
}

[[gnu::noinline]] void Timers::restart(Timing& timing) {
  if (!handle_per_list_) {
    if (is_firing()) stage_ = Stage::FirstList;
  } else if (!list_is_own_) {
    // Node 10 goes back to the same list with a new reading of the clock, even from the drain after it.
    now_ = read_clock(timing);
    stage_ = Stage::NextTimer;
  } else if (is_firing()) {
    remove_if_empty(list_, timing);
    stage_ = Stage::NextFiring;
  }
}

void Timers::fingerprint(Fingerprint& print) const {
  lists_.fingerprint(print, stage_ >= Stage::FirstTimer ? list_ : kNoList);
  const bool is_waiting = is_armed_ && !is_firing();
  print.add_all(stage_, is_waiting, has_own_lists_);
  if (has_own_lists_) print.add_instant(cached_);
  if (is_waiting) {
    print.add_instant(armed_for_);
    print.add_instant(next_expiry_);
  }
  if (stage_ != Stage::Idle) print.add_instant(cached_);
  if (is_firing()) print.add_instant(now_);
  print.add(is_firing() && list_is_own_);
}

}  // namespace loopsim
