#pragma once

#include <map>
#include <string>
#include <utility>

#include "confirm/confirm.hpp"

namespace loopsim {

using OutputAndCode = std::pair<std::string, int>;

/// The real runs that gave one outcome which is not listed.
struct Stray {
  RealCounts counts;
  std::string errors;
  Nanos longest_run = 0;
};

/// Adds each to the surprises, unless the simulator lists it for the delays and latencies that its runs really had.
/// A plain run that stalled past the bound stays a surprise: that is how this machine behaves.
void sort_out(const std::map<OutputAndCode, Stray>& strays, const Trial& trial, const ExploreOptions& exploring,
              Confirmation& confirmation);

}  // namespace loopsim
