#include "explore/walk.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

namespace loopsim {
namespace {

/// A state that is known is followed again if it has become this much cheaper to reach.
constexpr Nanos kWorthwhileSaving = kMillisecond / 2;

constexpr std::uint64_t kQuietIterationsTried = 256;

constexpr std::uint64_t kEffortOfFact = 2;
constexpr std::uint64_t kEffortOfExecutedCallback = 155;
constexpr std::uint64_t kEffortOfPlainFork = 40;
constexpr std::size_t kBytesPerEffort = 256;

constexpr std::size_t kBytesOfVisit = 160;

/// A program that spins on immediates until something happens has a new history for each number of turns, and so is
/// in effect reading a clock. Past the first few hundred, only the powers of two are tried.
bool skips_this_iteration(const Loop& loop) {
  const std::uint64_t turns = loop.quiet_iterations();
  return turns > kQuietIterationsTried && !std::has_single_bit(turns) && loop.execution().history != 0;
}

void step_loop(State& state) {
  state.timing.postpone_events(skips_this_iteration(state.loop));
  state.loop.step();
}

}  // namespace

/// A state from which branches start, and its share of the memory in use.
struct Walk::Snapshot {
  Snapshot(const State& original, std::size_t size, std::size_t& total) : state(original), bytes(size), in_use(total) {
    in_use += bytes;
  }
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot() { in_use -= bytes; }

  State state;
  std::size_t bytes;
  std::size_t& in_use;
};

bool Walk::Branch::operator<(const Branch& other) const {
  return std::tie(other.delays, other.cost, other.serial) < std::tie(delays, cost, serial);
}

Walk::Walk(const State& first, bool merges, std::uint64_t& effort) : merges_(merges), effort_(effort), current_(first) {
  branches_.push_back({std::make_shared<Snapshot>(first, 0, bytes_), {}, 0, 0, ++serials_});
}

Walk::~Walk() = default;

void Walk::advance(Guide& guide) {
  std::pop_heap(branches_.begin(), branches_.end());
  Branch branch = std::move(branches_.back());
  branches_.pop_back();
  State& state = current_;
  state.become(branch.from->state);
  state.timing.force(std::move(branch.picks));
  try {
    while (step(state, branch, guide)) {
    }
  } catch (const Abandoned& abandoned) {
    if (abandoned.reason != Abandoned::Reason::Contradiction) throw;
    add_branches(state, branch);
  }
  effort_ += executions_.work_of(state.loop.execution()) * kEffortOfExecutedCallback;
}

/// False once the path needs following no further.
bool Walk::step(State& state, Branch& branch, Guide& guide) {
  SymbolicTiming& timing = state.timing;
  const std::size_t facts = timing.path().size();
  step_loop(state);
  effort_ += 1 + (timing.path().size() - facts) * kEffortOfFact;
  if (timing.has_forked()) {
    add_branches(state, branch);
    if (!guide.admits(timing)) return false;
  }
  if (state.loop.is_over()) {
    guide.ended(state);
    return false;
  }
  if (timing.has_forked() && !branch_again_from(state, branch, guide)) return false;
  if (timing.needs_tidying()) {
    Fingerprint print;
    state.loop.fingerprint(print);
    timing.tidy(print);
    effort_ += state.loop.bytes() / (4 * kBytesPerEffort);
  }
  return guide.lets_go_on(state);
}

void Walk::add_branches(State& state, const Branch& parent) {
  for (Alternative& other : state.timing.take_alternatives()) {
    effort_ += other.picks.size();
    branches_.push_back({parent.from, std::move(other.picks), parent.delays + 1, other.cost, ++serials_});
    std::push_heap(branches_.begin(), branches_.end());
  }
}

/// After a fork: false if all that can follow has been seen already.
bool Walk::branch_again_from(State& state, Branch& branch, Guide& guide) {
  Fingerprint print;
  state.loop.fingerprint(print);
  Visit visit{state.timing.settle(print), state.timing.cost(), branch.serial};
  const std::size_t outline_bytes = visit.outline.bytes();
  const std::size_t state_bytes = state.loop.bytes() + outline_bytes;
  effort_ += kEffortOfPlainFork + state_bytes / kBytesPerEffort;
  if (merges_) {
    const Nanos reach = state.timing.reach();
    std::vector<Visit>*& entry = visits_by_print_[print.value()];
    if (entry == nullptr) entry = &visits_.emplace_back();
    std::vector<Visit>& known = *entry;
    effort_ += known.size();
    for (const Visit& earlier : known) {
      if (earlier.cost > visit.cost + kWorthwhileSaving || !earlier.outline.covers(visit.outline, reach)) continue;
      if (earlier.branch == branch.serial) guide.met_itself(state);
      executions_.note_known(state.loop.execution());
      return false;
    }
    const std::size_t dropped = std::erase_if(known, [&](const Visit& earlier) {
      return visit.cost <= earlier.cost && visit.outline.covers(earlier.outline, reach);
    });
    known.push_back(std::move(visit));
    ++visit_count_;
    bytes_ += kBytesOfVisit + outline_bytes;
    bytes_ -= dropped * (kBytesOfVisit + outline_bytes);
  }
  branch.from = std::make_shared<Snapshot>(state, state_bytes, bytes_);
  return true;
}

}  // namespace loopsim
