#include "timing/zone.hpp"

#include <algorithm>
#include <cassert>
#include <limits>

namespace loopsim {
namespace {

/// Later than any run lasts, and small enough to add up.
constexpr Nanos kFar = Nanos{1} << 60U;
constexpr std::size_t kSparePoints = 4;

}  // namespace

Zone::Zone() : points_(1), bounds_(kSparePoints * kSparePoints), stride_(kSparePoints) {}

std::size_t Zone::index_of(Anchor anchor) const {
  // A binary search whose steps are no branches, since they cannot be predicted.
  std::size_t index = 0;
  for (std::size_t count = size(); count > 1; count -= count / 2) {
    index += points_[index + count / 2].anchor <= anchor ? count / 2 : 0;
  }
  assert(points_[index].anchor == anchor && "an instant was kept, but left out of a fingerprint");
  return index;
}

void Zone::widen(std::size_t stride) {
  bounds_.resize(stride * stride);
  for (std::size_t row = size() - 1; row > 0; --row) {
    std::copy_backward(&bound(row, 0), &bound(row, size()), &bounds_[row * stride + size()]);
  }
  stride_ = stride;
}

Instant Zone::append(Nanos base, bool is_whole, Nanos leeway) {
  const std::size_t added = size();
  if (added == stride_) widen(added + added / 8 + kSparePoints);
  points_.push_back({++last_anchor_, is_whole, base, leeway});
  bound(added, added) = bound(0, added) = 0;
  bound(added, 0) = kFar;
  return {base, last_anchor_};
}

Instant Zone::add_start(Nanos earliest) { return append(earliest, false, 0); }

Instant Zone::add_point(std::span<const Instant> after, std::span<const Instant> within, Nanos width, Nanos leeway) {
  Nanos base = 0;
  for (const Instant instant : after) base = std::max(base, earliest(instant));
  Nanos undelayed = base;
  for (const Instant instant : after) undelayed = std::max(undelayed, latest_undelayed(instant));
  const std::size_t added = size();
  const Instant point = append(base, false, std::min(undelayed - base + leeway, kFar));
  for (std::size_t other = 1; other < added; ++other) {
    bound(other, added) = kFar;
    bound(added, other) = -kFar;
  }
  for (const Instant instant : after) {
    const std::size_t index = index_of(instant.anchor);
    for (std::size_t other = 1; other < added; ++other) {
      bound(other, added) = std::min(bound(other, added), bound(other, index) - instant.offset + base);
    }
  }
  for (const Instant instant : within) {
    const std::size_t index = index_of(instant.anchor);
    const Nanos lead = instant.offset + width - base;
    for (std::size_t other = 1; other < added; ++other) {
      bound(added, other) = std::max(bound(added, other), std::min(bound(index, other) + lead, kFar));
    }
  }
  return point;
}

Instant Zone::add_reading(Instant time) {
  const Nanos base = floor_to_ms(earliest(time));
  const std::size_t source = index_of(time.anchor);
  const std::size_t added = size();
  const Instant reading = append(base, true, std::max<Nanos>(floor_to_ms(latest_undelayed(time)) - base, 0));
  const Nanos lead = time.offset - base;
  for (std::size_t other = 1; other < added; ++other) {
    const Nanos above = bound(source, other) + lead;
    const Nanos below = bound(other, source) - lead + kMillisecond - 1;
    bound(added, other) = points_[other].is_whole ? floor_to_ms(above) : above;
    bound(other, added) = points_[other].is_whole ? floor_to_ms(below) : below;
  }
  // The rounded bounds may give a shorter way to the other points.
  for (std::size_t other = 1; other < added; ++other) {
    if (points_[other].is_whole) continue;
    for (std::size_t whole = 1; whole < added; ++whole) {
      if (!points_[whole].is_whole) continue;
      bound(added, other) = std::min(bound(added, other), bound(added, whole) + bound(whole, other));
      bound(other, added) = std::min(bound(other, added), bound(other, whole) + bound(whole, added));
    }
  }
  return reading;
}

bool Zone::tighten(Cell cell, Nanos most, std::vector<Cell>& to_round) {
  const auto [first, second] = cell;
  if (points_[first].is_whole && points_[second].is_whole) most = floor_to_ms(most);
  if (most >= bound(first, second)) return true;
  if (most + bound(second, first) < 0) return false;
  thread_local std::vector<std::size_t> columns;
  columns.clear();
  for (std::size_t column = 1; column < size(); ++column) {
    if (most + bound(second, column) < bound(first, column)) columns.push_back(column);
  }
  const bool stays_whole = points_[first].is_whole && points_[second].is_whole;
  for (std::size_t row = 0; row < size(); ++row) {
    const Nanos to_second = bound(row, first) + most;
    if (to_second >= bound(row, second)) continue;
    const bool may_need_rounding = !stays_whole && points_[row].is_whole;
    for (const std::size_t column : columns) {
      const Nanos through = to_second + bound(second, column);
      if (through >= bound(row, column)) continue;
      bound(row, column) = through;
      if (may_need_rounding && points_[column].is_whole) to_round.push_back({row, column});
    }
  }
  return true;
}

std::optional<Span> Zone::require_not_after(Instant first, Instant second) {
  thread_local std::vector<Nanos> before;
  thread_local std::vector<Cell> to_round;
  before.assign(bounds_.begin(), bounds_.begin() + static_cast<std::ptrdiff_t>(size()));
  to_round.clear();
  if (!tighten({index_of(first.anchor), index_of(second.anchor)}, second.offset - first.offset, to_round)) return {};
  while (!to_round.empty()) {
    const Cell cell = to_round.back();
    to_round.pop_back();
    if (!tighten(cell, bound(cell.row, cell.column), to_round)) return {};
  }
  Span longest;
  for (std::size_t index = 1; index < size(); ++index) {
    // What a reading was taken from may have been just short of the next millisecond.
    const Point& point = points_[index];
    const Span move{point.base + std::max(-before[index], point.leeway) + (point.is_whole ? kMillisecond : 0),
                    point.base - bound(0, index)};
    if (move.length() > longest.length()) longest = move;
  }
  return longest;
}

void Zone::forget(Anchor anchor) {
  const std::size_t gone = index_of(anchor);
  for (std::size_t row = 0; row < size(); ++row) {
    for (std::size_t column = gone + 1; column < size(); ++column) bound(row, column - 1) = bound(row, column);
  }
  for (std::size_t row = gone + 1; row < size(); ++row) std::copy_n(&bound(row, 0), size(), &bound(row - 1, 0));
  points_.erase(points_.begin() + static_cast<std::ptrdiff_t>(gone));
}

/// Leaves no room to spare, because the search may now store a copy.
void Zone::forget_all_but(std::span<const Instant> instants) {
  thread_local std::vector<std::size_t> kept;
  kept.assign(size(), 0);
  for (const Instant instant : instants) {
    const std::size_t index = index_of(instant.anchor);
    kept[index] = index;
  }
  kept.erase(std::remove(kept.begin() + 1, kept.end(), 0), kept.end());
  Nanos* next = bounds_.data();
  for (std::size_t row = 0; row < kept.size(); ++row) {
    const Nanos* const from = &bound(kept[row], 0);
    for (const std::size_t column : kept) *next++ = from[column];
    points_[row] = points_[kept[row]];
  }
  stride_ = kept.size();
  points_.resize(stride_);
  bounds_.resize(stride_ * stride_);
}

}  // namespace loopsim
