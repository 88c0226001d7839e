#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/check_paths.hpp"

namespace loopsim {

/// From best to worst.
enum class CheckStatus : std::uint8_t { Passed, Updated, Inconclusive, Failed, Error };

/// How one input fared.
struct CheckResult {
  CheckTarget target;
  CheckStatus status = CheckStatus::Passed;
  std::string message{};               ///< One line.
  std::vector<std::string> details{};  ///< Printable lines.

  /// Adds a finding to the details. The first of the worst becomes the status and the message.
  void note(CheckStatus severity, const std::string& finding);
  void explain(const std::string& paragraph);
};

}  // namespace loopsim
