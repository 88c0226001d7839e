#include "cli/explore_command.hpp"

#include "base/error.hpp"
#include "cli/explore_tests.hpp"
#include "cli/output_file.hpp"
#include "cli/terminal.hpp"
#include "report/explore_report.hpp"
#include "report/html.hpp"
#include "report/text.hpp"

namespace loopsim {

Findings explore_version(const Input& input, const Settings& settings, const ExploreOptions& exploring,
                         bool one_outcome) {
  if (exploring.seeds == 0 && !exploring.search) throw InputError("--seeds 0 with --no-search leaves nothing to do");
  return assess(input.subject(), settings, exploring.stall, explore(input.subject(), settings, exploring),
                {.expectations = input.expectations(), .one_outcome = one_outcome});
}

std::vector<Findings> explore_versions(const Input& input, const Options& options) {
  ExploreOptions exploring = options.exploring;
  exploring.interrupted = &catch_interrupts();
  ProgressLine line;
  std::vector<Findings> versions;
  for (const Settings& settings : input.machines(input.wanted_nodes())) {
    exploring.on_progress = [&](const Progress& progress) {
      if (!line.due()) return;
      line.show("Node " + to_string(settings.profile.node) + ": " + counted(progress.seeds, "seed") + ", " +
                counted(progress.states, "state") + ", " + counted(progress.outcomes, "outcome") + " (Ctrl-C stops)");
    };
    versions.push_back(explore_version(input, settings, exploring, options.one_outcome));
  }
  return versions;
}

int explore_command(const Options& options) {
  if (const std::optional<int> exit_code = explore_test_files(options)) return *exit_code;
  OutputFile output(options.output, options.operands);
  const Options selected = options.format == "html" ? with_one_test(options.operands.front(), options) : options;
  const Input input(options.operands.front(), selected);
  const std::vector<Findings> versions = explore_versions(input, options);

  const ReportContext context = input.context(output.wants_colour());
  if (options.format == "json") {
    write_exploration_json(versions, context, output.stream());
  } else if (options.format == "html") {
    write_exploration_html(versions, context, input.scenario_text(), output.stream());
  } else {
    write_exploration_text(versions, context, output.stream());
  }
  output.commit();
  return exit_code_of(overall_verdict(versions));
}

}  // namespace loopsim
