#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "io/net_call.hpp"
#include "io/profile.hpp"
#include "timing/timing.hpp"

namespace loopsim {

/// Loopback sockets and message ports, with the pending and closing queues that they feed. A value.
/// Each `next_` call gives one callback's event, or nothing once that pass is over.
class Network {
 public:
  Network(const Profile& profile, Latency latency);
  Network(const Network& other);
  Network(Network&& other) noexcept;
  Network& operator=(const Network& other);
  Network& operator=(Network&& other) noexcept;
  ~Network();

  NetResult call(const NetCall& call, Timing& timing);

  /// False until the first call. Until then only `call`, `add_arrivals` and `fingerprint` may be used.
  [[nodiscard]] bool in_use() const { return state_ != nullptr; }

  /// A referenced active handle, or a request in flight.
  [[nodiscard]] bool is_active() const;
  /// The handles that make it so.
  [[nodiscard]] std::vector<HandleId> active_ids() const;
  [[nodiscard]] bool has_pending() const;
  [[nodiscard]] bool has_closing() const;

  void begin_pending();
  std::optional<NetEvent> next_pending(Timing& timing);

  /// Whether poll would find something, whatever the time.
  [[nodiscard]] bool is_ready() const;
  /// Adds the instants at which something on its way would end a wait in poll.
  void add_arrivals(std::vector<Instant>& instants) const;

  /// A job is about to go to an idle pool, so its wake-up cannot overtake what is ready already.
  void expect_wake_up();
  /// Fixes which descriptors this poll serves, and in which order.
  void take_snapshot(Instant at, Timing& timing, PoolNews pool);
  /// Whether the wake-up that the pool and the ports share comes before the sockets that are left.
  /// Its place matters only if it ends in a callback, or `any_trip_shows`.
  [[nodiscard]] bool wake_up_is_next(bool any_trip_shows, Timing& timing) const;
  [[nodiscard]] bool has_ready_socket() const;
  /// Starts serving the snapshot's next socket.
  void serve_socket();
  std::optional<NetEvent> next_served(Timing& timing);
  /// Whether the snapshot was full before it reached the wake-up.
  [[nodiscard]] bool is_wake_up_deferred() const;
  /// Whether libuv polls again in this phase: the snapshot was full, and at least one of its events had a watcher.
  [[nodiscard]] bool has_served_full_batch() const;

  /// Ports share the pool's wake-up, and follow its completions.
  [[nodiscard]] bool has_messages() const;
  void begin_messages();
  std::optional<NetEvent> next_message(Timing& timing);
  /// After an exception, the port being served keeps its other messages for the next poll.
  void interrupt_port();

  void begin_closing();
  std::optional<NetEvent> next_closed(Timing& timing);

  void fingerprint(Fingerprint& print) const;

 private:
  struct State;

  const Profile* profile_;
  Latency latency_;
  std::unique_ptr<State> state_;
};

}  // namespace loopsim
