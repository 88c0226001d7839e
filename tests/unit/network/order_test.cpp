#include <doctest/doctest.h>

#include <set>

#include "rig.hpp"

namespace loopsim::test {
namespace {

using Orders = std::set<std::string>;

constexpr PoolNews kJobIsDone{true, false};

/// What `play` gives under each answer to one of its first choices, unless that is a task of the engine's.
Orders orders_of(const std::function<std::string(Rig&)>& play) {
  Orders orders;
  for (std::uint32_t trial = 0; trial < 8; ++trial) {
    Schedule schedule;
    schedule.choices = {{trial / 4, trial % 4}};
    Rig rig(kDefaultNode, {}, schedule);
    rig.connect();
    const std::string order = play(rig);
    if (rig.timing.engine_task() == EngineTask::None) orders.insert(order);
  }
  return orders;
}

}  // namespace

TEST_CASE("sockets are served in the order in which they became ready") {
  CHECK(orders_of([](Rig& rig) {
          rig.call(NetOp::Write, kClient, 1);
          rig.call(NetOp::Write, kPeer, 1);
          return rig.poll();
        }) == Orders{"data 3=1, data 2=1"});
}

TEST_CASE("a socket that the last poll served leads the next") {
  CHECK(orders_of([](Rig& rig) {
          rig.call(NetOp::Write, kPeer, 1);
          rig.poll();
          rig.call(NetOp::Write, kClient, 1);
          rig.call(NetOp::Write, kPeer, 1);
          return rig.poll();
        }) == Orders{"data 2=1, data 3=1"});
}

TEST_CASE("a job races only with what became ready after it was submitted") {
  CHECK(orders_of([](Rig& rig) {
          rig.call(NetOp::Write, kClient, 1);
          rig.network.expect_wake_up();
          rig.call(NetOp::Write, kPeer, 1);
          return rig.poll(kJobIsDone);
        }) == Orders{"data 3=1, data 2=1, pool", "data 3=1, pool, data 2=1"});
}

TEST_CASE("a wake-up that nobody saw may still lead the next poll") {
  CHECK(orders_of([](Rig& rig) {
          rig.poll({false, true});
          rig.call(NetOp::Write, kClient, 1);
          rig.network.expect_wake_up();
          return rig.poll(kJobIsDone);
        }) == Orders{"data 3=1, pool", "pool, data 3=1"});
}

TEST_CASE("where Node's start-up wakes the first poll, the wake-up leads the second") {
  const auto second_poll = [](NodeVersion node) {
    Rig rig(node);
    rig.call(NetOp::Listen, kServer, kPort);
    rig.call(NetOp::OpenChannel, 8, 9);
    rig.call(NetOp::StartReading, 9);
    rig.poll({false, false, true});
    rig.call(NetOp::Connect, kClient, kPort);
    rig.call(NetOp::Post, 8);
    return rig.poll();
  };
  CHECK(second_poll(20) == "connection 1, message 9, connect 2");
  CHECK(second_poll(24) == "message 9, connection 1, connect 2");
}

TEST_CASE("a message takes its place among the sockets when it is posted") {
  CHECK(orders_of([](Rig& rig) {
          rig.call(NetOp::OpenChannel, 8, 9);
          rig.call(NetOp::StartReading, 9);
          rig.call(NetOp::Write, kClient, 1);
          rig.call(NetOp::Post, 8);
          rig.call(NetOp::Write, kPeer, 1);
          return rig.poll();
        }) == Orders{"data 3=1, message 9, data 2=1"});
}

}  // namespace loopsim::test
