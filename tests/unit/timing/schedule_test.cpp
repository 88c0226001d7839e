#include "timing/schedule.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/random.hpp"

namespace loopsim {
namespace {

Schedule random_schedule(Random& random) {
  Schedule schedule = random.one_in(2) ? Schedule::seeded(random.next(), random.between(0, 1'000'000'000)) : Schedule{};
  schedule.node = static_cast<int>(random.between(10, 26));
  schedule.start = random.between(0, kMillisecond - 1);
  const auto index = [&random] { return static_cast<std::uint32_t>(random.next() >> random.between(32, 63)); };
  for (auto left = random.below(5); left > 0; --left) schedule.holds.push_back({index(), index(), index()});
  std::sort(schedule.holds.begin(), schedule.holds.end());
  for (auto left = random.below(3); left > 0; --left) schedule.choices.push_back({index(), index()});
  for (auto left = random.below(3); left > 0; --left) schedule.clock_readings.push_back({index(), index()});
  if (random.one_in(2)) schedule.trail = Trail{index(), 4, {1, 255, 7}, 65535};
  return schedule;
}

TEST_CASE("a schedule survives being written and read") {
  Random random(1);
  for (int round = 0; round < 500; ++round) {
    const Schedule schedule = random_schedule(random);
    REQUIRE(decode_schedule(encode(schedule)) == schedule);
  }
}

TEST_CASE("a schedule that was cut short is refused") {
  Random random(2);
  for (int round = 0; round < 100; ++round) {
    const std::string text = encode(random_schedule(random));
    for (std::size_t length = 0; length < text.size(); ++length) {
      REQUIRE_THROWS_AS(decode_schedule(text.substr(0, length)), InputError);
    }
  }
}

TEST_CASE("a schedule of a newer format is refused by name") {
  CHECK_THROWS_WITH(decode_schedule("2.AAAA"),
                    "the schedule has format 2, and this loopsim reads format 1; use a newer loopsim");
}

}  // namespace
}  // namespace loopsim
