#pragma once

#include <cstddef>
#include <vector>

#include "timing/zone.hpp"

namespace loopsim {

/// A zone as one state of the loop sees it: the bounds between that state's instants, in their order. States with
/// the same fingerprint have outlines that can be compared.
class Outline {
 public:
  /// The last two instants of `print` are the main thread's time and its deadline.
  /// Adds to `print` which of its instants are the same reading of the clock.
  Outline(const Zone& zone, Fingerprint& print);

  /// Whether this allows all that `other` allows within `reach` of its earliest times.
  [[nodiscard]] bool covers(const Outline& other, Nanos reach) const;

  [[nodiscard]] std::size_t bytes() const { return bounds_.size() * sizeof(Nanos); }

 private:
  std::size_t size_ = 0;
  std::vector<Nanos> bounds_;  ///< A square, and then a row of earliest times.
};

}  // namespace loopsim
