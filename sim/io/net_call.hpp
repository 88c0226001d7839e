#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.hpp"
#include "io/handle.hpp"

namespace loopsim {

/// IoStep owners from here up are the network's; those below are the pool's.
inline constexpr std::uint32_t kFirstNetworkOwner = 1U << 30U;

/// In place of a port: the address is a Unix socket's, either an abstract name or the inode number of its file.
inline constexpr std::int64_t kPathPort = -1;
/// The value of a Close call, and of its Closed event, for which Node calls no JavaScript and so does not drain.
inline constexpr std::int64_t kUnheard = 1;

/// The calls are libuv's, not those of Node's library: a socket reads only after StartReading, and stays open after
/// End until it is closed. The network counts bytes and messages; their contents stay with the program.
/// A call on a handle that is closing or unknown gives EBADF, and does nothing.
enum class NetOp : std::uint8_t {
  /// Opens `handle` as a server on port `value` (0 for a free one) of host `data`: an address, "0.0.0.0" or "::"
  /// for all of one family, or empty for all of both. Gives the port, or EADDRINUSE. Either way it must be closed.
  /// After Bind, `value` and `data` are ignored.
  Listen,
  /// Opens `handle` as a client of port `value` on host `data` (empty for 127.0.0.1). Gives a free port, which
  /// identifies the client and is its local port unless it is bound; or EADDRNOTAVAIL if that connection exists.
  /// Connected follows: in poll, or from the pending queue if nothing listens on a Unix address.
  Connect,
  /// During a Connection event on the server `value`: opens `handle` as that connection. Otherwise it is dropped.
  Accept,
  /// `value`, unless 0, is the most bytes that one Data event may carry. Also starts a port's messages.
  StartReading,
  StopReading,
  /// Sends `value` bytes. Gives how many of them did not fit in the kernel's buffer. If none, the write is over and
  /// no event follows (Node calls back on a tick); otherwise Written does. May give EPIPE or ECONNRESET.
  Write,
  /// Ends the sending half, once all is written. ShutDown follows, from the pending queue where the profile says so.
  Shutdown,
  SetNoDelay,  ///< `value` 1 sends small writes at once; 0, the default, lets them wait for an acknowledgement.
  Reference,   ///< `value` 0 or 1. Sockets start referenced, ports not.
  /// Closed follows in the closing phase, after unfinished requests have ended with ECANCELED.
  /// A handle that was never opened may be closed too. `value` is kUnheard if no callback waits for that.
  Close,
  Reset,  ///< Close, but the peer gets ECONNRESET.

  OpenChannel,  ///< Opens `handle` and `value` as the two ports of a MessageChannel.
  Post,         ///< Sends one message to the other port.
  TakeMessage,  ///< receiveMessageOnPort: gives 1 if there was one.
  /// Closes the port `handle`, and hands its messages and its peer to the new port `value`, which is in transit.
  TransferPort,
  AdoptPort,  ///< The port in transit has arrived.

  /// Opens `handle` and binds it, with SO_REUSEADDR, to an address as Listen takes it. Gives the port, or EADDRINUSE.
  Bind,
  /// Like Connect, where the system call fails with the errno value `value`. Connected follows from the pending queue.
  FailConnect,
  HasPendingRead,  ///< Gives 1 if a read would return data, the end of the stream or an error.
};
inline constexpr NetOp kLastNetOp = NetOp::HasPendingRead;

/// A call on a socket or a message port. It returns at once; what follows from it arrives as NetEvents.
struct NetCall {
  NetOp op = NetOp::Listen;
  HandleId handle = 0;
  std::int64_t value = 0;
  std::string data{};
  /// How long what Connect, Write, Shutdown, Close or Reset sends is on its way. The default is the network's.
  std::optional<Latency> latency{};
};

struct NetResult {
  int error = 0;  ///< An errno value.
  std::int64_t value = 0;
};

enum class NetEventKind : std::uint8_t {
  Connection,  ///< On a server. `value` is the client's port, as Connect gave it.
  Connected,   ///< `error` may be ECONNREFUSED, ECONNRESET, ENOENT (a path) or ECANCELED.
  Data,        ///< `value` bytes, of one write or several.
  End,         ///< Nothing more can be read: the peer has ended, or `error` is ECONNRESET.
  Written,     ///< The oldest unfinished write is over, perhaps with an `error`.
  ShutDown,
  Message,
  Closed,  ///< The handle is done with. A port also closes by itself, after its peer.
};

struct NetEvent {
  NetEventKind kind = NetEventKind::Data;
  HandleId handle = 0;
  int error = 0;  ///< An errno value.
  std::int64_t value = 0;
  std::string data{};
};

/// What a poll knows of the thread pool, whose wake-up takes its place among the ready sockets.
struct PoolNews {
  bool calls_back = false;
  bool may_wake_unseen = false;  ///< An inner trip of a chain may have woken this poll.
  bool is_first_poll = false;
  bool is_repeat = false;  ///< This poll phase has served a full batch already.
};

/// For traces, such as "data" or "close".
constexpr std::string_view name_of(NetEventKind kind) {
  switch (kind) {
    case NetEventKind::Connection:
      return "connection";
    case NetEventKind::Connected:
      return "connect";
    case NetEventKind::Data:
      return "data";
    case NetEventKind::End:
      return "end";
    case NetEventKind::Written:
      return "write";
    case NetEventKind::ShutDown:
      return "shutdown";
    case NetEventKind::Message:
      return "message";
    case NetEventKind::Closed:
      break;
  }
  return "close";
}

}  // namespace loopsim
