#include "io/pool.hpp"

#include <doctest/doctest.h>

#include <vector>

#include "io/pool_size.hpp"
#include "timing/concrete.hpp"

namespace loopsim {
namespace {

using Ids = std::vector<HandleId>;

struct TimedJob {
  Nanos duration_ms;
  bool is_lookup = false;
};

/// Submits `jobs` with ids from 1, and returns the ids in the order of completion.
Ids run_jobs(unsigned pool_size, const std::vector<TimedJob>& jobs) {
  const Schedule schedule;
  const Profile profile = nearest_profile(kDefaultNode);
  ConcreteTiming timing(schedule);
  Pool pool(profile, pool_size, {}, {});
  HandleId id = 0;
  for (const auto& [duration_ms, is_lookup] : jobs) {
    const Latency latency{duration_ms * kMillisecond, duration_ms * kMillisecond};
    pool.submit({.id = ++id, .name = "job", .file = nullptr, .latency = latency, .is_lookup = is_lookup}, timing);
  }
  while (pool.pass_moment_by(timing.now() + kDay, timing)) continue;
  return pool.finished_ids();
}

}  // namespace

TEST_CASE("queued jobs overtake each lookup after the first") {
  CHECK(run_jobs(1, {{1}, {1, true}, {1, true}, {1, true}, {1}, {1}}) == Ids{1, 2, 5, 6, 3, 4});
  CHECK(run_jobs(1, {{1}, {1, true}, {1}, {1, true}, {1}}) == Ids{1, 2, 3, 5, 4});
}

TEST_CASE("a lookup that waits for the limit on lookups moves behind the queued jobs") {
  CHECK(run_jobs(2, {{10, true}, {1}, {1, true}, {100}, {5}}) == Ids{2, 1, 5, 3, 4});
}

TEST_CASE("UV_THREADPOOL_SIZE is parsed as by libuv") {
  CHECK(parse_pool_size(" 8 threads") == 8);
  CHECK(parse_pool_size("2.9") == 2);
  for (const char* value : {"", "0", "many", "0x10"}) CHECK(parse_pool_size(value) == 1);
  for (const char* value : {"-1", "1025"}) CHECK(parse_pool_size(value) == kMaxPoolSize);
  CHECK(parse_pool_size("4294967298") == 2);
  CHECK(parse_pool_size("0000000000000002") == kDefaultPoolSize);
}

}  // namespace loopsim
