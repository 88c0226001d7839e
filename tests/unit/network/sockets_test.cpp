#include <doctest/doctest.h>

#include "io/net_epoll.hpp"
#include "rig.hpp"

namespace loopsim::test {

TEST_CASE("a connection reaches the server before the client hears of it") {
  Rig rig;
  CHECK_FALSE(rig.network.in_use());
  const std::int64_t port = rig.call(NetOp::Listen, kServer).value;
  CHECK(rig.call(NetOp::Connect, kClient, port).value == port + 1);
  CHECK(rig.network.is_ready());
  CHECK(rig.poll() == "connection 1, connect 2");
  CHECK_FALSE(rig.network.is_ready());
  CHECK(rig.network.active_ids() == std::vector{kServer});
}

TEST_CASE("libuv 1.45 accepts one connection in each poll") {
  const auto first_poll = [](NodeVersion node) {
    Rig rig(node);
    rig.call(NetOp::Listen, kServer, kPort);
    for (const HandleId client : {7, 8}) rig.call(NetOp::Connect, client, kPort);
    return rig.poll();
  };
  CHECK(first_poll(18) == "connection 1, connection 1, connect 7, connect 8");
  CHECK(first_poll(20) == "connection 1, connect 7, connect 8");
}

TEST_CASE("a port is in use only where addresses overlap") {
  Rig rig;
  CHECK(rig.call(NetOp::Listen, 1, kPort, "127.0.0.1").error == 0);
  CHECK(rig.call(NetOp::Listen, 2, kPort, "::1").error == 0);
  CHECK(rig.call(NetOp::Listen, 3, kPort, "0.0.0.0").error == EADDRINUSE);
  CHECK(rig.call(NetOp::Listen, 4, kPort).error == EADDRINUSE);
  rig.call(NetOp::Close, 1);
  CHECK(rig.call(NetOp::Listen, 5, kPort, "0.0.0.0").error == 0);
}

TEST_CASE("bound sockets share a port until one of them listens") {
  Rig rig;
  for (const HandleId id : {1, 2}) CHECK(rig.call(NetOp::Bind, id, kPort).error == 0);
  CHECK(rig.call(NetOp::Listen, 1).error == 0);
  CHECK(rig.call(NetOp::Listen, 2).error == EADDRINUSE);
  CHECK(rig.call(NetOp::Bind, 3, kPort, "127.0.0.1").error == EADDRINUSE);
}

TEST_CASE("the port that connect assigns is in use until the client closes") {
  Rig rig;
  const std::int64_t port = rig.call(NetOp::Connect, kClient, kPort).value;
  CHECK(rig.call(NetOp::Listen, 4, port).error == EADDRINUSE);
  rig.call(NetOp::Close, kClient);
  CHECK(rig.call(NetOp::Listen, 5, port).error == 0);
}

TEST_CASE("clients with one local port must have different destinations") {
  Rig rig;
  rig.call(NetOp::Listen, kServer, kPort);
  for (const HandleId id : {7, 8}) rig.call(NetOp::Bind, id, kPort + 1);
  CHECK(rig.call(NetOp::Connect, 7, kPort).error == 0);
  CHECK(rig.call(NetOp::Connect, 8, kPort).error == EADDRNOTAVAIL);
  CHECK(rig.call(NetOp::Connect, 8, kPort, "127.0.0.2").error == 0);
}

TEST_CASE("a check for a pending read leaves data, but consumes a reset") {
  Rig rig;
  rig.connect();
  CHECK(rig.call(NetOp::HasPendingRead, kClient).value == 0);
  rig.call(NetOp::Write, kPeer, 1);
  CHECK(rig.call(NetOp::HasPendingRead, kClient).value == 1);
  CHECK(rig.poll() == "data 2=1");
  rig.call(NetOp::Reset, kPeer);
  CHECK(rig.call(NetOp::HasPendingRead, kClient).value == 1);
  CHECK(rig.poll() == "end 2");
}

TEST_CASE("a batch has 1,024 events, and the sockets that did not fit lead the next") {
  Rig rig;
  for (HandleId id = 1; id <= kMaxEventsPerBatch + 1; ++id) rig.call(NetOp::Connect, id, kPort);
  rig.on_event = [&rig](const NetEvent& event) { rig.call(NetOp::Close, event.handle); };
  CHECK(rig.poll().ends_with(failed("connect 1024", ECONNREFUSED)));
  CHECK(rig.network.has_served_full_batch());
  CHECK(rig.poll({.is_repeat = true}) == failed("connect 1025", ECONNREFUSED));
  CHECK_FALSE(rig.network.has_served_full_batch());
}

TEST_CASE("a port refuses in poll, and a path in the pending phase") {
  Rig rig;
  rig.call(NetOp::Connect, 1, kPort);
  rig.call(NetOp::FailConnect, 2, ENOENT);
  rig.call(NetOp::Connect, 3, kPathPort, "7");
  CHECK(rig.pending() == failed("connect 2", ENOENT) + ", " + failed("connect 3", ECONNREFUSED));
  CHECK(rig.poll() == failed("connect 1", ECONNREFUSED));
  CHECK_FALSE(rig.network.is_active());
}

TEST_CASE("writes merge, and the end comes a poll after the data") {
  Rig rig;
  rig.connect();
  CHECK(rig.call(NetOp::Write, kClient, 2).value == 0);
  rig.call(NetOp::Write, kClient, 3);
  rig.call(NetOp::Shutdown, kClient);
  CHECK(rig.call(NetOp::Write, kClient, 1).error == EPIPE);
  CHECK(rig.pending() == "shutdown 2");
  CHECK(rig.poll() == "data 3=5");
  CHECK(rig.poll() == "end 3");
  rig.call(NetOp::Write, kPeer, 4);
  CHECK(rig.poll() == "data 2=4");
}

TEST_CASE("closing with unread data resets the connection") {
  Rig rig;
  rig.connect();
  rig.call(NetOp::Write, kClient, 1);
  rig.call(NetOp::Close, kPeer);
  CHECK(rig.poll() == failed("end 2", ECONNRESET));
}

TEST_CASE("the second write to a closed peer fails") {
  Rig rig;
  rig.connect();
  rig.call(NetOp::Close, kPeer);
  CHECK(rig.call(NetOp::Write, kClient, 1).error == 0);
  CHECK(rig.call(NetOp::Write, kClient, 1).error == EPIPE);
}

TEST_CASE("a write that does not fit waits for the reader, or is cancelled") {
  Rig rig;
  rig.connect();
  rig.call(NetOp::StopReading, kPeer);
  CHECK(rig.call(NetOp::Write, kClient, 5'000'000).value > 0);
  CHECK(rig.poll().empty());
  SUBCASE("the reader resumes") {
    rig.call(NetOp::StartReading, kPeer);
    CHECK(rig.poll().find("write") == std::string::npos);
    CHECK(rig.poll().ends_with("write 2"));
  }
  SUBCASE("the writer closes") {
    rig.call(NetOp::Shutdown, kClient);
    rig.call(NetOp::Close, kClient);
    CHECK(rig.closing() == failed("write 2", ECANCELED) + ", " + failed("shutdown 2", ECANCELED) + ", close 2");
  }
}

TEST_CASE("handles close last first, and take no more calls") {
  Rig rig;
  rig.connect();
  for (const HandleId id : {kServer, kClient, HandleId{9}}) rig.call(NetOp::Close, id);
  CHECK(rig.call(NetOp::Write, kClient, 1).error == EBADF);
  CHECK(rig.call(NetOp::Close, 9).error == EBADF);
  rig.on_event = [&rig](const NetEvent&) { rig.call(NetOp::Close, kPeer); };
  CHECK(rig.closing() == "close 9, close 2, close 1");
  rig.on_event = {};
  CHECK(rig.closing() == "close 3");
}

TEST_CASE("latency delays each packet, and can part consecutive writes") {
  Rig rig(kDefaultNode, {5 * kMillisecond, 5 * kMillisecond});
  rig.connect();
  CHECK(rig.timing.elapsed() == 5 * kMillisecond);
  rig.call(NetOp::Write, kClient, 1);
  rig.timing.spend(2 * kMillisecond);
  rig.call(NetOp::Write, kClient, 2);
  CHECK(rig.poll().empty());
  CHECK(rig.sleep() == 10);
  CHECK(rig.poll() == "data 3=1");
  CHECK(rig.sleep() == 12);
  CHECK(rig.poll() == "data 3=2");
}

TEST_CASE("after an exchange, a second small write waits for the delayed acknowledgement") {
  Rig rig;
  rig.connect();
  rig.call(NetOp::Write, kClient, 1);
  rig.poll();
  rig.call(NetOp::Write, kPeer, 1);
  rig.poll();
  SUBCASE("by default") {
    rig.call(NetOp::Write, kClient, 2);
    rig.call(NetOp::Write, kClient, 3);
    CHECK(rig.poll() == "data 3=2");
    CHECK(rig.sleep() == 40);
    CHECK(rig.poll() == "data 3=3");
  }
  SUBCASE("but not with no delay") {
    rig.call(NetOp::SetNoDelay, kClient, 1);
    rig.call(NetOp::Write, kClient, 2);
    rig.call(NetOp::Write, kClient, 3);
    CHECK(rig.poll() == "data 3=5");
  }
}

}  // namespace loopsim::test
