#include "cli/check_command.hpp"

#include <algorithm>

#include "cli/check_input.hpp"
#include "cli/check_report.hpp"
#include "cli/output_file.hpp"
#include "cli/share_out.hpp"
#include "cli/terminal.hpp"

namespace loopsim {
namespace {

/// In the order of the targets, whichever thread checked them.
std::vector<CheckResult> check_all(const std::vector<CheckTarget>& targets, Options options) {
  options.exploring.interrupted = &catch_interrupts();
  std::vector<CheckResult> results(targets.size());
  share_out(targets.size(), "input", options,
            [&](std::size_t index, const Options& share) { results[index] = check_input(targets[index], share); });
  return results;
}

int exit_code_of(std::span<const CheckResult> results) {
  CheckStatus worst = CheckStatus::Passed;
  for (const CheckResult& result : results) worst = std::max(worst, result.status);
  if (worst == CheckStatus::Error) return kExitBadInput;
  if (worst == CheckStatus::Failed) return kExitFinding;
  return worst == CheckStatus::Inconclusive ? kExitLimit : kExitOk;
}

}  // namespace

int check_command(const Options& options) {
  const std::vector<CheckTarget> targets = check_targets(options.operands, options.expected_folder);
  std::vector<std::string> files;
  for (const CheckTarget& target : targets) {
    refuse_overwriting(target.expected, {&target.input, 1});
    files.insert(files.end(), {target.input, target.expected});
  }
  OutputFile output(options.output, files);

  const std::vector<CheckResult> results = check_all(targets, options);
  if (options.format == "json") {
    write_check_json(results, output.stream());
  } else if (options.format == "junit") {
    write_check_junit(results, output.stream());
  } else {
    write_check_text(results, output.wants_colour(), output.stream());
  }
  output.commit();
  const CheckStatus least_told = options.shows_text() ? CheckStatus::Error : CheckStatus::Inconclusive;
  for (const CheckResult& result : results) {
    if (result.status < least_told) continue;
    const bool names_input = result.message.starts_with(result.target.input);
    tell((names_input ? "" : result.target.input + ": ") + result.message);
  }
  return exit_code_of(results);
}

}  // namespace loopsim
