#include "timing/zone.hpp"

#include <doctest/doctest.h>

namespace loopsim {
namespace {

Instant add_within(Zone& zone, Instant after, Nanos width) { return zone.add_point({&after, 1}, {&after, 1}, width); }

TEST_CASE("two readings of the clock differ by whole milliseconds") {
  Zone zone;
  const Instant start = zone.add_start(kMillisecond / 2);
  const Instant first = zone.add_reading(start);
  const Instant second = zone.add_reading(add_within(zone, start + 2300 * kMicrosecond, 0));
  CHECK(zone.most_lead(second, first) == 3 * kMillisecond);
  CHECK(zone.most_lead(first, second) == -2 * kMillisecond);
}

TEST_CASE("a requirement moves the earliest times, and says how far") {
  Zone zone;
  const Instant start = zone.add_start(0);
  const Instant one = add_within(zone, start, 50 * kMillisecond);
  const Instant other = add_within(zone, start + 20 * kMillisecond, 50 * kMillisecond);
  const Span moved = zone.require_not_after(other, one).value();
  CHECK(moved.from == 0);
  CHECK(moved.until == 20 * kMillisecond);
  CHECK(zone.earliest(one) == 20 * kMillisecond);
  CHECK(zone.most_lead(other, start) == 50 * kMillisecond);
  CHECK_FALSE(zone.require_not_after(one + 1, other));
}

TEST_CASE("what a forgotten point implied still holds") {
  Zone zone;
  const Instant start = zone.add_start(0);
  const Instant middle = add_within(zone, start + 3, 10);
  const Instant last = add_within(zone, middle + 4, 10);
  zone.forget(middle.anchor);
  CHECK(zone.size() == 3);
  CHECK(zone.most_lead(last, start) == 27);
  CHECK(zone.most_lead(start, last) == -7);
}

}  // namespace
}  // namespace loopsim
