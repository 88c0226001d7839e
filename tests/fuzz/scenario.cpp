// Reads a scenario; translates, runs and explores what it accepts.

#include "scenario/scenario.hpp"

#include "base/hash.hpp"
#include "target.hpp"

namespace loopsim::fuzz {

void try_input(std::string_view input) {
  const Scenario scenario = parse_scenario(input, "fuzz.json");
  const std::uint64_t variant = hash_of(input);
  Settings settings = cramped(scenario.node.value_or(all_profiles()[(variant >> 8U) % all_profiles().size()].node));
  settings.pool_size = scenario.pool_size.value_or(kDefaultPoolSize);
  settings.disk_latency = scenario.disk_latency.value_or(Latency{});
  settings.net_latency = scenario.net_latency.value_or(Latency{});

  const std::unique_ptr<Subject> subject = make_subject(scenario);
  run_and_replay(*subject, settings, Schedule::seeded(variant, kDefaultStall), variant);
  explore_briefly(*subject, settings, variant);
  require(!to_javascript(scenario).empty(), "a scenario has a translation");
}

}  // namespace loopsim::fuzz
