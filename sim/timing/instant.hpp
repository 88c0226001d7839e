#pragma once

#include <cstdint>
#include <vector>

#include "base/hash.hpp"
#include "base/time.hpp"

namespace loopsim {

/// Names an unknown point in time. On the concrete clock the only anchor is the origin. It is wide so that an Instant
/// has no padding, which compilers take pains to copy.
using Anchor = std::uint64_t;
inline constexpr Anchor kOrigin = 0;

/// A point in time. The loop only adds durations to it, and asks Timing to compare.
struct Instant {
  Nanos offset = 0;
  Anchor anchor = kOrigin;

  Instant operator+(Nanos duration) const { return {offset + duration, anchor}; }
};

/// Collects what decides a state's future, so that the search can merge states. The same future must give the
/// same sequence of calls; anything that is only history stays out.
class Fingerprint : public Hasher {
 public:
  /// Every instant that may be used again must be listed: the symbolic clock forgets the others.
  void add_instant(Instant instant) {
    if (instants_.empty()) instants_.reserve(kUsualInstants);
    instants_.push_back(instant);
  }
  [[nodiscard]] const std::vector<Instant>& instants() const { return instants_; }

 private:
  static constexpr std::size_t kUsualInstants = 16;

  std::vector<Instant> instants_;
};

}  // namespace loopsim
