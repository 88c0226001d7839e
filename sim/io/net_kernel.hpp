#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "io/net_acks.hpp"
#include "io/net_address.hpp"
#include "io/net_epoll.hpp"
#include "timing/timing.hpp"

namespace loopsim {

/// What a sender can write before its peer reads, as measured with Linux's default settings.
inline constexpr std::int64_t kTcpBufferBytes = 3'900'000;
inline constexpr std::int64_t kUnixBufferBytes = 219'264;

/// Free ports are handed out in order, from this range.
inline constexpr std::int64_t kFirstFreePort = 40'000;
inline constexpr std::int64_t kLastFreePort = 60'999;

/// Linux's side of loopback sockets: the system calls, and the packets between them. A value.
/// A packet with no declared latency arrives before the call that sends it returns.
class Kernel {
 public:
  SocketId open();
  /// The results of these three are those of the NetOp of the same name. `listen` needs a bound socket.
  NetResult bind(SocketId id, NetAddress address);
  NetResult listen(SocketId id);
  NetResult connect(SocketId id, NetAddress address, Latency latency, Timing& timing);
  std::optional<SocketId> accept(SocketId listener);
  /// Gives the number of bytes taken, or EAGAIN.
  NetResult send(SocketId id, std::int64_t bytes, Latency latency, Timing& timing);
  /// Gives the number of bytes read, 0 at the end, or EAGAIN.
  NetResult receive(SocketId id, std::int64_t room, Timing& timing);
  /// Whether `receive` would give anything but EAGAIN. As with MSG_PEEK, data stays, but an error is consumed.
  bool peek(SocketId id);
  /// Gives an errno value.
  int shutdown(SocketId id, Latency latency, Timing& timing);
  void close(SocketId id, bool reset, Latency latency, Timing& timing);
  void set_no_delay(SocketId id, bool no_delay, Timing& timing);
  int take_error(SocketId id);
  [[nodiscard]] std::int64_t client_port(SocketId id) const { return sockets_.at(id).address.port; }

  /// Registers the socket with epoll, or changes the events that it is registered for.
  void watch(SocketId id, PollEvents events);
  void unwatch(SocketId id) { sockets_.at(id).watched = 0; }
  /// The events that epoll reports for the socket, given those that it is registered for.
  [[nodiscard]] PollEvents poll_watched(SocketId id) const;
  /// Which of `wanted` hold now, and whether it has hung up. Nothing for a socket that is closed.
  [[nodiscard]] PollEvents poll(SocketId id, PollEvents wanted) const;
  [[nodiscard]] ReadyList& ready_list() { return ready_list_; }
  [[nodiscard]] const ReadyList& ready_list() const { return ready_list_; }

  void add_arrivals(std::vector<Instant>& instants) const;
  /// Delivers the packets that have arrived by then, in the order of their arrival.
  void advance(Instant until, Timing& timing);

  void fingerprint(Fingerprint& print) const;

 private:
  enum class State : std::uint8_t { Unconnected, Listening, Connecting, Connected };

  struct Socket {
    State state = State::Unconnected;
    bool is_unix = false;
    bool reuses_address = false;  ///< SO_REUSEADDR, which libuv sets when it binds a TCP socket.
    bool no_delay = false;
    bool got_end = false;
    bool sent_end = false;
    bool send_blocked = false;  ///< The buffer filled, so the sender is woken when there is room.
    PollEvents watched = 0;
    int error = 0;
    SocketId peer = 0;
    std::uint32_t packets = 0;  ///< Numbers its IoSteps.
    std::int64_t unread = 0;
    std::int64_t buffered = 0;  ///< Sent, but not yet read by the peer.
    std::int64_t own_port = 0;
    NetAddress local;    ///< Port 0 while it is not bound.
    NetAddress address;  ///< Where it connects to. Once accepted, the client's port.
    std::vector<SocketId> backlog;
    Acknowledger acks;

    [[nodiscard]] std::int64_t capacity() const { return is_unix ? kUnixBufferBytes : kTcpBufferBytes; }
    [[nodiscard]] bool has_room() const { return buffered <= capacity() * (is_unix ? 3 : 8) / 12; }
  };

  enum class PacketKind : std::uint8_t { Handshake, Data, End, Reset };

  struct Packet {
    PacketKind kind = PacketKind::Data;
    SocketId to = 0;
    std::int64_t bytes = 0;
    bool awaits_ack = false;  ///< It leaves earlier if the peer acknowledges.
    Instant arrival{};
  };

  Socket* find(SocketId id);
  std::int64_t take_free_port();
  [[nodiscard]] std::span<const SocketId> find_bound(std::int64_t port) const;
  [[nodiscard]] bool is_in_use(const NetAddress& address, SocketId except) const;
  void add_bound(SocketId id, NetAddress address);
  void remove_bound(SocketId id);
  int assign_source(SocketId id, const NetAddress& destination);
  [[nodiscard]] std::optional<SocketId> find_listener(const NetAddress& address) const;
  void wake(SocketId id, PollEvents events);

  void send_data(SocketId id, std::int64_t bytes, Latency latency, Timing& timing);
  void transmit(SocketId from, Packet packet, Latency latency, Timing& timing);
  void launch(SocketId from, Packet packet, Instant after, Latency latency, Timing& timing);
  Packet* held_packet(SocketId from);
  void release_held(SocketId from, Timing& timing);
  Packet take_first(SocketId from);

  void deliver(SocketId from, const Packet& packet, Instant at);
  void shake_hands(SocketId client);
  void break_connection(SocketId id);

  std::map<SocketId, Socket> sockets_;
  std::vector<SocketId> bound_;                        ///< Sorted by local port; within one port, oldest first.
  std::map<SocketId, std::vector<Packet>> in_flight_;  ///< By sender, oldest first; never empty.
  ReadyList ready_list_;
  SocketId last_socket_ = 0;
  std::int64_t next_port_ = kFirstFreePort;
};

}  // namespace loopsim
