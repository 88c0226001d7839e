#pragma once

#include <algorithm>
#include <set>
#include <string>

#include "explore/explore.hpp"
#include "scenario/scenario.hpp"

namespace loopsim {

using Orders = std::set<std::string>;

/// The lines with spaces between them, and the exit code unless it is 0.
inline std::string order_of(std::string output, int exit_code) {
  std::replace(output.begin(), output.end(), '\n', ' ');
  if (exit_code != 0) return output + "exit " + std::to_string(exit_code);
  if (!output.empty()) output.pop_back();
  return output;
}

inline Orders orders_of(const Exploration& exploration) {
  Orders orders;
  for (const Outcome& outcome : exploration.outcomes) orders.insert(order_of(outcome.output, outcome.exit_code));
  return orders;
}

/// A scenario, ready to explore by the search alone.
struct Example {
  explicit Example(const std::string& text, NodeVersion node = kDefaultNode) {
    const Scenario scenario = parse_scenario(text, "example.json");
    subject = make_subject(scenario);
    settings.profile = nearest_profile(node);
    settings.pool_size = scenario.pool_size.value_or(kDefaultPoolSize);
    options.seeds = 0;
  }
  static Example of_steps(const std::string& steps, NodeVersion node = kDefaultNode) {
    return Example(R"({"main": [)" + steps + "]}", node);
  }

  [[nodiscard]] Exploration explored() const { return explore(*subject, settings, options); }

  std::unique_ptr<Subject> subject;
  Settings settings;
  ExploreOptions options;
};

}  // namespace loopsim
