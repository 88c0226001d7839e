#include "timing/outline.hpp"

namespace loopsim {
namespace {

/// Paths differ by a few microseconds of round trips. That only matters near the earliest times; far from them it
/// is well within the millisecond by which each allowance of stall is rounded up.
constexpr Nanos kNear = kMillisecond / 2;
constexpr Nanos kNegligible = 50 * kMicrosecond;

}  // namespace

Outline::Outline(const Zone& zone, Fingerprint& print) {
  struct Row {
    std::size_t index;
    Nanos offset;
  };
  thread_local std::vector<Row> rows;
  thread_local std::vector<std::size_t> row_after;
  rows.clear();
  row_after.assign(zone.size(), 0);
  for (const Instant instant : print.instants()) {
    const std::size_t index = zone.index_of(instant.anchor);
    const bool is_whole = zone.points_[index].is_whole;
    if (is_whole && row_after[index] != 0) {
      print.add_all(row_after[index], instant.offset - rows[row_after[index] - 1].offset);
      continue;
    }
    print.add(is_whole ? instant.offset % kMillisecond : -1);
    rows.push_back({index, instant.offset});
    row_after[index] = rows.size();
  }
  size_ = rows.size();
  bounds_.resize(size_ * (size_ + 1));
  Nanos* next = bounds_.data();
  for (const Row& row : rows) {
    for (const Row& column : rows) *next++ = zone.bound(row.index, column.index) + row.offset - column.offset;
  }
  for (const Row& row : rows) *next++ = row.offset - zone.bound(0, row.index);
  // The main thread can always dawdle, and need not use all its time. So it does not matter how late the first of
  // the two can be, nor how early the second.
  for (std::size_t other = 0; other < size_; ++other) {
    bounds_[(size_ - 2) * size_ + other] = bounds_[other * size_ + size_ - 1] = 0;
  }
}

bool Outline::covers(const Outline& other, Nanos reach) const {
  if (size_ != other.size_) return false;
  const Nanos* const earliest = &other.bounds_[size_ * size_];
  for (std::size_t row = 0; row < size_; ++row) {
    for (std::size_t column = 0; column < size_; ++column) {
      const Nanos own = bounds_[row * size_ + column];
      const Nanos excess = other.bounds_[row * size_ + column] - own;
      if (excess <= 0) continue;
      const Nanos distance = own - (earliest[row] - earliest[column]);
      if (distance < reach && (distance < kNear || excess > kNegligible)) return false;
    }
  }
  return true;
}

}  // namespace loopsim
