#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "report/findings.hpp"
#include "report/history.hpp"

namespace loopsim {

/// Why a run gave another outcome than the nominal run, in sentences.
struct Explanation {
  std::string race;                 ///< What ran differently.
  std::vector<std::string> causes;  ///< What tipped it.
  /// The id of the first callback that differs, in each trace. Empty for a run that had ended.
  std::optional<std::uint64_t> nominal_parts_at;
  std::optional<std::uint64_t> outcome_parts_at;
};

/// Explains outcomes against one version's nominal run, which it makes when it is first needed.
class Explainer {
 public:
  explicit Explainer(const Findings& findings) : findings_(&findings) {}

  Explanation explain(const Outcome& outcome);
  /// Why another version's nominal run differs from this one's.
  Explanation explain_version(const Findings& other);

 private:
  const History& nominal();

  const Findings* findings_;
  std::optional<History> nominal_;
};

}  // namespace loopsim
