#include "confirm/bounds.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "../explore/example.hpp"
#include "base/random.hpp"
#include "generator.hpp"

namespace loopsim {
namespace {

/// What an injector on an infinitely fast machine would read, or with `random` one that is late where it may be.
std::vector<std::int64_t> follow(const Course& course, int margin_ms, Random* random = nullptr) {
  std::vector<std::int64_t> readings;
  for (const std::vector<Bound>& bounds : bounds_of(course, margin_ms)) {
    std::int64_t earliest = 0;
    std::int64_t latest = INT32_MAX;
    for (const Bound& bound : bounds) {
      const std::int64_t limit = readings[bound.earlier] + bound.ms;
      earliest = bound.is_upper ? earliest : std::max(earliest, limit);
      latest = bound.is_upper ? std::min(latest, limit) : latest;
    }
    REQUIRE(earliest <= latest);
    readings.push_back(std::min(latest, earliest + (random != nullptr && !bounds.empty() ? random->between(0, 3) : 0)));
  }
  return readings;
}

TEST_CASE("a deadline holds back the start of its timer, by as much more as the margin") {
  // A 10 ms timer starts at 1 and a 5 ms timer at 2. At 3 the first is due and the second is not.
  Course course;
  course.waypoints.resize(4);
  course.declared.resize(4);
  course.gaps = {{1, 3, 10}, {3, 2, -4}};
  CHECK(follow(course, 0) == std::vector<std::int64_t>{0, 0, 6, 10});
  CHECK(follow(course, 3) == std::vector<std::int64_t>{0, 0, 9, 10});
  course.declared[3] = 2 * kMillisecond;
  CHECK(follow(course, 3) == std::vector<std::int64_t>{0, 0, 8, 10});
}

TEST_CASE("any readings within their bounds keep every gap of a course") {
  std::size_t deadlines = 0;
  for (std::uint64_t seed = 1; seed <= 150; ++seed) {
    const Example example(generate_scenario(seed, Mix::RealNode), all_profiles()[seed % all_profiles().size()].node);
    const Course course = chart_course(*example.subject, example.settings, Schedule::seeded(seed, kDefaultStall));
    Random random(seed);
    const std::vector<std::int64_t> readings = follow(course, static_cast<int>(seed % 4), &random);
    for (const Gap& gap : course.gaps) {
      CAPTURE(seed);
      CHECK(course.waypoints[gap.to].value - course.waypoints[gap.from].value >= gap.ms);
      // A reading with no bounds follows from its neighbours.
      const auto reading = [&](std::uint32_t at) {
        return *std::max_element(readings.begin(), readings.begin() + at + 1);
      };
      CHECK(reading(gap.to) - reading(gap.from) >= gap.ms);
      deadlines += gap.is_deadline() ? 1 : 0;
    }
  }
  CHECK(deadlines > 100);
}

}  // namespace
}  // namespace loopsim
