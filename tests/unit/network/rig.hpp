#pragma once

#include <cerrno>
#include <functional>
#include <string>
#include <utility>

#include "io/network.hpp"
#include "timing/concrete.hpp"

namespace loopsim::test {

inline constexpr HandleId kServer = 1;
inline constexpr HandleId kClient = 2;
inline constexpr HandleId kPeer = 3;
inline constexpr std::int64_t kPort = 80;

/// Drives a Network as the loop does. Each pass gives its events as text, such as "data 3=5, end 2!104":
/// the kind, the handle, and then a number of bytes or an errno value.
class Rig {
 public:
  explicit Rig(NodeVersion node = kDefaultNode, Latency latency = {}, Schedule schedule = {})
      : schedule_(std::move(schedule)),
        profile_(nearest_profile(node)),
        timing(schedule_),
        network(profile_, latency) {}

  NetResult call(NetOp op, HandleId handle, std::int64_t value = 0, std::string data = {}) {
    return network.call({op, handle, value, std::move(data)}, timing);
  }

  /// Leaves kClient and kPeer connected, reading, and off the ready list.
  void connect() {
    call(NetOp::Listen, kServer, kPort);
    call(NetOp::Connect, kClient, kPort);
    while (poll().empty()) sleep();
    call(NetOp::StartReading, kClient);
    call(NetOp::StartReading, kPeer);
    poll();
  }

  std::string pending() {
    network.begin_pending();
    return take(&Network::next_pending);
  }

  std::string poll(PoolNews pool = {}) {
    network.take_snapshot(timing.poll({}), timing, pool);
    std::string log;
    for (bool woken = pool.calls_back || network.has_messages(); woken || network.has_ready_socket();) {
      if (woken && network.wake_up_is_next(false, timing)) {
        woken = false;
        network.begin_messages();
        append(log, pool.calls_back ? "pool" : "");
        append(log, take(&Network::next_message));
      } else {
        network.serve_socket();
        append(log, take(&Network::next_served));
      }
    }
    return log;
  }

  std::string closing() {
    network.begin_closing();
    return take(&Network::next_closed);
  }

  /// Waits for the next packet, and gives the time in whole milliseconds.
  Nanos sleep() {
    std::vector<Instant> arrivals;
    network.add_arrivals(arrivals);
    timing.poll(Wake{arrivals.at(timing.earliest(arrivals, {}))});
    return timing.elapsed() / kMillisecond;
  }

 private:
  Schedule schedule_;
  Profile profile_;

 public:
  ConcreteTiming timing;
  Network network;
  HandleId next_accepted = kPeer;
  std::function<void(const NetEvent&)> on_event;

 private:
  static void append(std::string& log, const std::string& more) {
    if (!more.empty()) log += (log.empty() ? "" : ", ") + more;
  }

  std::string take(std::optional<NetEvent> (Network::*next)(Timing&)) {
    std::string log;
    while (const std::optional<NetEvent> event = (network.*next)(timing)) {
      std::string text = std::string(name_of(event->kind)) + " " + std::to_string(event->handle);
      if (event->kind == NetEventKind::Data) text += "=" + std::to_string(event->value);
      if (event->error != 0) text += "!" + std::to_string(event->error);
      append(log, text);
      if (event->kind == NetEventKind::Connection) call(NetOp::Accept, next_accepted++, event->handle);
      if (on_event) on_event(*event);
    }
    return log;
  }
};

inline std::string failed(const std::string& event, int error) { return event + "!" + std::to_string(error); }

}  // namespace loopsim::test
