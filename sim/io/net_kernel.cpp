#include "io/net_kernel.hpp"

#include <algorithm>
#include <cerrno>
#include <utility>

namespace loopsim {

SocketId Kernel::open() {
  sockets_.try_emplace(++last_socket_);
  return last_socket_;
}

NetResult Kernel::connect(SocketId id, NetAddress address, Latency latency, Timing& timing) {
  Socket& socket = sockets_.at(id);
  socket.is_unix = address.is_path();
  socket.own_port = take_free_port();
  if (socket.is_unix && !find_listener(address)) return {ECONNREFUSED, socket.own_port};
  if (const int error = socket.is_unix ? 0 : assign_source(id, address)) return {error};
  socket.state = State::Connecting;
  socket.address = std::move(address);
  transmit(id, {PacketKind::Handshake}, latency, timing);
  return {0, socket.own_port};
}

std::optional<SocketId> Kernel::accept(SocketId listener) {
  std::vector<SocketId>& backlog = sockets_.at(listener).backlog;
  if (backlog.empty()) return {};
  const SocketId accepted = backlog.front();
  backlog.erase(backlog.begin());
  return accepted;
}

NetResult Kernel::send(SocketId id, std::int64_t bytes, Latency latency, Timing& timing) {
  Socket& socket = sockets_.at(id);
  if (socket.error != 0 && !socket.is_unix) return {take_error(id)};
  if (socket.state != State::Connected || socket.sent_end) return {EPIPE};
  const std::int64_t taken = std::min(bytes, socket.capacity() - socket.buffered);
  if (taken < bytes) socket.send_blocked = true;
  if (taken == 0) return {bytes == 0 ? 0 : EAGAIN};
  socket.buffered += taken;
  send_data(id, taken, latency, timing);
  return {0, taken};
}

NetResult Kernel::receive(SocketId id, std::int64_t room, Timing& timing) {
  Socket& socket = sockets_.at(id);
  if (socket.unread == 0) {
    if (socket.got_end) return {};
    if (socket.error != 0) return {take_error(id)};
    return {socket.state == State::Connected ? EAGAIN : 0};
  }
  const std::int64_t taken = std::min(room, socket.unread);
  socket.unread -= taken;
  if (Socket* sender = find(socket.peer)) {
    sender->buffered -= taken;
    if (sender->has_room() && std::exchange(sender->send_blocked, false)) wake(socket.peer, kWritable);
  }
  if (socket.unread == 0 && socket.acks.note_read()) release_held(socket.peer, timing);
  return {0, taken};
}

bool Kernel::peek(SocketId id) {
  const Socket& socket = sockets_.at(id);
  return socket.unread > 0 || socket.got_end || take_error(id) != 0 || socket.state == State::Unconnected;
}

int Kernel::shutdown(SocketId id, Latency latency, Timing& timing) {
  Socket& socket = sockets_.at(id);
  if (socket.state != State::Connected) return socket.is_unix ? 0 : ENOTCONN;
  socket.sent_end = true;
  transmit(id, {PacketKind::End, socket.peer}, latency, timing);
  wake(id, kHungUp);
  return 0;
}

void Kernel::close(SocketId id, bool reset, Latency latency, Timing& timing) {
  Socket& socket = sockets_.at(id);
  remove_bound(id);
  for (const SocketId waiting : std::exchange(socket.backlog, {})) close(waiting, true, latency, timing);
  if (socket.state == State::Connected) {
    if (reset || socket.unread > 0) {
      if (held_packet(id) != nullptr) take_first(id);
      transmit(id, {PacketKind::Reset, socket.peer}, latency, timing);
    } else {
      if (!socket.sent_end) transmit(id, {PacketKind::End, socket.peer}, latency, timing);
      // The peer of a Unix socket learns at once that it cannot write either.
      if (socket.is_unix) transmit(id, {PacketKind::Reset, socket.peer}, latency, timing);
    }
  }
  sockets_.erase(id);
}

void Kernel::set_no_delay(SocketId id, bool no_delay, Timing& timing) {
  sockets_.at(id).no_delay = no_delay;
  if (no_delay) release_held(id, timing);
}

int Kernel::take_error(SocketId id) { return std::exchange(sockets_.at(id).error, 0); }

void Kernel::watch(SocketId id, PollEvents events) {
  sockets_.at(id).watched = events;
  if (poll(id, events) != 0) ready_list_.add(id);
}

PollEvents Kernel::poll_watched(SocketId id) const {
  const auto found = sockets_.find(id);
  return found == sockets_.end() || found->second.watched == 0 ? 0 : poll(id, found->second.watched);
}

PollEvents Kernel::poll(SocketId id, PollEvents wanted) const {
  const auto found = sockets_.find(id);
  if (found == sockets_.end()) return 0;
  const Socket& socket = found->second;
  if (socket.state == State::Connecting) return 0;
  if (socket.state == State::Listening) return socket.backlog.empty() ? 0 : wanted & kReadable;
  if (socket.state == State::Unconnected || (socket.got_end && socket.sent_end)) return wanted | kHungUp;
  PollEvents events = 0;
  if (socket.unread > 0 || socket.got_end) events |= kReadable;
  if (socket.has_room() || socket.sent_end) events |= kWritable;
  return events & wanted;
}

void Kernel::fingerprint(Fingerprint& print) const {
  print.add_all(last_socket_, next_port_, sockets_.size(), in_flight_.size());
  for (const auto& [id, socket] : sockets_) {
    print.add_all(id, socket.state, socket.is_unix, socket.no_delay, socket.got_end, socket.sent_end,
                  socket.send_blocked, socket.watched, socket.error, socket.peer, socket.unread, socket.buffered,
                  socket.own_port, socket.address.host, socket.address.port, socket.backlog.size());
    print.add_all(socket.local.host, socket.local.port, socket.reuses_address);
    for (const SocketId waiting : socket.backlog) print.add(waiting);
    socket.acks.fingerprint(print);
  }
  for (const auto& [from, packets] : in_flight_) {
    print.add_all(from, packets.size());
    for (const Packet& packet : packets) {
      print.add_all(packet.kind, packet.to, packet.bytes, packet.awaits_ack);
      print.add_instant(packet.arrival);
    }
  }
  ready_list_.fingerprint(print);
}

Kernel::Socket* Kernel::find(SocketId id) {
  const auto found = sockets_.find(id);
  return found == sockets_.end() ? nullptr : &found->second;
}

void Kernel::wake(SocketId id, PollEvents events) {
  // A change of state wakes whoever watches, even if it then turns out that there is nothing to do.
  const PollEvents watched = sockets_.at(id).watched;
  if (watched != 0 && (events & (watched | kHungUp)) != 0) ready_list_.add(id);
}

}  // namespace loopsim
