// The part of Kernel that carries packets from one socket to another.

#include <cerrno>

#include "io/net_kernel.hpp"

namespace loopsim {
namespace {

/// Nagle's algorithm holds back only what is less than a segment, and loopback's are large.
constexpr std::int64_t kSegmentBytes = 32'768;

}  // namespace

void Kernel::add_arrivals(std::vector<Instant>& instants) const {
  for (const auto& [from, packets] : in_flight_) instants.push_back(packets.front().arrival);
}

void Kernel::advance(Instant until, Timing& timing) {
  std::vector<SocketId> senders;
  std::vector<Instant> arrivals;
  const auto consider = [&](SocketId from) {
    const auto flow = in_flight_.find(from);
    if (flow == in_flight_.end() || !timing.not_after(flow->second.front().arrival, until)) return;
    senders.push_back(from);
    arrivals.push_back(flow->second.front().arrival);
  };
  for (const auto& flow : in_flight_) consider(flow.first);
  while (!senders.empty()) {
    const auto first = static_cast<std::ptrdiff_t>(timing.earliest(arrivals, {}));
    const SocketId from = *(senders.begin() + first);
    senders.erase(senders.begin() + first);
    arrivals.erase(arrivals.begin() + first);
    const Packet packet = take_first(from);
    if (Socket* receiver = packet.awaits_ack ? find(packet.to) : nullptr) receiver->acks.note_timeout();
    deliver(from, packet, packet.arrival);
    consider(from);
  }
}

void Kernel::send_data(SocketId id, std::int64_t bytes, Latency latency, Timing& timing) {
  const Socket& socket = sockets_.at(id);
  Socket* peer = find(socket.peer);
  if (peer != nullptr && !latency.declared()) {
    if (Packet* held = held_packet(id)) {
      held->bytes += bytes;
      if (held->bytes >= kSegmentBytes) release_held(id, timing);
      return;
    }
    const bool may_wait = !socket.no_delay && bytes < kSegmentBytes && !in_flight_.contains(id);
    if (const auto since = may_wait ? peer->acks.unacknowledged(timing.mark(), timing) : std::nullopt) {
      launch(id, {PacketKind::Data, socket.peer, bytes, true}, *since, kAckDelay, timing);
      return;
    }
  }
  transmit(id, {PacketKind::Data, socket.peer, bytes}, latency, timing);
}

void Kernel::transmit(SocketId from, Packet packet, Latency latency, Timing& timing) {
  release_held(from, timing);
  if (latency.declared() || in_flight_.contains(from)) {
    launch(from, packet, timing.observe(), latency, timing);
  } else {
    deliver(from, packet, timing.mark());
  }
  // Every packet carries an acknowledgement.
  sockets_.at(from).acks.note_answer(timing.mark());
  release_held(packet.to, timing);
}

void Kernel::launch(SocketId from, Packet packet, Instant after, Latency latency, Timing& timing) {
  IoStep step;
  step.owner = kFirstNetworkOwner + from;
  step.index = sockets_.at(from).packets++;
  step.after = after;
  step.latency = latency;
  packet.arrival = timing.finish(step);
  // A packet that is quicker than the one before it waits for that one, as only the first of a sender can arrive.
  in_flight_[from].push_back(packet);
}

Kernel::Packet* Kernel::held_packet(SocketId from) {
  const auto flow = in_flight_.find(from);
  return flow != in_flight_.end() && flow->second.front().awaits_ack ? &flow->second.front() : nullptr;
}

void Kernel::release_held(SocketId from, Timing& timing) {
  if (held_packet(from) != nullptr) deliver(from, take_first(from), timing.mark());
}

Kernel::Packet Kernel::take_first(SocketId from) {
  std::vector<Packet>& packets = in_flight_.at(from);
  const Packet first = packets.front();
  packets.erase(packets.begin());
  if (packets.empty()) in_flight_.erase(from);
  return first;
}

void Kernel::deliver(SocketId from, const Packet& packet, Instant at) {
  if (packet.kind == PacketKind::Handshake) {
    shake_hands(from);
    return;
  }
  Socket* receiver = find(packet.to);
  if (receiver == nullptr || receiver->state != State::Connected) {
    if (packet.kind == PacketKind::Data) break_connection(from);
  } else if (packet.kind == PacketKind::Data) {
    receiver->unread += packet.bytes;
    const Socket* sender = find(from);
    if (sender != nullptr && !sender->no_delay && !sender->is_unix) receiver->acks.note_segment(at);
    wake(packet.to, kReadable);
  } else if (packet.kind == PacketKind::End) {
    receiver->got_end = true;
    receiver->acks = {};
    wake(packet.to, kHungUp);
  } else {
    break_connection(packet.to);
  }
}

void Kernel::shake_hands(SocketId client) {
  Socket* socket = find(client);
  if (socket == nullptr) return;
  if (const std::optional<SocketId> listener = find_listener(socket->address)) {
    socket->state = State::Connected;
    socket->peer = open();
    Socket& accepted = sockets_.at(socket->peer);
    accepted.state = State::Connected;
    accepted.is_unix = socket->is_unix;
    accepted.peer = client;
    accepted.address.port = socket->own_port;
    sockets_.at(*listener).backlog.push_back(socket->peer);
    wake(*listener, kReadable);
  } else if (socket->reuses_address && socket->local == socket->address) {
    // TCP's simultaneous open connects the socket to itself.
    socket->state = State::Connected;
    socket->peer = client;
  } else {
    socket->state = State::Unconnected;
    socket->error = ECONNREFUSED;
  }
  wake(client, kHungUp);
}

void Kernel::break_connection(SocketId id) {
  Socket* socket = find(id);
  if (socket == nullptr || socket->state != State::Connected) return;
  socket->state = State::Unconnected;
  socket->error = socket->got_end ? EPIPE : ECONNRESET;
  if (socket->is_unix && socket->got_end) socket->error = 0;
  wake(id, kHungUp);
}

}  // namespace loopsim
