#include "cli/confirm_command.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "cli/explore_command.hpp"
#include "cli/option_table.hpp"
#include "cli/output_file.hpp"
#include "cli/terminal.hpp"
#include "cli/test_list.hpp"
#include "cli/values.hpp"
#include "confirm/confirm_report.hpp"
#include "report/text.hpp"

namespace loopsim {
namespace {

constexpr std::uint64_t kMaxTimeoutSeconds = 86'400;

/// Only the runtime's own loop can be held against it.
void require_own_loop(const Input& input, const Options& options, const Runtime& runtime) {
  const NodeVersion own = get_runtime_profile(runtime).node;
  for (const NodeVersion& node : input.wanted_nodes({runtime.node})) {
    if (node.minor ? has_same_profile(node, own) : nearest_profile(node).node.major == own.major) continue;
    const std::string versions = " Node " + to_string(node) + ", but the runtime is Node " + runtime.version;
    if (options.has("node") || options.schedule) {
      throw InputError((options.has("node") ? "--node asks for" : "the schedule is for") + versions + ". Name a Node " +
                       to_string(node) + " with --runtime");
    }
    tell("the scenario is for" + versions + ", so that is what is simulated and run");
  }
  if (options.schedule && options.schedule->node.minor && !has_same_profile(options.schedule->node, own)) {
    tell("the schedule was made on another minor version, so it may not apply to Node " + runtime.version);
  }
}

ConfirmOptions real_runs_of(const Options& options) {
  ConfirmOptions confirming = options.confirming;
  confirming.is_one_schedule = options.schedule.has_value();
  if (options.schedule && !options.has("runs")) confirming.plain_runs = 0;
  if (options.schedule && !options.has("paused-runs")) confirming.paused_runs = 0;
  return confirming;
}

ReportContext context_of(const Input& input, const Options& options, const Runtime& runtime, bool colour) {
  ReportContext context = input.context(colour);
  context.runtime = runtime.version;
  context.runtime_node = runtime.node;
  *std::ranges::find(context.replay.begin() + 1, context.replay.end(), "run") = options.command->name;
  return context;
}

}  // namespace

std::vector<OptionSpec> confirm_options() {
  const ConfirmOptions defaults;
  std::vector<OptionSpec> all{
      {.name = "schedule",
       .value = "S",
       .help = "Confirm only the outcome of this schedule, with no plain or paused runs unless they are asked for.",
       .apply = [](Options& options, const std::string& value) { options.schedule = parse_schedule(value); }},
      {.name = "tries",
       .value = "N",
       .help = "How often to steer toward an outcome before giving up." + by_default(defaults.tries),
       .in_replay = true,
       .apply = [](Options& options, const std::string& value) { options.confirming.tries = parse_count(value, 1); }},
      {.name = "runs",
       .value = "N",
       .help = "How many plain runs to make." + by_default(defaults.plain_runs),
       .apply = [](Options& options,
                   const std::string& value) { options.confirming.plain_runs = parse_count(value, 0); }},
      {.name = "paused-runs",
       .value = "N",
       .help = "How many runs to make under random pauses." + by_default(defaults.paused_runs),
       .apply = [](Options& options,
                   const std::string& value) { options.confirming.paused_runs = parse_count(value, 0); }},
      {.name = "max-steered",
       .value = "N",
       .help = "Stop after so many steered runs in all." + by_default(defaults.max_runs),
       .apply = [](Options& options,
                   const std::string& value) { options.confirming.max_runs = parse_count(value, 1); }},
      {.name = "timeout",
       .value = "SECONDS",
       .help = "Stop a real run after so long." + by_default(defaults.timeout / kSecond),
       .in_replay = true,
       .apply =
           [](Options& options, const std::string& value) {
             options.confirming.timeout = static_cast<Nanos>(parse_count(value, 1, kMaxTimeoutSeconds)) * kSecond;
           }},
      {.name = "faster-machine",
       .help = "Where delays alone fail, also keep the time that work takes off the clocks, as a much faster machine "
               "would.",
       .apply = [](Options& options, const std::string& /*value*/) { options.confirming.faster_machine = true; }},
  };
  for (const std::vector<OptionSpec>& group : {explore_options(), machine_options()}) {
    for (OptionSpec option : group) {
      if (option.name == "node") option.help = "Refuse a runtime of any other version.";
      if (option.name == "runtime")
        option.help = "The real node, whose own loop is simulated. Default: the one on PATH.";
      if (option.name != "one-outcome") all.push_back(std::move(option));
    }
  }
  return all;
}

int confirm_command(const Options& options) {
  OutputFile output(options.output, options.operands);
  const std::string& path = options.operands.front();
  if (tests_if_any(path, options)) throw InputError(path + " is a test file; confirm takes a program or a scenario");
  const Input input(path, options);
  Trial trial{.subject = &input.subject(),
              .runtime = probe_runtime(options.host.runtime),
              .program = path,
              .args = options.host.args,
              .has_pool_size_option = options.pool_size.has_value()};
  require_own_loop(input, options, trial.runtime);
  trial.settings = input.machines({trial.runtime.node}).front();
  trial.settings.profile = get_runtime_profile(trial.runtime);
  if (!is_program_path(path)) {
    trial.scenario = parse_scenario(input.scenario_text(), name_in_messages(path));
    if (options.disk_latency) trial.scenario->disk_latency = options.disk_latency;
    if (options.net_latency) trial.scenario->net_latency = options.net_latency;
    if (options.pool_size) trial.scenario->pool_size = options.pool_size;
  }

  ExploreOptions exploring = options.exploring;
  exploring.interrupted = &catch_interrupts();
  const Exploration exploration = options.schedule
                                      ? outcome_of(trial, *options.schedule)
                                      : explore_version(input, trial.settings, exploring, false).exploration;
  const Confirmation confirmation = [&] {
    const DeferredTermination until_cleaned_up;
    ProgressLine line;
    ConfirmOptions confirming = real_runs_of(options);
    confirming.on_progress = [&](std::uint64_t runs) {
      if (line.due())
        line.show(counted(exploration.outcomes.size(), "outcome") + ", " + counted(runs, "real run") +
                  " (Ctrl-C stops)");
    };
    return confirm(trial, exploration, exploring, confirming);
  }();

  const ReportContext context = context_of(input, options, trial.runtime, output.wants_colour());
  const ConfirmReport report{exploration, confirmation, trial.settings.profile, context};
  (options.format == "json" ? write_confirmation_json : write_confirmation_text)(report, output.stream());
  output.commit();
  return exit_code_of(verdict_of(report));
}

}  // namespace loopsim
