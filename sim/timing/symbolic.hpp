#pragma once

#include <exception>
#include <unordered_set>
#include <utility>
#include <vector>

#include "timing/outline.hpp"
#include "timing/path.hpp"
#include "timing/timing.hpp"
#include "timing/zone.hpp"

namespace loopsim {

/// The most points in time that a zone relates; its size is the square of this.
inline constexpr std::size_t kMostUnknownTimes = 1'200;

/// Ends a symbolic run that cannot go on.
struct Abandoned : std::exception {
  enum class Reason : std::uint8_t { Contradiction, TooManyUnknowns };

  explicit Abandoned(Reason why) : reason(why) {}
  Reason reason;
};

/// The resources on which I/O was seen to race, shared by all runs of a search.
struct Races {
  std::unordered_set<std::uint64_t> resources;
  bool grew = false;
};

/// The answers to give at the next forks, one for each.
using Picks = std::vector<std::uint32_t>;

/// A way that a run did not take.
struct Alternative {
  Picks picks;     ///< Since the last `settle`.
  Nanos cost = 0;  ///< The delay that it is likely to need in all.
};

/// A clock whose readings are unknowns. Where a question has several possible answers it gives the one that needs no
/// delay, and notes the others.
class SymbolicTiming final : public Timing {
 public:
  /// Without `races`, no I/O is taken to be private.
  SymbolicTiming(Nanos stall, Races* races);

  Instant observe() override;
  Instant mark() override;
  void wait_for(Instant end) override;
  void renew_allowance() override { open_window(now_); }
  Nanos read_program_clock(ClockKind kind) override;
  Instant finish(const IoStep& step) override;
  std::size_t earliest(std::span<const Instant> instants, std::optional<std::size_t> unobservable) override;
  std::size_t choose(std::size_t count) override;
  [[nodiscard]] bool is_private(std::uint64_t resource) const override {
    return races_ != nullptr && !races_->resources.contains(resource);
  }
  void expose(std::uint64_t resource) override { races_->grew |= races_->resources.insert(resource).second; }

  /// From now on, "this reading is not yet that late" is forgotten once answered. That admits paths which cannot
  /// happen, but far fewer zones.
  void loosen() { is_loose_ = true; }

  /// While set, a timer or an I/O step that may still be to come is taken to be, and no other answer is noted.
  void postpone_events(bool postpones) { postpones_ = postpones; }
  [[nodiscard]] bool has_postponed() const { return has_postponed_; }

  void force(Picks picks) { forced_ = std::move(picks); }
  [[nodiscard]] bool has_forked() const { return !picks_.empty(); }
  std::vector<Alternative> take_alternatives() { return std::exchange(alternatives_, {}); }

  /// Between steps, given the loop's fingerprint: completes it, and forgets the times that it does not list.
  void tidy(Fingerprint& print);
  [[nodiscard]] bool needs_tidying() const { return zone_.size() > tidy_size_ + tidy_size_ / 4 + 8; }
  /// `tidy`, and the state is ready to be compared and copied.
  Outline settle(Fingerprint& print);

  [[nodiscard]] const Path& path() const { return path_; }
  /// An estimate of the delay that the path needs; its witness knows better.
  [[nodiscard]] Nanos cost() const { return cost_; }
  void correct_cost(Nanos cost) { cost_ = cost; }
  /// The most that any later decision can move a time that exists now.
  [[nodiscard]] Nanos reach() const { return kStallsInAll * stall_ + leeway_ + 2 * kMillisecond - cost_; }

 private:
  bool decide_not_after(Instant first, Instant second) override;
  bool has_rare_event() override { return choose(2) == 1; }
  Instant take_loop_reading() override;
  Instant take_poll(const std::optional<Wake>& wake) override;

  void open_window(Instant start);
  /// The latest that the main thread may be, until the next window opens.
  [[nodiscard]] Instant deadline() const { return deadline_less_declared_ + declared_; }
  void step_main_thread(Instant least, Instant natural);
  Instant add_point(std::span<const Instant> after, std::span<const Instant> within, Nanos width, Nanos leeway = 0);

  /// The delay that it takes to have `first` not after `second`, or kImpossible.
  [[nodiscard]] Nanos price(Zone::Located first, Zone::Located second) const;
  /// Gives the delay that it took, less what coincides with the last delay.
  Nanos require(Instant first, Instant second);
  std::size_t pick(std::span<const Nanos> prices);
  /// The last answer is the one by which an event has yet to happen.
  std::size_t pick_order(std::span<const Nanos> prices);

  Nanos stall_;
  Races* races_;
  bool postpones_ = false;
  bool has_postponed_ = false;
  bool is_loose_ = false;
  Path::Order forgotten_;  ///< The last answer that a loose clock did not keep.
  Zone zone_;
  Path path_;
  std::size_t tidy_size_ = 0;

  Instant deadline_less_declared_;
  bool now_is_kept_ = true;  ///< Somebody else may hold `now_`'s anchor.
  Nanos last_latency_ = 0;
  bool has_sampled_clock_ = false;
  std::uint32_t observations_ = 0;
  std::uint32_t choices_ = 0;
  std::uint32_t readings_ = 0;

  Nanos cost_ = 0;
  Span last_delay_;
  Nanos leeway_ = 0;  ///< The widths of all latency ranges so far.

  Picks forced_;
  Picks picks_;
  std::vector<Alternative> alternatives_;
};

}  // namespace loopsim
