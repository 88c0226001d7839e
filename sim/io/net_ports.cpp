#include "io/net_ports.hpp"

#include <algorithm>
#include <utility>

namespace loopsim {
namespace {

/// A port yields after this many messages, or as many as were waiting if that is more.
constexpr std::int64_t kLeastBatch = 1000;

}  // namespace

void Ports::add_active(std::vector<HandleId>& ids) const {
  for (const auto& [rank, port] : ports_) {
    if (port.referenced) ids.push_back(port.id);
  }
}

void Ports::open_channel(HandleId first, HandleId second) {
  add({first, second});
  add({second, first});
}

void Ports::post(HandleId from) {
  if (const std::optional<HandleId> peer = at(from).peer) {
    ++at(*peer).messages;
    signal(*peer);
  }
}

bool Ports::take_message(HandleId id) {
  Port& port = at(id);
  if (port.messages == 0) return false;
  --port.messages;
  return true;
}

void Ports::set_receiving(HandleId id, bool receiving) {
  Port& port = at(id);
  port.receiving = receiving;
  if (receiving && (port.messages > 0 || port.peer_closed)) signal(id);
}

void Ports::reference(HandleId id, bool referenced) {
  if (std::exchange(at(id).referenced, referenced) == referenced) return;
  referenced_ = referenced ? referenced_ + 1 : referenced_ - 1;
}

void Ports::transfer(HandleId id, HandleId successor) {
  Port& old = at(id);
  Port port{successor, std::exchange(old.peer, {}), std::exchange(old.messages, 0),
            std::exchange(old.peer_closed, false)};
  port.in_transit = true;
  if (port.peer) at(*port.peer).peer = successor;
  add(port);
}

void Ports::adopt(HandleId id) {
  Port port = at(id);
  if (!port.in_transit) return;
  port.in_transit = false;
  remove(id);
  add(port);
  signal(id);
}

void Ports::begin_close(HandleId id) {
  reference(id, false);
  at(id).closing = true;
  signalled_.erase(ranks_.at(id));
}

void Ports::finish_close(HandleId id) {
  if (const std::optional<HandleId> peer = at(id).peer) {
    at(*peer).peer.reset();
    at(*peer).peer_closed = true;
    signal(*peer);
  }
  remove(id);
}

void Ports::begin_pass() {
  has_signalled_ = false;
  serving_ = 0;
  pass_end_ = last_rank_;
}

std::optional<NetEvent> Ports::next() {
  while (true) {
    if (batch_) {
      if (std::optional<NetEvent> event = next_of(ports_.at(serving_))) return event;
      batch_.reset();
    }
    const auto next = signalled_.upper_bound(serving_);
    if (next == signalled_.end() || *next > pass_end_) break;
    serving_ = *next;
    signalled_.erase(next);
    const Port& port = ports_.at(serving_);
    batch_ = std::max(kLeastBatch, port.messages + (port.peer_closed ? 1 : 0));
  }
  serving_ = pass_end_ = 0;
  return {};
}

void Ports::interrupt() {
  if (batch_) batch_ = 0;
}

void Ports::fingerprint(Fingerprint& print) const {
  print.add_all(ports_.size(), has_signalled_, batch_.value_or(-1));
  for (const auto& [rank, port] : ports_) {
    print.add_all(port.id, port.peer.has_value(), port.peer.value_or(0), port.messages, port.peer_closed,
                  port.receiving, port.referenced, port.closing, port.in_transit, signalled_.contains(rank),
                  rank <= serving_, rank <= pass_end_);
  }
}

void Ports::add(const Port& port) {
  ranks_[port.id] = ++last_rank_;
  ports_.emplace(last_rank_, port);
}

void Ports::remove(HandleId id) {
  ports_.erase(ranks_.at(id));
  ranks_.erase(id);
}

void Ports::signal(HandleId id) {
  const Port& port = at(id);
  if (!port.closing && !port.in_transit && signalled_.insert(ranks_.at(id)).second) has_signalled_ = true;
}

std::optional<NetEvent> Ports::next_of(Port& port) {
  const std::int64_t allowed = batch_.value_or(0);
  batch_ = allowed - 1;
  if (allowed == 0) {
    signal(port.id);
  } else if (port.messages > 0 && port.receiving) {
    --port.messages;
    return NetEvent{NetEventKind::Message, port.id};
  } else if (port.messages == 0 && std::exchange(port.peer_closed, false) && !port.closing) {
    return NetEvent{NetEventKind::Closed, port.id};
  }
  return {};
}

}  // namespace loopsim
