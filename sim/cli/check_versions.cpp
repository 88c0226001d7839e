#include "cli/check_versions.hpp"

#include <algorithm>

namespace loopsim {
namespace {

/// A bare major keeps the minor that it resolved to when the results were stored. If that minor is now requested by
/// name, the bare major means the newest one.
void apply_stored_minors(std::vector<NodeVersion>& versions, const Expected& stored) {
  for (const ExpectedVersion& entry : stored.versions) {
    const auto is_named = [&](const NodeVersion& version) {
      return version.has_explicit_minor() && has_same_profile(version, entry.node);
    };
    if (entry.node.has_explicit_minor() || std::ranges::any_of(versions, is_named)) continue;
    std::ranges::replace(versions, NodeVersion(entry.node.major), entry.node);
  }
}

}  // namespace

std::vector<NodeVersion> select_versions_to_check(const Input& input, const Expected& stored, const Options& options,
                                                  bool has_node_argument) {
  // An update moves a program to its runtime. A scenario stays on the stored versions, whatever the default is now.
  std::vector<NodeVersion> fallback;
  if (!options.update || input.is_scenario()) {
    for (const ExpectedVersion& entry : stored.versions) {
      fallback.push_back(entry.node.has_explicit_minor() ? entry.node : entry.node.major);
    }
  }
  std::vector<NodeVersion> versions = input.wanted_nodes(fallback);
  if (options.nodes.empty()) {
    // An expectation about a version that is never run would pass unseen.
    for (const Expectation& expectation : input.expectations()) versions.append_range(expectation.nodes);
  }
  if (input.is_scenario() && !(options.update && has_node_argument)) apply_stored_minors(versions, stored);
  std::ranges::stable_sort(versions, {}, [](const NodeVersion& version) {
    return std::pair(version.major, version.minor.value_or(kMaxVersionPart));
  });
  return versions;
}

}  // namespace loopsim
