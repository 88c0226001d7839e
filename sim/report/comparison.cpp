#include "report/comparison.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/hash.hpp"
#include "report/selection.hpp"

namespace loopsim {

Comparison compare(std::span<const Findings> versions, PrintedTimes times) {
  Comparison comparison;
  std::vector<Comparison::Row>& rows = comparison.rows;
  std::unordered_map<std::uint64_t, std::size_t> row_of;
  const bool folds = times == PrintedTimes::Fold;
  for (std::size_t version = 0; version < versions.size(); ++version) {
    const Exploration& exploration = versions[version].exploration;
    const std::vector<Outcome>& outcomes = exploration.outcomes;
    const std::vector<std::size_t> leaders = fold_printed_times(exploration);
    for (std::size_t index = 0; index < outcomes.size(); ++index) {
      if (folds && leaders[index] != index) continue;
      const Outcome& outcome = outcomes[index];
      const auto [entry, is_new] = row_of.try_emplace(
          folds ? shape_of(outcome, exploration) : hash_of(outcome.exit_code, outcome.output), rows.size());
      if (is_new) rows.push_back({&outcomes[index], std::vector<std::optional<std::size_t>>(versions.size())});
      rows[entry->second].indexes[version] = index;
    }
  }
  for (std::size_t version = 0; version < versions.size(); ++version) {
    const auto group = std::find_if(comparison.groups.begin(), comparison.groups.end(), [&](const auto& members) {
      return std::all_of(rows.begin(), rows.end(), [&](const Comparison::Row& row) {
        return row.indexes[version].has_value() == row.indexes[members.front()].has_value();
      });
    });
    (group == comparison.groups.end() ? comparison.groups.emplace_back() : *group).push_back(version);
  }
  return comparison;
}

}  // namespace loopsim
