#include "cli/run_command.hpp"

#include "base/error.hpp"
#include "cli/input.hpp"
#include "cli/output_file.hpp"
#include "cli/terminal.hpp"
#include "cli/test_list.hpp"
#include "report/html.hpp"
#include "report/run_report.hpp"
#include "report/text.hpp"

namespace loopsim {
namespace {

Schedule schedule_of(const Options& options) {
  if (!options.schedule) {
    return options.seed ? Schedule::seeded(*options.seed, options.exploring.stall) : Schedule::nominal();
  }
  if (options.seed) throw InputError("--seed and --schedule each decide the timing: give only one");
  return *options.schedule;
}

/// Untraced. A terminal gets the text with its control characters made visible, and a file or a pipe gets its bytes.
RunResult write_stdout(const Input& input, const Settings& settings, const Schedule& schedule, OutputFile& output) {
  RunResult result = run(input.subject(), settings, schedule);
  if (output.is_terminal()) {
    for (std::string_view rest = result.output; !rest.empty();) output.stream() << printable(take_line(rest)) << '\n';
  } else {
    output.stream() << result.output;
  }
  return result;
}

RunResult write_report(const Input& input, const Settings& settings, const Schedule& schedule,
                       const std::string& format, OutputFile& output) {
  if (format == "stdout") return write_stdout(input, settings, schedule, output);
  const ReportContext context = input.context(output.wants_colour());
  if (format == "html") {
    return write_run_html(input.subject(), settings, schedule, context, input.scenario_text(), output.stream());
  }
  TraceFormat trace_format = TraceFormat::Text;
  if (format == "json") trace_format = TraceFormat::Json;
  if (format == "perfetto") trace_format = TraceFormat::Perfetto;
  return report_run(input.subject(), settings, schedule, context, trace_format, output.stream());
}

/// One run cannot prove an expectation, but it can refute one.
bool tell_of_broken_expectations(const Input& input, NodeVersion node, const RunResult& result) {
  const std::vector<Output> outcomes{{result.output, result.ending.exit_code}};
  bool broken = false;
  for (const Judgement& judgement : judge(input.expectations(), node, outcomes, false)) {
    if (judgement.status != Judgement::Status::Broken) continue;
    tell("this run breaks the expectation on line " + std::to_string(judgement.line) + ", that " + judgement.claim);
    broken = true;
  }
  return broken;
}

}  // namespace

int run_command(const Options& options) {
  if (options.nodes.size() > 1) throw InputError("--node: run takes one version; explore compares several");
  const Schedule schedule = schedule_of(options);
  OutputFile output(options.output, options.operands);
  const Options selected = with_one_test(options.operands.front(), options);
  const Input input(options.operands.front(), selected);
  const Settings settings = input.machines(input.wanted_nodes()).front();

  const RunResult result = write_report(input, settings, schedule, options.format, output);
  output.commit();
  if (const auto& cut = result.ending.cut) {
    if (!options.shows_text()) tell("the run stopped at " + cut->limit);
    return kExitLimit;
  }
  if (const auto& failure = result.ending.failure; failure && options.format == "stdout") {
    tell("the run failed with " + failure->message);
  }
  const bool broken = tell_of_broken_expectations(input, settings.profile.node, result);
  return broken || result.ending.exit_code != 0 ? kExitFinding : kExitOk;
}

}  // namespace loopsim
