#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "base/hash_table.hpp"
#include "explore/executions.hpp"
#include "explore/state.hpp"

namespace loopsim {

/// Work is counted, so that a limit stops every machine at the same place. This much makes one plain state.
inline constexpr std::uint64_t kEffortOfState = 64;

/// Goes down every path from one state, those with the fewest delays first (Emmi, Qadeer and Rakamaric,
/// "Delay-bounded scheduling", 2011), and leaves a path where it meets a state that has been seen.
class Walk {
 public:
  /// Decides how far paths go, and hears how they end.
  class Guide {
   public:
    Guide() = default;
    Guide(const Guide&) = delete;
    Guide& operator=(const Guide&) = delete;
    virtual ~Guide() = default;

    /// After each fork: whether the path is within the bound.
    virtual bool admits(SymbolicTiming& timing) = 0;
    /// After each step that leaves the path open.
    virtual bool lets_go_on(const State& state) = 0;
    virtual void ended(const State& state) = 0;
    /// The path has come back to one of its own states, and may go round for ever.
    virtual void met_itself(const State& state) = 0;
  };

  /// Adds the work that it does to `effort`.
  Walk(const State& first, bool merges, std::uint64_t& effort);
  Walk(const Walk&) = delete;
  Walk& operator=(const Walk&) = delete;
  ~Walk();

  [[nodiscard]] bool is_done() const { return branches_.empty(); }
  /// Follows the next branch. Throws Abandoned if it has too many unknowns.
  void advance(Guide& guide);

  /// An estimate of the memory that it holds.
  [[nodiscard]] std::size_t bytes() const { return bytes_ + 2 * branches_.capacity() * sizeof(Branch); }
  /// Whether it keeps finding the same states with other times.
  [[nodiscard]] bool is_repeating_itself() const { return visit_count_ > visits_.size() + visits_.size() / 2; }

 private:
  struct Snapshot;

  struct Branch {
    std::shared_ptr<const Snapshot> from;
    Picks picks;
    std::uint32_t delays = 0;
    Nanos cost = 0;
    std::uint64_t serial = 0;

    /// For a heap that gives the fewest and shortest delays first.
    bool operator<(const Branch& other) const;
  };

  struct Visit {
    Outline outline;
    Nanos cost = 0;
    std::uint64_t branch = 0;
  };

  bool step(State& state, Branch& branch, Guide& guide);
  void add_branches(State& state, const Branch& parent);
  bool branch_again_from(State& state, Branch& branch, Guide& guide);

  bool merges_;
  std::uint64_t& effort_;
  Executions executions_;
  std::size_t bytes_ = 0;
  std::vector<Branch> branches_;
  State current_;  ///< Kept from one branch to the next, for its memory.
  std::deque<std::vector<Visit>> visits_;
  HashTable<std::vector<Visit>*> visits_by_print_;
  std::size_t visit_count_ = 0;
  std::uint64_t serials_ = 0;
};

}  // namespace loopsim
