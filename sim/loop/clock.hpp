#pragma once

#include "timing/timing.hpp"

namespace loopsim {

/// A Timing, and whether the run is plain: untraced, on a steady clock. Where that is a constant, the compiler leaves
/// anchors, virtual calls and the observer out of the same source. It stays a constant only while no function that is
/// not inlined takes a Clock.
class Clock {
 public:
  Clock(Timing& timing) : timing_(&timing) {}  // NOLINT(google-explicit-constructor): any Timing will do
  static Clock plain(Timing& timing) { return {timing, true}; }

  [[nodiscard]] bool is_plain() const { return is_plain_; }
  Timing& operator*() const { return *timing_; }
  Timing* operator->() const { return timing_; }

  [[nodiscard]] Instant read() const { return is_plain_ ? timing_->read_steady_clock() : timing_->read_loop_clock(); }
  [[nodiscard]] Instant poll(const std::optional<Wake>& wake) const {
    return is_plain_ ? timing_->poll_steady_clock(wake) : timing_->poll(wake);
  }
  [[nodiscard]] bool not_after(Instant first, Instant second) const {
    return is_plain_ ? first.offset <= second.offset : timing_->not_after(first, second);
  }
  [[nodiscard]] bool before(Instant first, Instant second) const { return not_after(first + 1, second); }

  /// An assignment. On a concrete clock, the anchor is the origin already.
  void keep(Instant& place, Instant instant) const {
    place.offset = instant.offset;
    if (!is_plain_) place.anchor = instant.anchor;
  }

 private:
  Clock(Timing& timing, bool is_plain) : timing_(&timing), is_plain_(is_plain) {}

  Timing* timing_;
  bool is_plain_ = false;
};

}  // namespace loopsim
