#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "timing/instant.hpp"

namespace loopsim {

/// A stretch of time.
struct Span {
  Nanos from = 0;
  Nanos until = 0;

  [[nodiscard]] Nanos length() const { return until - from; }
};

/// All the values that some unknown points in time can take together, as a closed difference-bound matrix
/// (Dill, "Timing assumptions and verification of finite-state concurrent systems", 1989). Readings of the loop's
/// clock are whole milliseconds, so bounds between two of them are rounded.
///
/// An instant that it makes has its earliest time as its offset, so offsets stay close to the real time.
class Zone {
 public:
  Zone();

  /// A point at or after `earliest`, related to no other. Only for the first one.
  Instant add_start(Nanos earliest);
  /// A point at or after each of `after`, and at most `width` past the latest of `within`. No value of the other
  /// points may be ruled out by that. It takes no delay to be up to `leeway` after them.
  Instant add_point(std::span<const Instant> after, std::span<const Instant> within, Nanos width, Nanos leeway = 0);
  /// The last whole millisecond at or before `time`.
  Instant add_reading(Instant time);

  /// An instant whose point has been looked up. It holds until a point is forgotten.
  struct Located {
    std::size_t index = 0;
    Nanos offset = 0;

    Located operator+(Nanos duration) const { return {index, offset + duration}; }
  };
  [[nodiscard]] Located locate(Instant instant) const { return {index_of(instant.anchor), instant.offset}; }

  /// The most that `first` can be later than `second`.
  [[nodiscard]] Nanos most_lead(Located first, Located second) const {
    return bound(first.index, second.index) + first.offset - second.offset;
  }
  [[nodiscard]] Nanos most_lead(Instant first, Instant second) const {
    return most_lead(locate(first), locate(second));
  }
  /// Every point can be at its earliest at once.
  [[nodiscard]] Nanos earliest(Located instant) const { return instant.offset - bound(0, instant.index); }
  [[nodiscard]] Nanos earliest(Instant instant) const { return earliest(locate(instant)); }

  /// Keeps the values in which `first` is not after `second`. Gives the longest move of an earliest time past
  /// its leeway, or nothing if no value is left; the zone is then of no use.
  std::optional<Span> require_not_after(Instant first, Instant second);

  void forget(Anchor anchor);
  void forget_all_but(std::span<const Instant> instants);

  [[nodiscard]] std::size_t size() const { return points_.size(); }

 private:
  friend class Outline;

  struct Point {
    Anchor anchor = kOrigin;
    bool is_whole = true;
    Nanos base = 0;
    Nanos leeway = 0;  ///< How far past `base` the ranges of latency that led to it can put it.
  };

  [[nodiscard]] std::size_t index_of(Anchor anchor) const;
  /// The most that point `row` can exceed point `column` by. Nothing is bounded against the origin, in column 0.
  [[nodiscard]] Nanos bound(std::size_t row, std::size_t column) const { return bounds_[row * stride_ + column]; }
  Nanos& bound(std::size_t row, std::size_t column) { return bounds_[row * stride_ + column]; }

  [[nodiscard]] Nanos latest_undelayed(Instant instant) const {
    return instant.offset + points_[index_of(instant.anchor)].leeway;
  }
  Instant append(Nanos base, bool is_whole, Nanos leeway);
  void widen(std::size_t stride);
  struct Cell {
    std::size_t row = 0;
    std::size_t column = 0;
  };
  bool tighten(Cell cell, Nanos most, std::vector<Cell>& to_round);

  std::vector<Point> points_;  ///< By anchor.
  std::vector<Nanos> bounds_;
  std::size_t stride_;
  Anchor last_anchor_ = kOrigin;
};

}  // namespace loopsim
