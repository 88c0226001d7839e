#include <doctest/doctest.h>

#include <map>

#include "base/random.hpp"
#include "rig.hpp"

namespace loopsim::test {
namespace {

constexpr std::uint64_t kSeeds = 200;
constexpr HandleId kHandles = 12;

std::uint64_t fingerprint_of(const Network& network) {
  Fingerprint print;
  network.fingerprint(print);
  for (const Instant instant : print.instants()) print.add(instant.offset);
  return print.value();
}

Latency latency_for(std::uint64_t seed) { return seed % 2 == 0 ? Latency{} : Latency{0, 3 * kMillisecond}; }

void iterate(Rig& rig) {
  rig.pending();
  rig.poll();
  rig.closing();
  rig.timing.spend(kMillisecond);
}

}  // namespace

TEST_CASE("every byte arrives once and before the end, however reading and writing interleave") {
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Rig rig(kDefaultNode, latency_for(seed), Schedule::seeded(seed, kDefaultStall));
    rig.connect();
    rig.call(NetOp::Close, kServer);
    std::map<HandleId, std::int64_t> owed;
    int ends = 0;
    rig.on_event = [&](const NetEvent& event) {
      CHECK(event.error == 0);
      if (event.kind == NetEventKind::Data) owed[event.handle] -= event.value;
      if (event.kind != NetEventKind::End) return;
      CHECK(owed[event.handle] == 0);
      ++ends;
    };
    for (int step = 0; step < 30; ++step) {
      const HandleId id = random.one_in(2) ? kClient : kPeer;
      const std::int64_t bytes = random.between(1, random.one_in(8) ? 3'000'000 : 100);
      rig.call(NetOp::Write, id, bytes);
      owed[kClient + kPeer - id] += bytes;
      rig.call(random.one_in(3) ? NetOp::StopReading : NetOp::StartReading, id);
      if (random.one_in(2)) iterate(rig);
    }
    for (const HandleId id : {kClient, kPeer}) {
      rig.call(NetOp::StartReading, id);
      rig.call(NetOp::Shutdown, id);
    }
    for (int turn = 0; turn < 1000 && rig.network.is_active(); ++turn) iterate(rig);
    CHECK(ends == 2);
  }
}

TEST_CASE("under any calls a copy is independent, and closing everything leaves nothing alive") {
  constexpr std::uint64_t kOps = static_cast<std::uint64_t>(NetOp::AdoptPort) + 1;
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Rig rig(seed % 3 == 0 ? 10 : kDefaultNode, latency_for(seed), Schedule::seeded(seed, kDefaultStall));
    rig.connect();
    const Network copy = rig.network;
    const std::uint64_t before = fingerprint_of(copy);
    CHECK(fingerprint_of(rig.network) == before);
    const auto call_anything = [&] {
      const auto op = static_cast<NetOp>(random.below(kOps));
      const auto value = op == NetOp::Connect ? kPort : random.between(0, kHandles - 1);
      rig.call(op, static_cast<HandleId>(random.below(kHandles)), value);
    };
    rig.on_event = [&](const NetEvent&) { call_anything(); };
    for (int step = 0; step < 200; ++step) {
      call_anything();
      if (random.one_in(5)) iterate(rig);
    }
    rig.on_event = {};
    for (HandleId id = 0; id < kHandles + rig.next_accepted; ++id) rig.call(NetOp::Close, id);
    iterate(rig);
    CHECK_FALSE(rig.network.is_active());
    CHECK_FALSE(rig.network.has_pending());
    CHECK_FALSE(rig.network.has_closing());
    CHECK(fingerprint_of(copy) == before);
    CHECK(fingerprint_of(rig.network) != before);
  }
}

}  // namespace loopsim::test
