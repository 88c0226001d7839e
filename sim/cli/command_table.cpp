#include "cli/command_table.hpp"

#include <algorithm>
#include <initializer_list>

#include "cli/check_command.hpp"
#include "cli/confirm_command.hpp"
#include "cli/explore_command.hpp"
#include "cli/option_table.hpp"
#include "cli/print_command.hpp"
#include "cli/run_command.hpp"
#include "cli/values.hpp"

namespace loopsim {
namespace {

constexpr const char* kInputs =
    "FILE is a scenario (.json, or - for standard input) or a program (.js, .cjs, .mjs or .ts). Arguments after -- "
    "reach the program. It runs in your own node with your rights: loopsim is not a sandbox.";

std::vector<OptionSpec> joined(std::initializer_list<std::vector<OptionSpec>> groups) {
  std::vector<OptionSpec> all;
  for (const auto& group : groups) all.insert(all.end(), group.begin(), group.end());
  all.push_back({.name = "help",
                 .letter = 'h',
                 .help = "Show this help.",
                 .apply = [](Options& options, const std::string& /*value*/) { options.help = true; }});
  return all;
}

OptionSpec test_option() {
  return {.name = "test",
          .letter = 't',
          .value = "NAME",
          .help = "In a test file, only the test with this full name, or else those whose names contain it.",
          .apply = [](Options& options, const std::string& value) { options.host.test = value; }};
}

CommandSpec run_spec() {
  const std::vector<OptionSpec> own{
      {.name = "seed",
       .value = "N",
       .help = "Draw the timing from this seed.",
       .apply = [](Options& options, const std::string& value) { options.seed = parse_count(value, 0); }},
      {.name = "schedule",
       .value = "S",
       .help = "Replay a schedule that a report printed.",
       .apply = [](Options& options, const std::string& value) { options.schedule = parse_schedule(value); }},
      stall_option(),
      test_option(),
  };
  return {.name = "run",
          .operand = "FILE",
          .summary = "Show one run, phase by phase",
          .paragraphs = {"With no seed or schedule this is the nominal run, in which all work takes its typical time.",
                         kInputs},
          .options = joined({own, machine_options(), output_options({"text", "json", "html", "perfetto", "stdout"})}),
          .examples = {{"See which phase runs each callback", "app.js"},
                       {"Try another timing, on the loop of Node 18", "app.js --seed 7 --node 18"},
                       {"Step through the run in a browser", "app.js --format html -o run.html"},
                       {"See only what the program prints, without the cost of a trace", "app.js --format stdout"}},
          .execute = run_command};
}

CommandSpec explore_spec() {
  return {
      .name = "explore",
      .operand = "FILE...",
      .summary = "List every outcome that timing can produce",
      .paragraphs = {"Seeds show how likely each outcome is. The search finds all outcomes within the stall bound, "
                     "with the least delay that each needs and a command that replays it. Ctrl-C prints what has "
                     "been found so far.",
                     kInputs,
                     "A test file, written for node:test or with mocha's globals, gets a verdict for each test, "
                     "which is explored on its own with 1000 seeds by default. Several test files, or folders of "
                     "them, can be given."},
      .options = joined(
          {{test_option()}, explore_options(), machine_options(), output_options({"text", "json", "html", "junit"})}),
      .examples = {{"Find out whether timing can make a program fail", "app.js"},
                   {"Find the flaky tests in a folder", "test"},
                   {"See whether an upgrade changes the order", "app.js --node 18,24"},
                   {"Demand a single order, even on a slow disk", "app.js --one-outcome --disk-latency 1-20"}},
      .execute = explore_command};
}

CommandSpec check_spec() {
  const std::vector<OptionSpec> own{
      {.name = "expected",
       .value = "DIR",
       .help = "The folder of the expected results.",
       .apply = [](Options& options, const std::string& value) { options.expected_folder = value; }},
      {.name = "update",
       .help = "Write the expected results. Options that shape them are stored too, and apply to later checks.",
       .apply = [](Options& options, const std::string& /*value*/) { options.update = true; }},
      test_option(),
  };
  return {.name = "check",
          .operand = "PATH...",
          .summary = "Compare with expected traces and outcomes",
          .paragraphs = {"Each PATH is a scenario, a program or a folder of them. An input passes if its trace and its "
                         "set of outcomes are the expected ones, and the search proves what a scenario itself expects. "
                         "A failure that is expected passes; a missing expectation does not.",
                         "A test file passes if each of its tests holds, or has the verdict that --update stored.",
                         "scenarios/x.json is checked against reports/x.json, and test/x.js against "
                         "test/reports/x.js.json."},
          .options = joined({own, explore_options(), machine_options(), output_options({"text", "json", "junit"})}),
          .examples = {{"Pin a program's order on two versions of Node", "app.js --update --node 20,24"},
                       {"Check it in CI", "app.js --format junit -o results.xml"}},
          .execute = check_command};
}

CommandSpec confirm_spec() {
  return {
      .name = "confirm",
      .operand = "FILE",
      .summary = "Reproduce each outcome on real Node",
      .paragraphs = {"Explores FILE, then runs it on real Node: plainly, under random pauses, and steered toward each "
                     "outcome by delays alone. A real outcome that the simulator did not list is a finding. A scenario "
                     "runs as the JavaScript that translate prints.",
                     "These runs are real. Each gets a fresh temporary working directory and TMPDIR, with copies of "
                     "the files that the simulation read, so writes to relative paths leave your files alone. Nothing "
                     "else is protected: absolute paths, those made from __dirname among them, reach your real files, "
                     "and sockets are real.",
                     kInputs},
      .options = joined({confirm_options(), output_options({"text", "json"})}),
      .examples = {{"See a race happen on real Node", "app.js"},
                   {"Compare the simulated shares with more real runs", "app.js --runs 100"}},
      .execute = confirm_command};
}

CommandSpec translate_spec() {
  return {
      .name = "translate",
      .operand = "SCENARIO",
      .summary = "Print a scenario as JavaScript for real Node",
      .paragraphs = {"Save the result as .mjs if the scenario is an ES module, and else as .js or .cjs. The program "
                     "creates the scenario's files in its working directory."},
      .options = joined({{output_option()}}),
      .examples = {{"Make a program to try on real Node", "scenario.json -o app.js"}},
      .runs_input = false,
      .execute = translate_command};
}

CommandSpec print_spec() {
  return {.name = "print",
          .operand = "WHAT",
          .operand_choices = printable_documents(),
          .summary = "Print the scenario schema, manual page or shell completion",
          .paragraphs = {"WHAT is schema (the JSON Schema of a scenario, for editors), manual (the manual page), or "
                         "bash, zsh or fish (completion for that shell)."},
          .options = joined({{output_option()}}),
          .examples = {{"Let an editor complete and check scenarios", "schema -o scenario.schema.json"}},
          .runs_input = false,
          .execute = print_command};
}

}  // namespace

const OptionSpec* CommandSpec::find(std::string_view option) const {
  const auto found =
      std::find_if(options.begin(), options.end(), [&](const OptionSpec& each) { return each.name == option; });
  return found == options.end() ? nullptr : &*found;
}

const std::vector<CommandSpec>& all_commands() {
  static const std::vector<CommandSpec> commands{run_spec(),     explore_spec(),   check_spec(),
                                                 confirm_spec(), translate_spec(), print_spec()};
  return commands;
}

}  // namespace loopsim
