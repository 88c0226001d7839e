#include "loop/list_queue.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "base/random.hpp"
#include "timing/concrete.hpp"

namespace loopsim {
namespace {

struct Entry {
  ListId list;
  Nanos expiry;
};

/// Random changes, to the queue and to a plain list in the order of arrival.
void compare_with_plain_list(std::uint64_t seed, std::uint64_t anchors) {
  const Schedule schedule = Schedule::nominal();
  ConcreteTiming timing(schedule);
  Random random(seed);
  ListQueue queue;
  std::vector<Entry> plain;
  for (int change = 0; change < 300; ++change) {
    // The concrete clock ignores anchors, but different ones take the queue's other way of comparing.
    Instant expiry{random.between(-3, 3), random.below(anchors)};
    if (plain.empty() || random.one_in(change < 150 ? 2 : 5)) {
      plain.push_back({queue.add(expiry, timing), expiry.offset});
    } else {
      const auto chosen = plain.begin() + random.between(0, std::ssize(plain) - 1);
      const Entry entry = *chosen;
      plain.erase(chosen);
      if (random.one_in(2)) {
        queue.remove(entry.list, timing);
      } else {
        expiry.offset = entry.expiry + random.between(0, 2);
        queue.postpone(entry.list, expiry, timing);
        plain.push_back({entry.list, expiry.offset});
      }
    }
    REQUIRE(queue.empty() == plain.empty());
    if (plain.empty()) continue;
    const Entry first = *std::ranges::min_element(plain, {}, &Entry::expiry);
    REQUIRE(queue.first() == first.list);
    REQUIRE(queue.first_expiry().offset == first.expiry);
    REQUIRE(std::ranges::equal(queue.oldest_first(), plain, {}, {}, &Entry::list));
  }
}

TEST_CASE("the first list has the earliest expiry, and has had it the longest") {
  for (std::uint64_t seed = 1; seed <= 40; ++seed) compare_with_plain_list(seed, 1 + seed % 3);
}

}  // namespace
}  // namespace loopsim
