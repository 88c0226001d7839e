#include "report/selection.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/hash.hpp"
#include "report/text.hpp"

namespace loopsim {

std::uint64_t shape_of(const Outcome& outcome, const Exploration& exploration) {
  // Without a clock, a number that differs is a result of the race, such as a file's size.
  if (std::find(exploration.sampled.begin(), exploration.sampled.end(), "clock") == exploration.sampled.end()) {
    return hash_of(outcome.exit_code, outcome.output);
  }
  return hash_of(outcome.order, outcome.exit_code, hash_without_numbers(outcome.output));
}

std::vector<std::size_t> fold_printed_times(const Exploration& exploration) {
  const std::vector<Outcome>& outcomes = exploration.outcomes;
  std::vector<std::size_t> leaders(outcomes.size());
  std::vector<std::uint64_t> shapes;
  std::unordered_map<std::uint64_t, std::size_t> leader_of;
  for (std::size_t index = 0; index < outcomes.size(); ++index) {
    shapes.push_back(shape_of(outcomes[index], exploration));
    const auto entry = leader_of.try_emplace(shapes.back(), index).first;
    if (outcomes[index].is_nominal) entry->second = index;
  }
  for (std::size_t index = 0; index < outcomes.size(); ++index) leaders[index] = leader_of[shapes[index]];
  return leaders;
}

Folded folded_into(std::size_t index, const std::vector<std::size_t>& leaders, const Exploration& exploration) {
  Folded folded;
  for (std::size_t other = 0; other < leaders.size(); ++other) {
    if (other != index && leaders[other] != index) continue;
    ++folded.outcomes;
    folded.seeds += exploration.outcomes[other].count;
  }
  return folded;
}

Ranking rank_outcomes(const Findings& findings, const std::vector<std::size_t>& leaders) {
  const std::vector<Outcome>& outcomes = findings.exploration.outcomes;
  Ranking ranking;
  std::vector<bool> ranked(outcomes.size());
  const auto add = [&](auto wanted) {
    for (std::size_t index = 0; index < outcomes.size(); ++index) {
      if (ranked[index] || !wanted(index)) continue;
      ranked[index] = true;
      ranking.outcomes.push_back(index);
    }
  };

  std::unordered_set<std::uint64_t> failures_seen;
  const auto fails_anew = [&](std::size_t index) {
    const Outcome& outcome = outcomes[index];
    bool is_new = outcome.exit_code != 0 && failures_seen.insert(hash_of(outcome.exit_code)).second;
    for (const FailureWitness& witness : outcome.failures) {
      const std::uint64_t kind = hash_of(hash_without_numbers(witness.failure.message), witness.failure.stack);
      is_new = failures_seen.insert(kind).second || is_new;
    }
    return is_new;
  };
  add([&](std::size_t index) { return outcomes[index].is_nominal; });
  for (const std::size_t index : ranking.outcomes) fails_anew(index);
  add([&](std::size_t index) { return leaders[index] == index && fails_anew(index); });
  add(fails_anew);
  for (const Judgement& judgement : findings.judgements) {
    add([&](std::size_t index) { return judgement.outcome == index; });
  }
  ranking.essential = ranking.outcomes.size();
  add([&](std::size_t index) { return leaders[index] == index && outcomes[index].exit_code != 0; });
  add([&](std::size_t index) { return leaders[index] == index; });
  ranking.unfolded = ranking.outcomes.size();
  add([](std::size_t /*index*/) { return true; });
  return ranking;
}

}  // namespace loopsim
