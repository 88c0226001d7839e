#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/node_version.hpp"

namespace loopsim {

/// What a run printed, and how it ended.
struct Output {
  std::string text;
  int exit_code = 0;

  bool operator==(const Output&) const = default;
};

/// Something that a scenario states about all of its outcomes.
struct Expectation {
  enum class Kind : std::uint8_t {
    Outputs,   ///< The outcomes are exactly `outputs`.
    Precedes,  ///< The line `later` is printed in some outcome, and never without `earlier` before it.
  };

  Kind kind = Kind::Outputs;
  std::vector<NodeVersion> nodes;  ///< The profiles that it speaks of; empty for all.
  std::vector<Output> outputs;
  std::string earlier;
  std::string later;
  int line = 0;  ///< Where the scenario states it.
};

struct Judgement {
  enum class Status : std::uint8_t {
    Holds,
    Broken,
    Undecided,  ///< No outcome breaks it, but there may be outcomes that were not found.
  };

  Status status = Status::Holds;
  std::string claim;                   ///< Such as `"a" always precedes "b"`.
  std::string reason;                  ///< Why it is broken; empty otherwise.
  std::optional<std::size_t> outcome;  ///< The first that breaks it. Empty if what is wrong is a missing one.
  int line = 0;
};

/// One judgement for each expectation that speaks of this profile. `complete` says that `outcomes` are all there
/// are. Users' text in the result is quoted, with control characters escaped.
std::vector<Judgement> judge(std::span<const Expectation> expectations, NodeVersion node,
                             std::span<const Output> outcomes, bool complete);

}  // namespace loopsim
