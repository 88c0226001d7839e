#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "explore/run.hpp"

namespace loopsim {

struct Progress {
  std::uint64_t seeds = 0;
  std::uint64_t states = 0;
  std::size_t outcomes = 0;
};

struct ExploreOptions {
  std::uint64_t seeds = 10'000;
  /// Whether to stop sooner if a program's seeds keep giving runs that have to be executed.
  bool may_spare_seeds = true;
  std::uint64_t first_seed = 1;
  bool search = true;
  Nanos stall = kDefaultStall;
  Costs costs = kDefaultCosts;  ///< For the nominal run and the seeds.
  unsigned jobs = 1;
  /// Cores that other work has left idle. Sampling borrows them on top of `jobs`, and gives them back.
  std::atomic<unsigned>* idle_cores = nullptr;
  std::uint64_t max_states = 1'000'000;  ///< A large state, or a long stretch between two, counts as several.
  std::size_t max_outcomes = 10'000;
  bool reduce = true;  ///< Merge and prune. Off only to test that doing so changes nothing.
  const std::atomic<bool>* interrupted = nullptr;
  std::function<void(const Progress&)> on_progress;  ///< Called often, on the calling thread.

  /// The schedule of a seed, or of the nominal run.
  [[nodiscard]] Schedule schedule(std::optional<std::uint64_t> seed, const Settings& settings) const;
  [[nodiscard]] bool is_interrupted() const { return interrupted != nullptr && *interrupted; }
};

/// One way in which an outcome's process died.
struct FailureWitness {
  Failure failure;
  Schedule schedule;
};

/// A distinct pair of output and exit code.
struct Outcome {
  std::string output;
  std::string stderr_text;  ///< Of the run that `schedule` replays.
  int exit_code = 0;
  std::uint64_t count = 0;  ///< Seeds that gave it.
  std::optional<std::uint64_t> seed;
  Schedule schedule;
  std::optional<Nanos> needs_stall;  ///< The least total delay found; empty without a search.
  std::vector<FailureWitness> failures;
  bool is_nominal = false;
  std::uint64_t order = 0;  ///< Equal for outcomes whose callbacks ran in the same order.
};

/// A run that a limit stopped. Tracing its schedule shows what kept it going.
struct CutRun {
  Cut cut;
  Schedule schedule;
  std::optional<std::uint64_t> seed;
};

struct Exploration {
  std::vector<Outcome> outcomes;  ///< By the delay they need in whole milliseconds, then by count.
  std::uint64_t seeds = 0;        ///< How many were run.
  std::uint64_t states = 0;
  bool searched = false;
  bool complete = false;
  std::vector<std::string> sampled;  ///< "clock", "random".
  /// Each limit that cut the work short, as a phrase: "the limit of 200000 search states", "an interrupt".
  std::vector<std::string> limits;
  std::optional<CutRun> cut_run;
};

/// Samples seeds and searches all timings. The result does not depend on `jobs`.
Exploration explore(Subject& subject, const Settings& settings, const ExploreOptions& options);

}  // namespace loopsim
