#include "io/network.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <set>
#include <utility>

#include "io/net_ports.hpp"
#include "io/net_streams.hpp"

namespace loopsim {
namespace {

template <class Id>
void add_list(Fingerprint& print, const std::vector<Id>& ids) {
  print.add(ids.size());
  for (const Id id : ids) print.add(id);
}

}  // namespace

struct Network::State {
  State(const Profile& profile, Latency latency) : streams(profile, latency) {}

  [[nodiscard]] bool is_free(HandleId id) const {
    return !streams.contains(id) && !ports.contains(id) && !closed.contains(id);
  }

  NetResult call(const NetCall& call, Timing& timing);
  NetResult call_port(const NetCall& call);
  void close(HandleId id);
  void pass_on_signal();

  Streams streams;
  Ports ports;
  Snapshot snapshot;
  std::vector<SocketId> pending_pass;  ///< Last to first.
  std::vector<HandleId> closing;
  std::vector<HandleId> closing_pass;  ///< Served from the back, as libuv keeps them on a stack.
  std::set<HandleId> closed;           ///< Those of both lists.
  std::set<HandleId> unheard;
};

NetResult Network::State::call(const NetCall& call, Timing& timing) {
  const HandleId id = call.handle;
  if (closed.contains(id)) return {EBADF};
  if (ports.contains(id)) return call_port(call);
  const bool closes = call.op == NetOp::Close || call.op == NetOp::Reset;
  if (closes) close(id);
  if (closes && call.value == kUnheard) unheard.insert(id);
  if (streams.contains(id)) return streams.call(call, timing);
  constexpr std::array kOpeningOps{NetOp::Bind, NetOp::Listen, NetOp::Connect, NetOp::FailConnect, NetOp::Accept};
  if (std::ranges::contains(kOpeningOps, call.op)) return streams.open(call, timing);
  if (call.op != NetOp::OpenChannel) return {closes ? 0 : EBADF};
  const auto other = static_cast<HandleId>(call.value);
  if (other == id || !is_free(other)) return {EINVAL};
  ports.open_channel(id, other);
  return {};
}

NetResult Network::State::call_port(const NetCall& call) {
  const HandleId id = call.handle;
  switch (call.op) {
    case NetOp::StartReading:
    case NetOp::StopReading:
      ports.set_receiving(id, call.op == NetOp::StartReading);
      return {};
    case NetOp::Reference:
      ports.reference(id, call.value != 0);
      return {};
    case NetOp::Post:
      ports.post(id);
      return {};
    case NetOp::TakeMessage:
      return {0, ports.take_message(id) ? 1 : 0};
    case NetOp::AdoptPort:
      ports.adopt(id);
      return {};
    case NetOp::TransferPort:
      if (!is_free(static_cast<HandleId>(call.value))) return {EINVAL};
      ports.transfer(id, static_cast<HandleId>(call.value));
      close(id);
      return {};
    case NetOp::Close:
      close(id);
      return {};
    default:
      return {EINVAL};
  }
}

void Network::State::close(HandleId id) {
  if (ports.contains(id)) ports.begin_close(id);
  closing.push_back(id);
  closed.insert(id);
}

void Network::State::pass_on_signal() {
  if (ports.has_signalled()) streams.kernel().ready_list().add(kWakeUp);
}

Network::Network(const Profile& profile, Latency latency) : profile_(&profile), latency_(latency) {}

Network::Network(const Network& other)
    : profile_(other.profile_),
      latency_(other.latency_),
      state_(other.state_ ? std::make_unique<State>(*other.state_) : nullptr) {}

Network::Network(Network&& other) noexcept = default;
Network& Network::operator=(const Network& other) { return *this = Network(other); }
Network& Network::operator=(Network&& other) noexcept = default;
Network::~Network() = default;

NetResult Network::call(const NetCall& call, Timing& timing) {
  if (!state_) state_ = std::make_unique<State>(*profile_, latency_);
  const NetResult result = state_->call(call, timing);
  state_->pass_on_signal();
  return result;
}

bool Network::is_active() const { return state_->streams.is_active() || state_->ports.is_active(); }

std::vector<HandleId> Network::active_ids() const {
  std::vector<HandleId> ids;
  state_->streams.add_active(ids);
  state_->ports.add_active(ids);
  return ids;
}

bool Network::has_pending() const { return state_->streams.has_pending(); }
bool Network::has_closing() const { return !state_->closing.empty(); }

void Network::begin_pending() {
  state_->pending_pass = state_->streams.take_pending();
  std::reverse(state_->pending_pass.begin(), state_->pending_pass.end());
}

std::optional<NetEvent> Network::next_pending(Timing& timing) {
  std::vector<SocketId>& pass = state_->pending_pass;
  std::optional<NetEvent> event = next_served(timing);
  for (; !event && !pass.empty(); event = next_served(timing)) {
    state_->streams.begin_pending(pass.back());
    pass.pop_back();
  }
  return event;
}

bool Network::is_ready() const { return state_->streams.is_ready(); }

void Network::add_arrivals(std::vector<Instant>& instants) const {
  if (state_) state_->streams.kernel().add_arrivals(instants);
}

void Network::expect_wake_up() { state_->streams.kernel().ready_list().expect_wake_up(); }

void Network::take_snapshot(Instant at, Timing& timing, PoolNews pool) {
  Streams& streams = state_->streams;
  Kernel& kernel = streams.kernel();
  if (pool.is_first_poll) kernel.ready_list().start(profile_->first_poll_is_woken);
  if (!pool.is_repeat) streams.update_watches();
  kernel.advance(at, timing);
  const auto events_of = [&streams](SocketId id) { return streams.report(id); };
  state_->snapshot = kernel.ready_list().take(events_of, has_messages(), pool, timing);
}

bool Network::wake_up_is_next(bool any_trip_shows, Timing& timing) const {
  const Snapshot& snapshot = state_->snapshot;
  return snapshot.wake_up_is_next() || (any_trip_shows && snapshot.wake_up_may_be_next() && timing.choose(2) == 1);
}

bool Network::has_ready_socket() const { return !state_->snapshot.sockets.empty(); }

void Network::serve_socket() {
  const ReadySocket ready = state_->snapshot.sockets.back();
  state_->snapshot.sockets.pop_back();
  const PollEvents events = state_->streams.still_wanted(ready.id, ready.events);
  if (events == 0) return;
  state_->snapshot.has_served_event = true;
  state_->streams.begin_serving(ready.id, events);
}

bool Network::is_wake_up_deferred() const { return state_->snapshot.is_wake_up_deferred; }

bool Network::has_served_full_batch() const { return state_->snapshot.is_full && state_->snapshot.has_served_event; }

std::optional<NetEvent> Network::next_served(Timing& timing) { return state_->streams.next_served(timing); }

bool Network::has_messages() const { return state_->ports.has_signalled(); }

void Network::begin_messages() {
  state_->snapshot.after_wake_up = 0;
  state_->ports.begin_pass();
}

std::optional<NetEvent> Network::next_message(Timing& /*timing*/) {
  std::optional<NetEvent> event = state_->ports.next();
  for (; event && event->kind == NetEventKind::Closed; event = state_->ports.next()) state_->close(event->handle);
  state_->pass_on_signal();
  return event;
}

void Network::interrupt_port() { state_->ports.interrupt(); }

void Network::begin_closing() { state_->closing_pass = std::exchange(state_->closing, {}); }

std::optional<NetEvent> Network::next_closed(Timing& /*timing*/) {
  State& state = *state_;
  if (state.closing_pass.empty()) return {};
  const HandleId id = state.closing_pass.back();
  if (state.ports.contains(id)) {
    state.ports.finish_close(id);
    state.pass_on_signal();
  } else if (state.streams.contains(id)) {
    if (std::optional<NetEvent> cancelled = state.streams.next_cancelled(id)) return cancelled;
  }
  state.closing_pass.pop_back();
  state.closed.erase(id);
  return NetEvent{NetEventKind::Closed, id, 0, state.unheard.erase(id) > 0 ? kUnheard : 0};
}

void Network::fingerprint(Fingerprint& print) const {
  print.add(in_use());
  if (!state_) return;
  state_->streams.fingerprint(print);
  state_->ports.fingerprint(print);
  state_->snapshot.fingerprint(print);
  add_list(print, state_->pending_pass);
  add_list(print, state_->closing);
  add_list(print, state_->closing_pass);
}

}  // namespace loopsim
