#pragma once

#include <string>
#include <vector>

#include "host/host.hpp"

namespace loopsim {

/// What the probes in `probes/` found out about a Node binary.
struct SelfTestResult {
  /// "AREA: CAUSE" for each probe that failed. The driver refuses a program that uses that area.
  std::vector<std::string> failures;
  bool module_body_is_synchronous = false;
};

/// Runs the probes under `runtime`, unless this driver has passed them on a binary of that `identity` before. A pass is
/// stored in $XDG_CACHE_HOME/loopsim, if that can be written. Thread-safe.
SelfTestResult run_self_test(const Runtime& runtime, const std::string& identity);

}  // namespace loopsim
