#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "io/net_kernel.hpp"
#include "io/profile.hpp"

namespace loopsim {

/// libuv's side of sockets: what each handle waits for, its requests, and the callbacks that a ready one gets.
/// A value.
class Streams {
 public:
  Streams(const Profile& profile, Latency latency);

  [[nodiscard]] bool contains(HandleId id) const { return sockets_.contains(id); }
  [[nodiscard]] bool is_active() const { return active_ > 0; }
  void add_active(std::vector<HandleId>& ids) const;

  /// Bind, Listen, Connect, FailConnect and Accept, on a handle that is not open.
  NetResult open(const NetCall& call, Timing& timing);
  /// Any call on a handle that is open.
  NetResult call(const NetCall& call, Timing& timing);
  /// In the closing phase: ends one unfinished request, or forgets the handle once there is none.
  std::optional<NetEvent> next_cancelled(HandleId id);

  [[nodiscard]] bool has_pending() const { return !pending_.empty(); }
  /// Detaches the pending queue.
  std::vector<SocketId> take_pending();
  /// Serves a socket of the detached queue, unless it has been closed since.
  void begin_pending(SocketId id);

  /// Whether poll would find a socket ready.
  [[nodiscard]] bool is_ready() const;
  /// Tells the kernel what has changed in what the handles wait for, as each poll does first.
  void update_watches();
  /// The events that epoll reports for a listed socket, if any. Zero: it reports some, but libuv discards them.
  std::optional<PollEvents> report(SocketId id);
  /// What still matters of the `events` that poll reported, now that other callbacks have run.
  [[nodiscard]] PollEvents still_wanted(SocketId id, PollEvents events) const;

  void begin_serving(SocketId id, PollEvents events);
  std::optional<NetEvent> next_served(Timing& timing);

  [[nodiscard]] Kernel& kernel() { return kernel_; }
  [[nodiscard]] const Kernel& kernel() const { return kernel_; }

  void fingerprint(Fingerprint& print) const;

 private:
  static constexpr std::int64_t kReadBytes = 65'536;

  struct Write {
    std::int64_t bytes_left = 0;
    Latency latency;
  };

  struct Stream {
    HandleId id = 0;
    SocketId socket = 0;
    bool referenced = true;
    bool counted = false;  ///< Whether `active_` includes it.
    bool listening = false;
    bool connecting = false;
    bool reading = false;
    bool writable = false;
    bool closing = false;
    bool is_pending = false;
    bool watch_changed = false;
    PollEvents wanted = 0;
    int connect_error = 0;  ///< One that the system call itself gave.
    std::int64_t read_bytes = kReadBytes;
    std::vector<Write> writes;
    std::vector<int> written;  ///< The errno values of writes whose callbacks are due.
    std::optional<Latency> shutdown;
  };

  enum class Step : std::uint8_t { Done, Accept, Connect, Read, HangUp, Write, ReportWrites, Drain };

  /// How far the callbacks of one ready socket have got.
  struct Service {
    Step step = Step::Done;
    SocketId socket = 0;
    PollEvents events = 0;
    std::size_t left = 0;  ///< Accepts, reads or write callbacks, in the current step.
    SocketId offered = 0;  ///< The connection that the program may accept.
  };

  [[nodiscard]] PollEvents poll(SocketId id) const;
  Stream& add(HandleId id, SocketId socket);
  NetResult apply(const NetCall& call, Stream& stream, Timing& timing);
  NetResult listen(Stream& stream);
  NetResult connect(Stream& stream, const NetCall& call, Latency latency, Timing& timing);
  NetResult write(Stream& stream, std::int64_t bytes, Latency latency, Timing& timing);
  NetResult shut_down(Stream& stream, Latency latency);
  void set_reading(Stream& stream, bool reading);
  void want(Stream& stream, PollEvents events, bool wanted);
  void make_pending(Stream& stream);
  void recount(Stream& stream);
  void flush_writes(Stream& stream, Timing& timing);

  std::optional<NetEvent> take_step(Stream& stream, Timing& timing);
  std::optional<NetEvent> accept(Stream& stream, Timing& timing);
  NetEvent finish_connect(Stream& stream);
  std::optional<NetEvent> read(Stream& stream, Timing& timing);
  std::optional<NetEvent> drain(Stream& stream, Timing& timing);
  static NetEvent take_written(Stream& stream);

  bool shutdown_is_pending_;
  bool one_accept_per_poll_;
  bool hangup_ends_short_read_;
  bool write_makes_pending_;
  Latency latency_;

  Kernel kernel_;
  std::map<SocketId, Stream> streams_;
  std::map<HandleId, SocketId> sockets_;
  std::vector<SocketId> pending_;
  std::vector<SocketId> changed_;  ///< Those whose `wanted` the kernel has not been told.
  std::uint32_t active_ = 0;
  Service service_;
};

}  // namespace loopsim
