#pragma once

#include <functional>

#include "base/random.hpp"
#include "timing/schedule.hpp"
#include "timing/timing.hpp"

namespace loopsim {

/// A clock of plain nanoseconds that follows a schedule: its costs, its seed's draws and its holds.
class ConcreteTiming : public Timing {
 public:
  /// Told of each pause and hold. `step` is null for the main thread.
  using DelayListener = std::function<void(Instant from, Instant until, const IoStep* step)>;

  /// The schedule must outlive this.
  explicit ConcreteTiming(const Schedule& schedule, DelayListener on_delay = {});

  Instant observe() final;
  Instant mark() final;
  void wait_for(Instant end) override { now_ = end; }
  void renew_allowance() final;
  Nanos read_program_clock(ClockKind kind) override;
  Instant finish(const IoStep& step) override;
  std::size_t earliest(std::span<const Instant> instants, std::optional<std::size_t> unobservable) override;
  std::size_t choose(std::size_t count) override;
  [[nodiscard]] bool is_private(std::uint64_t /*resource*/) const override { return false; }
  void expose(std::uint64_t /*resource*/) override {}

  [[nodiscard]] Nanos delay() const { return delay_; }

 protected:
  Instant take_loop_reading() override { return truncated(observe()); }
  Instant take_poll(const std::optional<Wake>& wake) override;

 private:
  /// Walks a schedule's answers to one kind of question.
  struct AnswerCursor {
    std::uint32_t asked = 0;
    std::size_t next = 0;

    std::optional<std::int64_t> take(const std::vector<Answer>& answers);
  };

  bool decide_not_after(Instant first, Instant second) override { return first.offset <= second.offset; }
  bool has_rare_event() override { return choices_.take(schedule_.choices).has_value(); }

  void disturb(Nanos typical);
  void delay_main_thread(Nanos duration);
  Nanos draw_pause(std::uint64_t draw, Nanos most);
  Nanos draw_io_time(Nanos typical, Nanos most);
  [[nodiscard]] Nanos held_until(const IoStep& step) const;

  const Schedule& schedule_;
  DelayListener on_delay_;
  std::optional<Random> random_;
  Nanos wall_phase_ = 0;
  Nanos pause_budget_ = 0;
  std::uint32_t observations_ = 0;
  std::size_t next_hold_ = 0;
  AnswerCursor choices_;
  AnswerCursor readings_;
};

}  // namespace loopsim
