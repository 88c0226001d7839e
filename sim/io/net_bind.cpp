// The part of Kernel that assigns local addresses to sockets.

#include <algorithm>
#include <cerrno>
#include <string>
#include <utility>

#include "base/error.hpp"
#include "io/net_kernel.hpp"

namespace loopsim {
namespace {

/// Less than the number of free ports, so that `take_free_port` terminates.
constexpr std::size_t kMaxBoundSockets = 20'000;

}  // namespace

NetResult Kernel::bind(SocketId id, NetAddress address) {
  Socket& socket = sockets_.at(id);
  if (socket.local.port != 0) return {EINVAL};
  if (address.port == 0) address.port = take_free_port();
  if (is_in_use(address, id)) return {EADDRINUSE};
  socket.reuses_address = !address.is_path();
  add_bound(id, std::move(address));
  return {0, socket.local.port};
}

NetResult Kernel::listen(SocketId id) {
  Socket& socket = sockets_.at(id);
  if (socket.local.port == 0 || socket.state == State::Connecting || socket.state == State::Connected) return {EINVAL};
  if (is_in_use(socket.local, id)) return {EADDRINUSE};
  socket.state = State::Listening;
  return {0, socket.local.port};
}

/// Sockets with SO_REUSEADDR may share an address while none of them listens.
bool Kernel::is_in_use(const NetAddress& address, SocketId except) const {
  return std::ranges::any_of(find_bound(address.port), [&](SocketId id) {
    const Socket& other = sockets_.at(id);
    return id != except && other.local.overlaps(address) && (!other.reuses_address || other.state == State::Listening);
  });
}

/// Completes the local address of a TCP client. Returns an errno value.
int Kernel::assign_source(SocketId id, const NetAddress& destination) {
  Socket& socket = sockets_.at(id);
  NetAddress source = socket.local;
  if (source.is_wildcard()) source.host = destination.is_ipv6() ? "::1" : "127.0.0.1";
  if (source.port == 0) {
    add_bound(id, {std::move(source.host), socket.own_port});
    return 0;
  }
  const bool connection_exists = std::ranges::any_of(find_bound(source.port), [&](SocketId other_id) {
    const Socket& other = sockets_.at(other_id);
    const bool is_closed = other.state == State::Unconnected || (other.got_end && other.sent_end);
    return !is_closed && other.local == source && other.address == destination;
  });
  if (connection_exists) return EADDRNOTAVAIL;
  socket.local = std::move(source);
  return 0;
}

std::span<const SocketId> Kernel::find_bound(std::int64_t port) const {
  return std::ranges::equal_range(bound_, port, {}, [this](SocketId id) { return sockets_.at(id).local.port; });
}

void Kernel::add_bound(SocketId id, NetAddress address) {
  if (bound_.size() == kMaxBoundSockets) {
    throw LimitReached("the limit of " + std::to_string(kMaxBoundSockets) + " servers and clients");
  }
  const std::span<const SocketId> others = find_bound(address.port);
  bound_.insert(bound_.begin() + (std::to_address(others.end()) - bound_.data()), id);
  sockets_.at(id).local = std::move(address);
}

void Kernel::remove_bound(SocketId id) {
  if (sockets_.at(id).local.port != 0) std::erase(bound_, id);
}

std::int64_t Kernel::take_free_port() {
  const auto step = [&] {
    return std::exchange(next_port_, next_port_ == kLastFreePort ? kFirstFreePort : next_port_ + 1);
  };
  while (!find_bound(next_port_).empty()) step();
  return step();
}

std::optional<SocketId> Kernel::find_listener(const NetAddress& address) const {
  for (const SocketId id : find_bound(address.port)) {
    const Socket& socket = sockets_.at(id);
    if (socket.state == State::Listening && socket.local.covers(address)) return id;
  }
  return {};
}

}  // namespace loopsim
