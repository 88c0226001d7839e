#pragma once

// What loopsim and the library inside `node` exchange on their socket, apart from the driver's own records.

#include <cstdint>

namespace loopsim::native {

/// Where the driver's process finds its socket and this library.
inline constexpr int kChannelDescriptor = 3;
inline constexpr int kLibraryDescriptor = 6;

/// With this exit code, the first line of stderr is a message for the user.
inline constexpr int kExitIncompatible = 78;

enum class MessageKind : std::uint32_t {  // NOLINT(performance-enum-size): a header has no padding
  Inputs,                                 ///< `size` bytes of records for the driver follow.
  /// These two carry a socket. The copy of the process takes it as its own, and answers there with a ForkReply.
  ForkCheckpoint,
  ForkWorker,
  /// A worker returns to the state of the checkpoint that it was forked from. If it cannot, it exits with code 0.
  Restore,
};

struct MessageHeader {
  MessageKind kind = MessageKind::Inputs;
  std::uint32_t size = 0;
};

struct ForkReply {
  std::int32_t pid = 0;  ///< Or a negated errno.
  std::uint32_t can_restore = 0;
  std::uint64_t resident_bytes = 0;
};

}  // namespace loopsim::native
