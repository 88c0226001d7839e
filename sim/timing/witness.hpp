#pragma once

#include <optional>

#include "timing/path.hpp"
#include "timing/schedule.hpp"

namespace loopsim {

/// A schedule that takes the concrete clock down a path.
struct Witness {
  Schedule schedule;
  Nanos delay = 0;  ///< How long anything is held. Holds that overlap count once, as one pause can cause them all.
};

/// Holds each step for as short a time as it can. Empty if the path contradicts itself.
std::optional<Witness> find_witness(const Path& path);

}  // namespace loopsim
