#include <doctest/doctest.h>

#include <cstdlib>
#include <vector>

#include "example.hpp"
#include "generator.hpp"
#include "loop/loop.hpp"
#include "timing/concrete.hpp"

namespace loopsim {
namespace {

constexpr std::uint64_t kDefaultSeedCount = 300;

using Seeds = std::vector<std::uint64_t>;

/// LOOPSIM_ROUNDS overrides kDefaultSeedCount.
std::uint64_t get_seed_count() {
  const char* const text = std::getenv("LOOPSIM_ROUNDS");
  return text != nullptr ? std::stoull(text) : kDefaultSeedCount;
}

template <class Check>
void for_generated_examples(const Check& check) {
  for (std::uint64_t seed = 0; seed < get_seed_count(); ++seed) {
    const std::string text = generate_scenario(seed);
    const NodeVersion node = all_profiles()[seed % all_profiles().size()].node;
    INFO("seed ", seed, " on Node ", node, ": ", text);
    Example example(text, node);
    check(example, seed);
  }
}

/// Compares the seeds below kDefaultSeedCount that ran. A failure prints `actual` in the syntax of the expected list.
void check_seeds(const Seeds& actual, const Seeds& expected) {
  const auto format_seeds = [limit = std::min(get_seed_count(), kDefaultSeedCount)](const Seeds& seeds) {
    std::string text;
    for (const std::uint64_t seed : seeds) {
      if (seed < limit) text += std::to_string(seed) + ", ";
    }
    return text;
  };
  CHECK(format_seeds(actual) == format_seeds(expected));
}

/// Appends `seed` to `truncated_seeds` if `exploration` is incomplete, which only max_states may cause.
void record_truncation(const Exploration& exploration, const Example& example, std::uint64_t seed,
                       Seeds& truncated_seeds) {
  if (exploration.complete) return;
  REQUIRE_MESSAGE(exploration.states > example.options.max_states, exploration.limits.front());
  truncated_seeds.push_back(seed);
}

TEST_CASE("the search finds all that seeds find, and each of its schedules replays") {
  Seeds truncated_seeds;
  std::size_t racy_count = 0;
  for_generated_examples([&](Example& example, std::uint64_t seed) {
    example.options.stall = (seed % 5 < 2 ? 2 : 50) * kMillisecond;
    example.options.max_states = 100'000;
    const Exploration searched = example.explored();
    record_truncation(searched, example, seed, truncated_seeds);
    for (const Outcome& outcome : searched.outcomes) {
      const RunResult replay = run(*example.subject, example.settings, decode_schedule(encode(outcome.schedule)));
      REQUIRE(order_of(replay.output, replay.ending.exit_code) == order_of(outcome.output, outcome.exit_code));
    }
    const Orders possible = orders_of(searched);
    racy_count += seed < kDefaultSeedCount && possible.size() > 1 ? 1 : 0;
    if (!searched.complete) return;

    example.options.search = false;
    example.options.seeds = 500;
    for (const Outcome& outcome : example.explored().outcomes) {
      const std::string order = order_of(outcome.output, outcome.exit_code);
      CHECK_MESSAGE(possible.contains(order), "seed ", *outcome.seed, " gives ", order);
    }
  });
  check_seeds(truncated_seeds, {});
  if (get_seed_count() >= kDefaultSeedCount) CHECK(racy_count == 194);
}

TEST_CASE("merging and private I/O change no set of outcomes") {
  Seeds truncated_seeds;
  Seeds truncated_unreduced_seeds;
  for_generated_examples([&](Example& example, std::uint64_t seed) {
    example.options.max_states = 100'000;
    const Exploration merged = example.explored();
    record_truncation(merged, example, seed, truncated_seeds);
    if (!merged.complete) return;
    const Orders reduced = orders_of(merged);
    example.options.reduce = false;
    example.options.max_states = 5'000;
    const Exploration plain = example.explored();
    record_truncation(plain, example, seed, truncated_unreduced_seeds);
    for (const std::string& order : orders_of(plain)) CHECK_MESSAGE(reduced.contains(order), order);
    if (plain.complete) CHECK(plain.outcomes.size() == reduced.size());
  });
  check_seeds(truncated_seeds, {});
  // These have more than 5,000 states without reductions, so only the subset relation is checked.
  check_seeds(truncated_unreduced_seeds,
              {10,  11,  14,  27,  34,  35,  40,  45,  50,  53,  54,  58,  62,  73,  76,  77,  78,  83,  92,  97,
               106, 112, 113, 121, 122, 126, 127, 133, 134, 146, 151, 153, 154, 155, 156, 157, 161, 164, 169, 174,
               187, 188, 191, 197, 203, 205, 208, 214, 227, 230, 231, 260, 264, 282, 284, 289, 293, 294, 297});
}

TEST_CASE("a plain run is the same as one made step by step") {
  for_generated_examples([](Example& example, std::uint64_t /*seed*/) {
    const Schedule schedule = Schedule::nominal();
    const RunResult plain = run(*example.subject, example.settings, schedule);
    ConcreteTiming timing(schedule);
    Loop loop(*example.subject, Subject::Purpose::Replay, example.settings, timing);
    while (!loop.is_over()) loop.step();
    CHECK(plain.ending.output_hash == loop.ending().output_hash);
    CHECK(plain.order == loop.order());
    CHECK(plain.duration == timing.elapsed());
    CHECK(plain.delay == timing.delay());
  });
}

TEST_CASE("seeds give the same result on any number of threads") {
  Example example = Example::of_steps(R"({"op": "setTimeout", "then": ["t"]}, {"op": "readFile", "then": ["r"]},
                                         {"op": "setImmediate", "then": ["i"]})");
  example.options.search = false;
  example.options.seeds = 200'001;
  const Exploration alone = example.explored();
  example.options.jobs = 3;
  const Exploration together = example.explored();
  CHECK(together.seeds == example.options.seeds);
  REQUIRE(together.outcomes.size() == alone.outcomes.size());
  for (std::size_t index = 0; index < alone.outcomes.size(); ++index) {
    CHECK(together.outcomes[index].count == alone.outcomes[index].count);
    CHECK(together.outcomes[index].schedule == alone.outcomes[index].schedule);
  }
}

}  // namespace
}  // namespace loopsim
