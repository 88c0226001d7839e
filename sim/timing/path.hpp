#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "timing/schedule.hpp"
#include "timing/timing.hpp"

namespace loopsim {

/// What a symbolic run has settled so far. Unlike its zone, this forgets nothing, so a schedule can be made from it.
/// Runs that part share what came before.
class Path {
 public:
  /// An observation on the main thread or the end of an I/O step, as a Hold names it.
  struct Step {
    Instant at;
    Instant after;       ///< Left alone, it happens here,
    Instant also_after;  ///< or here if that is later.
    Nanos leeway = 0;    ///< How much later it may be within its declared latency.
    std::uint32_t owner = 0;
    std::uint32_t index = 0;
  };
  struct LoopReading {
    Instant value;
    Instant time;
  };
  struct ProgramReading {
    Answer answer;
    ClockKind kind = ClockKind::Wall;
    Instant time;
    Nanos least = 0;
  };
  struct Order {
    Instant first;
    Instant second;
  };
  /// An Answer is a choice.
  using Fact = std::variant<Step, LoopReading, ProgramReading, Order, Answer>;

  explicit Path(Instant start) : start_(start) {}

  void add(const Fact& fact);
  /// Makes the next copies cheap.
  void share();

  [[nodiscard]] Instant start() const { return start_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Oldest first. They last until this path changes.
  [[nodiscard]] std::vector<const Fact*> facts() const;

 private:
  struct Stretch {
    Stretch(std::shared_ptr<Stretch> before, const std::vector<Fact>& own) : earlier(std::move(before)), facts(own) {}
    Stretch(const Stretch&) = delete;
    Stretch& operator=(const Stretch&) = delete;
    ~Stretch();

    std::shared_ptr<Stretch> earlier;
    std::vector<Fact> facts;
  };

  Instant start_;
  std::shared_ptr<Stretch> shared_;
  std::vector<Fact> recent_;
  std::size_t size_ = 0;
};

}  // namespace loopsim
