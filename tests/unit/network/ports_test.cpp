#include <doctest/doctest.h>

#include "rig.hpp"

namespace loopsim::test {
namespace {

void open_channel(Rig& rig, HandleId first, HandleId second) {
  rig.call(NetOp::OpenChannel, first, second);
  rig.call(NetOp::StartReading, first);
  rig.call(NetOp::StartReading, second);
}

}  // namespace

TEST_CASE("ports are served in the order of their creation") {
  Rig rig;
  open_channel(rig, 7, 8);
  open_channel(rig, 1, 2);
  for (const HandleId from : {1, 7, 8, 7}) rig.call(NetOp::Post, from);
  CHECK(rig.poll() == "message 7, message 8, message 8, message 2");
  CHECK_FALSE(rig.network.is_active());
}

TEST_CASE("a reply reaches a later port in the same poll, and an earlier one in the next") {
  Rig rig;
  open_channel(rig, 1, 2);
  rig.on_event = [&rig](const NetEvent& event) { rig.call(NetOp::Post, event.handle); };
  rig.call(NetOp::Post, 1);
  CHECK(rig.poll() == "message 2");
  CHECK(rig.poll() == "message 1, message 2");
}

TEST_CASE("a port that feeds itself yields after 1000 messages") {
  Rig rig;
  open_channel(rig, 1, 2);
  int messages = 0;
  rig.on_event = [&](const NetEvent&) {
    ++messages;
    rig.call(NetOp::Post, 1);
  };
  rig.call(NetOp::Post, 1);
  rig.poll();
  CHECK(messages == 1000);
  CHECK(rig.network.has_messages());
}

TEST_CASE("an interrupted port yields to later ports, and goes on in the next poll") {
  Rig rig;
  open_channel(rig, 1, 2);
  rig.on_event = [&rig](const NetEvent&) { rig.network.interrupt_port(); };
  for (const HandleId from : {2, 2, 1}) rig.call(NetOp::Post, from);
  CHECK(rig.poll() == "message 1, message 2");
  CHECK(rig.poll() == "message 1");
}

TEST_CASE("a port closes after its peer, once its messages are taken") {
  Rig rig;
  rig.call(NetOp::OpenChannel, 1, 2);
  rig.call(NetOp::Post, 1);
  rig.call(NetOp::Close, 1);
  CHECK(rig.closing() == "close 1");
  CHECK(rig.poll().empty());
  CHECK_FALSE(rig.network.has_closing());
  rig.call(NetOp::StartReading, 2);
  CHECK(rig.poll() == "message 2");
  CHECK(rig.closing() == "close 2");
}

TEST_CASE("a transferred port keeps its messages and its peer") {
  Rig rig;
  rig.call(NetOp::OpenChannel, 1, 2);
  rig.call(NetOp::Post, 1);
  rig.call(NetOp::TransferPort, 2, 3);
  rig.call(NetOp::Post, 1);
  CHECK(rig.closing() == "close 2");
  rig.call(NetOp::AdoptPort, 3);
  CHECK(rig.call(NetOp::TakeMessage, 3).value == 1);
  rig.call(NetOp::StartReading, 3);
  CHECK(rig.poll() == "message 3");
  CHECK(rig.call(NetOp::TakeMessage, 3).value == 0);
}

}  // namespace loopsim::test
