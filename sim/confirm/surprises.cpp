#include "confirm/surprises.hpp"

#include <algorithm>

namespace loopsim {
namespace {

/// The delay that each outcome needs.
using Needs = std::map<OutputAndCode, Nanos>;

Needs search(Subject& subject, const Settings& settings, ExploreOptions options, Nanos stall) {
  options.seeds = 0;
  options.search = true;
  options.stall = stall;
  options.on_progress = {};
  Needs needs;
  for (const Outcome& outcome : explore(subject, settings, options).outcomes) {
    needs[{outcome.output, outcome.exit_code}] = outcome.needs_stall.value_or(0);
  }
  return needs;
}

/// Empty if no latency is declared.
Needs search_without_latency(const Trial& trial, const ExploreOptions& options, Nanos stall) {
  Settings settings = trial.settings;
  const bool is_declared = trial.scenario ? declares_latency(*trial.scenario)
                                          : settings.disk_latency.declared() || settings.net_latency.declared();
  if (!is_declared) return {};
  settings.disk_latency = settings.net_latency = {};
  if (!trial.scenario) return search(*trial.subject, settings, options, stall);
  return search(*make_subject(without_latency(*trial.scenario)), settings, options, stall);
}

}  // namespace

void sort_out(const std::map<OutputAndCode, Stray>& strays, const Trial& trial, const ExploreOptions& exploring,
              Confirmation& confirmation) {
  if (strays.empty()) return;
  Nanos stall = exploring.stall;
  for (const auto& [ending, stray] : strays) stall = std::max(stall, stray.longest_run);
  const Needs wider = search(*trial.subject, trial.settings, exploring, stall);
  const Needs quicker = search_without_latency(trial, exploring, stall);

  for (const auto& [ending, stray] : strays) {
    const auto found = wider.find(ending);
    const bool is_past_bound = found != wider.end() && found->second + kMillisecond >= exploring.stall;
    // A translation makes its own latencies, except in steered runs.
    const bool had_latency = trial.scenario && stray.counts.total() > stray.counts.steered;
    if ((is_past_bound && stray.counts.plain == 0) || (quicker.contains(ending) && !had_latency)) {
      confirmation.runs_out_of_bounds += stray.counts.total();
      continue;
    }
    confirmation.surprises.push_back({ending.first, ending.second, stray.errors, stray.counts,
                                      is_past_bound ? std::optional(found->second) : std::nullopt});
  }
  std::ranges::stable_sort(confirmation.surprises, std::greater(),
                           [](const Surprise& one) { return one.counts.total(); });
}

}  // namespace loopsim
