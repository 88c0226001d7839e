#pragma once

#include <vector>

#include "io/profile.hpp"
#include "loop/timer_lists.hpp"

namespace loopsim {

/// Node's timers, and the native timer through which libuv fires them.
class Timers {
 public:
  explicit Timers(const Profile& profile) : profile_(&profile), handle_per_list_(profile.timer_handle_per_list) {}

  void start(HandleId id, double delay_ms, bool repeats, bool referenced, Timing& timing);
  /// False if it was done with already.
  bool clear(HandleId id, Timing& timing);
  void reference(HandleId id, bool referenced, Timing& timing);

  [[nodiscard]] Instant due(HandleId id) const { return lists_[id].start + lists_[id].duration; }
  [[nodiscard]] std::size_t live_count() const { return live_count_; }
  [[nodiscard]] std::size_t id_count() const { return lists_.id_count(); }
  [[nodiscard]] bool keep_loop_alive() const { return referenced_count_ > 0; }
  [[nodiscard]] std::vector<HandleId> referenced_ids() const;

  /// Whether a native timer will need the loop, and if so when.
  [[nodiscard]] bool is_armed() const { return handle_per_list_ ? !lists_.empty() : is_armed_; }
  [[nodiscard]] Instant wake() const { return handle_per_list_ ? lists_.first_expiry() : armed_for_; }

  /// Poll updates the loop's clock, which only a timer with its own list is started from.
  void note_poll(Clock clock) {
    if (has_own_lists_) [[unlikely]]
      read_clock(clock);
  }

  /// The timers phase: `begin_pass`, then `next` until it says Done, with `finish` after each callback.
  void begin_pass(Clock clock);
  Move next(Clock clock);
  /// True if the timer goes back into its list as an interval.
  bool finish(bool threw, Clock clock);
  /// After a handled throw Node enters its timer callback again, and that forgets what has run.
  void restart(Timing& timing);

  void fingerprint(Fingerprint& print) const;

 private:
  /// Where a pass goes on after a callback or a drain.
  enum class Stage : std::uint8_t { Idle, FirstFiring, NextFiring, FirstList, FirstTimer, NextTimer, Chosen };

  [[nodiscard]] bool is_firing() const { return stage_ >= Stage::FirstList; }
  Move pause_at(Stage stage, Move move) {
    stage_ = stage;
    return move;
  }

  Instant read_clock(Clock clock) {
    const Instant reading = clock.read();
    clock.keep(cached_, reading);
    return reading;
  }
  void insert(HandleId id, Instant start, Timing& timing);
  void retire(Timer& timer);
  void remove_if_empty(ListId list, Timing& timing);

  bool begin_firing(bool is_first, Clock clock);
  bool choose_list(Clock clock);
  bool choose_timer(Clock clock);
  Move end_firing(Clock clock);
  Move run_chosen(Clock clock);
  Instant no_sooner_than_next_millisecond(Instant expiry, Clock clock) const;

  const Profile* profile_;
  bool handle_per_list_;
  TimerLists lists_;
  std::size_t live_count_ = 0;
  std::size_t referenced_count_ = 0;

  bool has_own_lists_ = false;
  bool is_armed_ = false;
  Instant armed_for_;
  Instant next_expiry_;  ///< What Node believes the native timer is armed for.

  Stage stage_ = Stage::Idle;
  Instant cached_;               ///< libuv's loop time. Only a pass and `has_own_lists_` depend on it.
  Instant now_;                  ///< Node's, fixed for a whole firing.
  Instant interval_start_;       ///< Read before the running interval's callback.
  ListId list_ = kNoList;        ///< Stale before FirstTimer.
  HandleId chosen_ = kNoHandle;  ///< Stale unless it is about to run, or running.
  bool runs_interval_ = false;
  bool list_is_own_ = false;
};

}  // namespace loopsim
