// The part of Streams that gives a ready socket its callbacks, one at a time.

#include <cerrno>
#include <limits>
#include <utility>

#include "io/net_streams.hpp"

namespace loopsim {
namespace {

constexpr std::size_t kReadsPerPoll = 32;

}  // namespace

void Streams::begin_serving(SocketId id, PollEvents events) {
  const Stream& stream = streams_.at(id);
  if (stream.listening) {
    service_ = {Step::Accept, id, events, one_accept_per_poll_ ? 1 : std::numeric_limits<std::size_t>::max()};
  } else if (stream.connecting) {
    service_ = {Step::Connect, id, events};
  } else {
    service_ = {Step::Read, id, events, (events & (kReadable | kHungUp)) != 0 ? kReadsPerPoll : 0};
  }
}

std::optional<NetEvent> Streams::next_served(Timing& timing) {
  while (service_.step != Step::Done) {
    Stream& stream = streams_.at(service_.socket);
    std::optional<NetEvent> event = take_step(stream, timing);
    recount(stream);
    if (event) return event;
  }
  return {};
}

std::optional<NetEvent> Streams::take_step(Stream& stream, Timing& timing) {
  switch (service_.step) {
    case Step::Accept:
      return accept(stream, timing);
    case Step::Connect:
      return finish_connect(stream);
    case Step::Read:
      return read(stream, timing);
    case Step::HangUp:
      service_.step = Step::Write;
      if (!stream.reading) break;
      set_reading(stream, false);
      return NetEvent{NetEventKind::End, stream.id};
    case Step::Write:
      service_.step = Step::Done;
      if (stream.closing || (service_.events & (kWritable | kHungUp)) == 0) break;
      flush_writes(stream, timing);
      service_.step = Step::ReportWrites;
      service_.left = stream.written.size();
      break;
    case Step::ReportWrites:
      if (service_.left-- > 0) return take_written(stream);
      service_.step = Step::Drain;
      break;
    case Step::Drain:
      return drain(stream, timing);
    case Step::Done:
      break;
  }
  return {};
}

std::optional<NetEvent> Streams::accept(Stream& stream, Timing& timing) {
  if (service_.offered != 0) kernel_.close(std::exchange(service_.offered, 0), false, latency_, timing);
  const std::optional<SocketId> socket =
      stream.listening && service_.left-- > 0 ? kernel_.accept(stream.socket) : std::nullopt;
  if (!socket) {
    service_.step = Step::Done;
    return {};
  }
  service_.offered = *socket;
  return NetEvent{NetEventKind::Connection, stream.id, 0, kernel_.client_port(*socket)};
}

NetEvent Streams::finish_connect(Stream& stream) {
  service_.step = Step::Done;
  stream.connecting = false;
  const int error = stream.connect_error != 0 ? stream.connect_error : kernel_.take_error(stream.socket);
  if (error != 0) {
    stream.written.assign(std::exchange(stream.writes, {}).size(), ECANCELED);
    service_.step = Step::ReportWrites;
    service_.left = stream.written.size();
  }
  if (error != 0 || (stream.writes.empty() && !stream.shutdown)) want(stream, kWritable, false);
  return {NetEventKind::Connected, stream.id, error};
}

std::optional<NetEvent> Streams::read(Stream& stream, Timing& timing) {
  service_.step = Step::Write;
  if (!stream.reading || service_.left-- == 0) return {};
  const NetResult got = kernel_.receive(stream.socket, stream.read_bytes, timing);
  if (got.error == EAGAIN) return {};
  if (got.value == 0) {
    set_reading(stream, false);
    if (got.error != 0) stream.writable = false;
    return NetEvent{NetEventKind::End, stream.id, got.error};
  }
  // A short read is taken to have emptied the socket, so an end that waits behind it needs another poll.
  if (got.value == stream.read_bytes) {
    service_.step = Step::Read;
  } else if (hangup_ends_short_read_ && (service_.events & kHungUp) != 0) {
    service_.step = Step::HangUp;
  }
  return NetEvent{NetEventKind::Data, stream.id, 0, got.value};
}

std::optional<NetEvent> Streams::drain(Stream& stream, Timing& timing) {
  service_.step = Step::Done;
  if (!stream.writes.empty()) return {};
  want(stream, kWritable, false);
  const std::optional<Latency> latency = std::exchange(stream.shutdown, {});
  if (!latency) return {};
  const int error = stream.closing ? ECANCELED : kernel_.shutdown(stream.socket, *latency, timing);
  return NetEvent{NetEventKind::ShutDown, stream.id, error};
}

NetEvent Streams::take_written(Stream& stream) {
  const int error = stream.written.front();
  stream.written.erase(stream.written.begin());
  return {NetEventKind::Written, stream.id, error};
}

}  // namespace loopsim
