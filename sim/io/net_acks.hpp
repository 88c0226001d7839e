#pragma once

#include <cstdint>
#include <optional>

#include "timing/timing.hpp"

namespace loopsim {

/// How long Linux keeps an acknowledgement back, to the next tick of the kernel's clock.
inline constexpr Latency kAckDelay{40 * kMillisecond, 44 * kMillisecond};

/// When the receiving end of a connection acknowledges. By Nagle's algorithm a small write waits until the one before
/// it is acknowledged, so on loopback this alone decides whether consecutive writes arrive as one chunk.
/// A socket acknowledges its first segments at once, and later ones when they are read. One that answers promptly
/// saves the acknowledgement for its answer. Times are compared only when a write depends on them, to spare the search.
class Acknowledger {
 public:
  void note_segment(Instant at);
  void note_answer(Instant at);
  /// All that was received has been read. True if that sends the acknowledgement.
  bool note_read();
  /// The delay is over with no answer.
  void note_timeout();

  /// The time of the segment that is still unacknowledged at `now`, if there is one.
  std::optional<Instant> unacknowledged(Instant now, Timing& timing);

  void fingerprint(Fingerprint& print) const;

 private:
  struct Exchange {
    Instant received;
    Instant answered;
  };

  static constexpr std::uint8_t kQuickAcks = 16;

  std::optional<Instant> received_;  ///< The last segment, until it is answered.
  std::optional<Exchange> exchange_;
  std::uint8_t quick_acks_ = kQuickAcks;
  bool owed_ = false;
};

}  // namespace loopsim
