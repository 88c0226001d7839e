#include "io/net_streams.hpp"

#include <algorithm>
#include <cerrno>
#include <utility>

namespace loopsim {

Streams::Streams(const Profile& profile, Latency latency)
    : shutdown_is_pending_(profile.pending_after_poll),
      one_accept_per_poll_(profile.one_accept_per_poll),
      hangup_ends_short_read_(profile.hangup_ends_short_read),
      write_makes_pending_(profile.write_makes_pending),
      latency_(latency) {}

void Streams::add_active(std::vector<HandleId>& ids) const {
  for (const auto& [socket, stream] : streams_) {
    if (stream.counted) ids.push_back(stream.id);
  }
}

NetResult Streams::open(const NetCall& call, Timing& timing) {
  if (call.op == NetOp::Accept) {
    if (service_.offered == 0 || streams_.at(service_.socket).id != call.value) return {EAGAIN};
    add(call.handle, std::exchange(service_.offered, 0)).writable = true;
    return {};
  }
  add(call.handle, kernel_.open());
  if (call.op == NetOp::Listen) {
    const NetResult bound = kernel_.bind(sockets_.at(call.handle), {call.data, call.value});
    if (bound.error != 0) return bound;
  }
  return this->call(call, timing);
}

NetResult Streams::call(const NetCall& call, Timing& timing) {
  Stream& stream = streams_.at(sockets_.at(call.handle));
  const NetResult result = apply(call, stream, timing);
  recount(stream);
  return result;
}

std::optional<NetEvent> Streams::next_cancelled(HandleId id) {
  Stream& stream = streams_.at(sockets_.at(id));
  if (std::exchange(stream.connecting, false)) return NetEvent{NetEventKind::Connected, id, ECANCELED};
  stream.written.insert(stream.written.end(), std::exchange(stream.writes, {}).size(), ECANCELED);
  if (!stream.written.empty()) return take_written(stream);
  if (std::exchange(stream.shutdown, {})) return NetEvent{NetEventKind::ShutDown, id, ECANCELED};
  recount(stream);
  streams_.erase(sockets_.at(id));
  sockets_.erase(id);
  return {};
}

std::vector<SocketId> Streams::take_pending() { return std::exchange(pending_, {}); }

void Streams::begin_pending(SocketId id) {
  if (std::exchange(streams_.at(id).is_pending, false)) begin_serving(id, kWritable);
}

bool Streams::is_ready() const {
  const auto is_ready = [this](SocketId id) { return poll(id) != 0; };
  const std::vector<SocketId>& listed = kernel_.ready_list().entries();
  return std::any_of(listed.begin(), listed.end(), is_ready) || std::any_of(changed_.begin(), changed_.end(), is_ready);
}

void Streams::update_watches() {
  for (const SocketId id : changed_) {
    Stream& stream = streams_.at(id);
    stream.watch_changed = false;
    kernel_.watch(id, stream.wanted);
  }
  changed_.clear();
}

PollEvents Streams::poll(SocketId id) const {
  const auto found = streams_.find(id);
  return found == streams_.end() || found->second.wanted == 0 ? 0 : kernel_.poll(id, found->second.wanted);
}

std::optional<PollEvents> Streams::report(SocketId id) {
  const PollEvents events = kernel_.poll_watched(id);
  if (events == 0) return {};
  if (streams_.at(id).wanted != 0) return events;
  // Only now does libuv take a handle that waits for nothing out of epoll.
  kernel_.unwatch(id);
  return 0;
}

PollEvents Streams::still_wanted(SocketId id, PollEvents events) const {
  const PollEvents wanted = streams_.at(id).wanted;
  return wanted == 0 ? 0 : events & (wanted | kHungUp);
}

void Streams::fingerprint(Fingerprint& print) const {
  kernel_.fingerprint(print);
  print.add_all(streams_.size(), pending_.size(), changed_.size(), service_.step);
  for (const auto& [socket, stream] : streams_) {
    print.add_all(socket, stream.id, stream.referenced, stream.listening, stream.connecting, stream.reading,
                  stream.writable, stream.closing, stream.is_pending, stream.wanted, stream.connect_error,
                  stream.read_bytes, stream.writes.size(), stream.written.size(), stream.shutdown.has_value());
    for (const Write& write : stream.writes) print.add_all(write.bytes_left, write.latency.low, write.latency.high);
    for (const int error : stream.written) print.add(error);
    if (stream.shutdown) print.add_all(stream.shutdown->low, stream.shutdown->high);
  }
  for (const SocketId id : pending_) print.add(id);
  for (const SocketId id : changed_) print.add(id);
  if (service_.step != Step::Done) print.add_all(service_.socket, service_.events, service_.left, service_.offered);
}

Streams::Stream& Streams::add(HandleId id, SocketId socket) {
  sockets_[id] = socket;
  Stream& stream = streams_[socket];
  stream.id = id;
  stream.socket = socket;
  return stream;
}

NetResult Streams::apply(const NetCall& call, Stream& stream, Timing& timing) {
  const Latency latency = call.latency.value_or(latency_);
  switch (call.op) {
    case NetOp::Bind:
      return kernel_.bind(stream.socket, {call.data, call.value});
    case NetOp::Listen:
      return listen(stream);
    case NetOp::Connect:
    case NetOp::FailConnect:
      return connect(stream, call, latency, timing);
    case NetOp::HasPendingRead:
      kernel_.advance(timing.observe(), timing);
      return {0, kernel_.peek(stream.socket) ? 1 : 0};
    case NetOp::StartReading:
    case NetOp::StopReading:
      if (stream.listening) return {ENOTCONN};
      if (call.value > 0) stream.read_bytes = call.value;
      set_reading(stream, call.op == NetOp::StartReading);
      return {};
    case NetOp::Write:
      return write(stream, call.value, latency, timing);
    case NetOp::Shutdown:
      return shut_down(stream, latency);
    case NetOp::SetNoDelay:
      kernel_.set_no_delay(stream.socket, call.value != 0, timing);
      return {};
    case NetOp::Reference:
      stream.referenced = call.value != 0;
      return {};
    case NetOp::Close:
    case NetOp::Reset:
      want(stream, kReadable | kWritable, false);
      if (stream.is_pending) std::erase(pending_, stream.socket);
      stream.reading = stream.listening = stream.is_pending = false;
      stream.closing = true;
      kernel_.close(stream.socket, call.op == NetOp::Reset, latency, timing);
      return {};
    default:
      return {EINVAL};
  }
}

NetResult Streams::listen(Stream& stream) {
  const NetResult result = kernel_.listen(stream.socket);
  if (result.error != 0) return result;
  stream.listening = true;
  want(stream, kReadable, true);
  return result;
}

NetResult Streams::connect(Stream& stream, const NetCall& call, Latency latency, Timing& timing) {
  if (stream.listening || stream.connecting || stream.writable) return {EINVAL};
  NetResult result{static_cast<int>(call.value)};
  if (call.op == NetOp::Connect) {
    result = kernel_.connect(stream.socket, {call.data.empty() ? "127.0.0.1" : call.data, call.value}, latency, timing);
    // libuv returns this error to the caller, and passes the others to the callback.
    if (result.error == EADDRNOTAVAIL) return result;
  }
  stream.connecting = stream.writable = true;
  stream.connect_error = std::exchange(result.error, 0);
  want(stream, kWritable, stream.connect_error == 0);
  if (stream.connect_error != 0) make_pending(stream);
  return result;
}

NetResult Streams::write(Stream& stream, std::int64_t bytes, Latency latency, Timing& timing) {
  if (bytes < 0) return {EINVAL};
  if (!stream.writable) return {EPIPE};
  if (!stream.connecting && stream.writes.empty()) {
    const NetResult sent = kernel_.send(stream.socket, bytes, latency, timing);
    if (sent.error != 0 && sent.error != EAGAIN) return {sent.error};
    bytes -= sent.value;
    if (bytes == 0 && write_makes_pending_) make_pending(stream);
  }
  if (bytes == 0) return {};
  stream.writes.push_back({bytes, latency});
  // The first part may have brought a reset, which a second attempt then finds.
  if (!stream.connecting && stream.writes.size() == 1) flush_writes(stream, timing);
  return {0, bytes};
}

NetResult Streams::shut_down(Stream& stream, Latency latency) {
  if (!std::exchange(stream.writable, false)) return {ENOTCONN};
  stream.shutdown = latency;
  if (stream.connecting || !stream.writes.empty()) return {};
  if (shutdown_is_pending_) {
    make_pending(stream);
  } else {
    want(stream, kWritable, true);
  }
  return {};
}

void Streams::set_reading(Stream& stream, bool reading) {
  if (std::exchange(stream.reading, reading) != reading) want(stream, kReadable, reading);
}

void Streams::want(Stream& stream, PollEvents events, bool wanted) {
  const auto updated = static_cast<PollEvents>(wanted ? stream.wanted | events : stream.wanted & ~events);
  if (std::exchange(stream.wanted, updated) == updated) return;
  // libuv does not tell the kernel of a handle that waits for nothing, until poll reports it.
  const bool changed = updated != 0;
  if (std::exchange(stream.watch_changed, changed) == changed) return;
  if (changed) {
    changed_.push_back(stream.socket);
  } else {
    std::erase(changed_, stream.socket);
  }
}

void Streams::make_pending(Stream& stream) {
  if (!std::exchange(stream.is_pending, true)) pending_.push_back(stream.socket);
}

void Streams::recount(Stream& stream) {
  const bool has_request = stream.connecting || stream.shutdown || !stream.writes.empty() || !stream.written.empty();
  const bool active = has_request || (stream.referenced && (stream.reading || stream.listening));
  if (std::exchange(stream.counted, active) != active) active_ = active ? active_ + 1 : active_ - 1;
}

void Streams::flush_writes(Stream& stream, Timing& timing) {
  while (!stream.writes.empty()) {
    Write& write = stream.writes.front();
    const NetResult sent = kernel_.send(stream.socket, write.bytes_left, write.latency, timing);
    write.bytes_left -= sent.value;
    const bool failed = sent.error != 0 && sent.error != EAGAIN;
    if (!failed && write.bytes_left > 0) {
      want(stream, kWritable, true);
      return;
    }
    stream.written.push_back(sent.error);
    stream.writes.erase(stream.writes.begin());
    make_pending(stream);
  }
}

}  // namespace loopsim
