#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "confirm/confirm_options.hpp"
#include "confirm/real_node.hpp"
#include "explore/explore.hpp"

namespace loopsim {

/// How many real runs gave an outcome.
struct RealCounts {
  std::uint64_t plain = 0;
  std::uint64_t paused = 0;
  std::uint64_t steered = 0;  ///< Toward any outcome.

  [[nodiscard]] std::uint64_t total() const { return plain + paused + steered; }
};

/// What became of an outcome that the simulator lists.
struct Reproduction {
  enum class Status : std::uint8_t {
    NotTried,
    TooLong,  ///< It takes more real time than a run may.
    NotReproduced,
    OnFasterMachine,
    ByChance,  ///< In a run that was not steered toward it.
    Reproduced,
  };

  Status status = Status::NotTried;
  std::uint64_t tries = 0;
  Schedule schedule;  ///< The one that worked, or else the outcome's own.
  RealCounts counts;  ///< Without the runs on a faster machine.
  std::string errors;

  [[nodiscard]] bool is_real() const { return status >= Status::OnFasterMachine; }
};

/// An outcome that real Node gave, and that the simulator does not list.
struct Surprise {
  std::string output;
  int exit_code = 0;
  std::string errors;
  RealCounts counts;
  /// If a wider bound lists it, the delay that it needs: the machine stalled for longer than was allowed for.
  std::optional<Nanos> needs_stall;
};

struct Confirmation {
  std::vector<Reproduction> outcomes;  ///< One for each of the exploration's.
  std::vector<Surprise> surprises;
  RealCounts runs;
  std::uint64_t runs_out_of_bounds = 0;  ///< Their delays or latencies were not those that were explored.
  std::vector<std::string> limits;       ///< Each that cut the real runs short, as a phrase.
};

/// Runs the input on real Node: plainly, under random pauses, and steered toward each outcome. `exploring` is how
/// the outcomes were found.
Confirmation confirm(const Trial& trial, const Exploration& exploration, const ExploreOptions& exploring,
                     const ConfirmOptions& options);

/// The one outcome of a schedule, in the form that `confirm` takes. Throws InputError if it does not fit the input.
Exploration outcome_of(const Trial& trial, const Schedule& schedule);

}  // namespace loopsim
