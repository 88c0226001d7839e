// The symbolic and the concrete clock must agree, whatever is asked of them.

#include <doctest/doctest.h>

#include <set>

#include "timing/concrete.hpp"
#include "timing/symbolic.hpp"
#include "timing/witness.hpp"

namespace loopsim {
namespace {

using Answers = std::vector<std::size_t>;

constexpr Nanos kStall = 8 * kMillisecond;

/// Asks the same questions of any clock.
Answers interrogate(Timing& timing, std::uint64_t seed) {
  Random random(seed);
  Answers answers;
  std::vector<Instant> deadlines{timing.read_loop_clock()};
  std::vector<Instant> ends;
  const auto any = [&random](const std::vector<Instant>& among) { return among[random.below(among.size())]; };
  for (std::uint32_t step = 1; step <= 12; ++step) {
    const Nanos whole = random.between(0, 4) * kMillisecond;
    const std::uint64_t kind = random.below(6);
    if (kind == 0) {
      timing.spend(random.between(0, 15) * 100 * kMicrosecond);
    } else if (kind == 1) {
      deadlines.push_back(timing.read_loop_clock() + whole);
    } else if (kind == 2) {
      const Instant first = any(deadlines);
      answers.push_back(timing.not_after(first, deadlines.back()) ? 1 : 0);
    } else if (kind == 3) {
      IoStep trip;
      trip.owner = step;
      trip.after = timing.observe();
      trip.latency = {whole, whole + random.between(0, 1) * kMillisecond};
      ends.push_back(timing.finish(trip));
    } else if (kind == 4) {
      const Instant wake = any(deadlines);
      std::vector<Instant> racers = ends;
      racers.push_back(timing.poll(Wake{wake, true}));
      answers.push_back(timing.earliest(racers, {}));
    } else {
      const Instant deadline = any(deadlines);
      answers.push_back(timing.not_after(deadline, timing.read_loop_clock()) ? 1 : 0);
    }
  }
  return answers;
}

/// Every sequence of answers, each checked against a replay of its witness.
std::set<Answers> all_answers(std::uint64_t seed) {
  std::set<Answers> found;
  std::vector<Picks> ways(1);
  while (!ways.empty()) {
    SymbolicTiming timing(kStall, nullptr);
    timing.force(ways.back());
    ways.pop_back();
    const Answers answers = interrogate(timing, seed);
    for (const Alternative& other : timing.take_alternatives()) ways.push_back(other.picks);
    const Witness witness = find_witness(timing.path()).value();
    ConcreteTiming replay(witness.schedule);
    REQUIRE(interrogate(replay, seed) == answers);
    REQUIRE(found.insert(answers).second);
  }
  return found;
}

TEST_CASE("the symbolic clock gives every answer that seeds give, and each has a witness") {
  std::size_t forked = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    CAPTURE(seed);
    const std::set<Answers> possible = all_answers(seed);
    forked += possible.size() > 1 ? 1 : 0;
    for (std::uint64_t draw = 0; draw < 100; ++draw) {
      const Schedule schedule = Schedule::seeded(draw, kStall);
      ConcreteTiming timing(schedule);
      REQUIRE(possible.contains(interrogate(timing, seed)));
    }
  }
  CHECK(forked > 200);
}

}  // namespace
}  // namespace loopsim
