#include "cli/option_table.hpp"

#include "cli/values.hpp"
#include "report/text.hpp"

namespace loopsim {
namespace {

constexpr unsigned kMaxJobs = 1024;
constexpr std::uint64_t kMaxPending = 1'000'000'000;
constexpr unsigned kMaxHangSeconds = 86'400;

OptionSpec node_option() {
  std::vector<std::string> majors;
  for (const int major : list_simulated_majors()) majors.push_back(std::to_string(major));
  const std::string help = "Whose loop to simulate: " + listed(majors, "or") +
                           ". A bare major means its newest known minor; 26.10 names another. A list such as 18,24, or "
                           "all, compares versions. Default: the schedule's or the "
                           "scenario's own, else " +
                           std::to_string(kDefaultNode) + "; for a program, that of its runtime.";
  majors.emplace_back("all");
  return {.name = "node",
          .value = "MAJOR[.MINOR]",
          .help = help,
          .choices = majors,
          .pinned = true,
          .apply = [](Options& options, const std::string& value) { options.nodes = parse_nodes(value); }};
}

OptionSpec jobs_option() {
  return {.name = "jobs",
          .letter = 'j',
          .value = "N",
          .help = "How many cores to use. The results do not depend on it. Default: all.",
          .apply = [](Options& options, const std::string& value) {
            options.exploring.jobs = static_cast<unsigned>(parse_count(value, 1, kMaxJobs));
          }};
}

}  // namespace

std::string by_default(std::uint64_t value) { return " Default: " + std::to_string(value) + "."; }

OptionSpec stall_option() {
  return {.name = "stall",
          .value = "MS",
          .help = "How much longer the main script, each loop iteration and each I/O step may take." +
                  by_default(kDefaultStall / kMillisecond),
          .pinned = true,
          .apply = [](Options& options, const std::string& value) { options.exploring.stall = parse_ms(value); }};
}

OptionSpec output_option() {
  return {.name = "output",
          .letter = 'o',
          .value = "FILE",
          .help = "Write there, whole or not at all. Default: standard output.",
          .apply = [](Options& options, const std::string& value) { options.output = value == "-" ? "" : value; }};
}

std::vector<OptionSpec> machine_options() {
  return {
      node_option(),
      {.name = "runtime",
       .value = "PATH",
       .help =
           "The node, " + std::to_string(kOldestRuntime) + " or newer, that hosts a program. Default: the one on PATH.",
       .in_replay = true,
       .apply = [](Options& options, const std::string& value) { options.host.runtime = value; }},
      {.name = "pool-size",
       .value = "N",
       .help = "Threads in the pool. Default: UV_THREADPOOL_SIZE for a program, or else " +
               std::to_string(kDefaultPoolSize) + ".",
       .in_replay = true,
       .pinned = true,
       .apply =
           [](Options& options, const std::string& value) {
             options.pool_size = static_cast<unsigned>(parse_count(value, 1, kMaxPoolSize));
             options.host.variables.push_back(std::string(kPoolSizeVariable) + '=' +
                                              std::to_string(*options.pool_size));
           }},
      {.name = "disk-latency",
       .value = "MS",
       .help = "How long the disk takes: a number, or a range such as 1-20.",
       .in_replay = true,
       .pinned = true,
       .apply = [](Options& options, const std::string& value) { options.disk_latency = parse_latency(value); }},
      {.name = "net-latency",
       .value = "MS",
       .help = "How long the network takes to deliver: a number or a range.",
       .in_replay = true,
       .pinned = true,
       .apply = [](Options& options, const std::string& value) { options.net_latency = parse_latency(value); }},
      {.name = "random-seed",
       .value = "N",
       .help = "Seeds Math.random and crypto's random values." + by_default(kDefaultRandomSeed),
       .in_replay = true,
       .pinned = true,
       .apply = [](Options& options, const std::string& value) { options.host.random_seed = parse_count(value, 0); }},
      {.name = "max-callbacks",
       .value = "N",
       .help = "Stop a run after so many callbacks, ticks and microtasks." + by_default(RunLimits{}.callbacks) +
               " For a program: " + std::to_string(kDefaultProgramCallbacks) + ".",
       .in_replay = true,
       .pinned = true,
       .apply = [](Options& options, const std::string& value) { options.limits.callbacks = parse_count(value, 1); }},
      {.name = "max-pending",
       .value = "N",
       .help = "Stop a run when more timers, immediates and jobs wait at once." + by_default(RunLimits{}.pending),
       .in_replay = true,
       .pinned = true,
       .apply = [](Options& options,
                   const std::string& value) { options.limits.pending = parse_count(value, 1, kMaxPending); }},
      {.name = "max-output",
       .value = "BYTES",
       .help = "Stop a run that prints more." + by_default(RunLimits{}.output_bytes),
       .in_replay = true,
       .pinned = true,
       .apply = [](Options& options,
                   const std::string& value) { options.limits.output_bytes = parse_count(value, 1); }},
      {.name = "max-time",
       .value = "MS",
       .help = "Stop a run at this virtual time. Default: ten years.",
       .in_replay = true,
       .pinned = true,
       .apply =
           [](Options& options, const std::string& value) {
             options.limits.virtual_time =
                 static_cast<Nanos>(parse_count(value, 1, RunLimits{}.virtual_time / kMillisecond)) * kMillisecond;
           }},
      {.name = "max-hang",
       .value = "SECONDS",
       .help = "Stop a program when one callback has used so much processor time." + by_default(kDefaultHangSeconds),
       .in_replay = true,
       .pinned = true,
       .apply =
           [](Options& options, const std::string& value) {
             options.host.hang_seconds = static_cast<unsigned>(parse_count(value, 1, kMaxHangSeconds));
           }},
  };
}

std::vector<OptionSpec> explore_options() {
  const ExploreOptions defaults;
  return {
      {.name = "seeds",
       .value = "COUNT",
       .help = "How many seeds to run; 0 leaves only the search." + by_default(defaults.seeds) +
               " A program whose runs nearly all differ gets fewer.",
       .pinned = true,
       .apply =
           [](Options& options, const std::string& value) {
             options.exploring.seeds = parse_count(value, 0);
             options.exploring.may_spare_seeds = false;
           }},
      {.name = "seed",
       .value = "FIRST",
       .help = "The first seed." + by_default(defaults.first_seed),
       .pinned = true,
       .apply = [](Options& options,
                   const std::string& value) { options.exploring.first_seed = parse_count(value, 0); }},
      stall_option(),
      {.name = "no-search",
       .help = "Leave out the search of all timings.",
       .pinned = true,
       .apply = [](Options& options, const std::string& /*value*/) { options.exploring.search = false; }},
      {.name = "max-states",
       .value = "N",
       .help = "Stop the search after so many states." + by_default(defaults.max_states),
       .pinned = true,
       .apply = [](Options& options,
                   const std::string& value) { options.exploring.max_states = parse_count(value, 1); }},
      {.name = "max-outcomes",
       .value = "N",
       .help = "Stop after so many distinct outcomes." + by_default(defaults.max_outcomes),
       .pinned = true,
       .apply = [](Options& options,
                   const std::string& value) { options.exploring.max_outcomes = parse_count(value, 1); }},
      {.name = "one-outcome",
       .help = "Make more than one outcome a finding.",
       .pinned = true,
       .apply = [](Options& options, const std::string& /*value*/) { options.one_outcome = true; }},
      jobs_option(),
  };
}

std::vector<OptionSpec> output_options(const std::vector<std::string>& formats) {
  return {
      {.name = "format",
       .value = "FORMAT",
       .help = "The report's form: " + listed(formats, "or") + ". Default: " + formats.front() + ".",
       .choices = formats,
       .apply =
           [](Options& options, const std::string& value) {
             require_choice(value, options.command->find("format")->choices);
             options.format = value;
           }},
      output_option(),
  };
}

}  // namespace loopsim
