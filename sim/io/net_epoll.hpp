#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "io/net_call.hpp"
#include "timing/timing.hpp"

namespace loopsim {

/// Numbers the kernel's sockets from 1, in the order in which they were made.
using SocketId = std::uint32_t;

/// The descriptor through which the pool and message ports wake the loop.
inline constexpr SocketId kWakeUp = 0;

/// A set of epoll's events.
using PollEvents = std::uint8_t;
inline constexpr PollEvents kReadable = 1;
inline constexpr PollEvents kWritable = 2;
inline constexpr PollEvents kHungUp = 4;  ///< Reported whether or not it was asked for.

/// The size of the array that libuv passes to epoll.
inline constexpr std::size_t kMaxEventsPerBatch = 1024;

struct ReadySocket {
  SocketId id = 0;
  PollEvents events = 0;
};

/// What one poll found, and has yet to serve.
struct Snapshot {
  std::vector<ReadySocket> sockets;    ///< Last to first.
  std::size_t after_wake_up = 0;       ///< How many of them wait for the wake-up.
  std::size_t most_after_wake_up = 0;  ///< How many may wait for one that ends in no callback, and so is put last.
  bool is_full = false;                ///< It has kMaxEventsPerBatch events.
  bool is_wake_up_deferred = false;
  bool has_served_event = false;

  [[nodiscard]] bool wake_up_may_be_next() const { return sockets.size() <= most_after_wake_up; }
  [[nodiscard]] bool wake_up_is_next() const { return sockets.size() <= after_wake_up; }
  void fingerprint(Fingerprint& print) const;
};

/// Epoll's ready list, which decides the order of callbacks within one poll. A descriptor joins at the tail when
/// something happens to it, and leaves only when a poll finds it idle. So those that one poll served lead the next.
/// Sockets join through the main thread's own calls, which fixes their order. Only the pool's threads race with it.
class ReadyList {
 public:
  [[nodiscard]] const std::vector<SocketId>& entries() const { return entries_; }

  /// Does nothing to a descriptor that is listed already.
  void add(SocketId id);
  /// Before the process's first poll registers any socket. `is_woken`: Node's start-up has signalled the wake-up.
  void start(bool is_woken);
  void expect_wake_up();

  /// One poll. `events_of` is Streams::report, and `timing` chooses where the pool's wake-up joined.
  Snapshot take(const std::function<std::optional<PollEvents>(SocketId)>& events_of, bool has_messages, PoolNews pool,
                Timing& timing);

  void fingerprint(Fingerprint& print) const;

 private:
  void displace_by_wake_up(std::vector<ReadySocket>& ready);

  std::vector<SocketId> entries_;
  std::vector<bool> listed_;
  std::size_t settled_ = 0;  ///< How many entries were there before the pool could signal.
  bool woken_by_startup_ = false;
  bool wake_up_is_unsure_ = true;  ///< It may be listed, anywhere, although `entries_` does not show it.
};

}  // namespace loopsim
