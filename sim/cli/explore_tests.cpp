#include "cli/explore_tests.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/error.hpp"
#include "cli/explore_command.hpp"
#include "cli/output_file.hpp"
#include "cli/share_out.hpp"
#include "cli/terminal.hpp"
#include "report/test_report.hpp"

namespace loopsim {
namespace {

namespace fs = std::filesystem;

/// A suite has many tests, and it is the search that decides them.
constexpr std::uint64_t kSeedsPerTest = 1000;
constexpr std::uint64_t kStatesAtFirst = 20'000;

struct Errand {
  const std::string* path;
  ListedTest test;
};

TestResult not_run(const Errand& errand, TestVerdict verdict, std::string summary) {
  TestResult result;
  result.file = *errand.path;
  result.verdict = verdict;
  result.summary = std::move(summary);
  return result;
}

/// A pass and a failure decide a test, and the search tries the least delays first. So a short one comes first.
Findings explore_until_decided(const Input& input, const Settings& settings, const Options& options) {
  ExploreOptions brief = options.exploring;
  if (!options.has("max-states")) brief.max_states = kStatesAtFirst;
  Findings findings = explore_version(input, settings, brief, options.one_outcome);
  const Exploration& found = findings.exploration;
  const std::size_t failing = count_failing(found);
  const bool is_flaky = failing > 0 && failing < found.outcomes.size();
  if (is_flaky || options.has("max-states") || found.states <= kStatesAtFirst || brief.is_interrupted())
    return findings;
  return explore_version(input, settings, options.exploring, options.one_outcome);
}

std::vector<TestResult> explore_test(const Errand& errand, Options options) try {
  if (!errand.test.skip.empty()) return {not_run(errand, TestVerdict::Skipped, errand.test.skip)};
  if (options.exploring.is_interrupted()) throw LimitReached("an interrupt");
  options.host.test = errand.test.name;
  if (!options.has("seeds")) options.exploring.seeds = kSeedsPerTest;
  const Input input(*errand.path, options);
  std::vector<TestResult> results;
  for (const Settings& settings : input.machines(input.wanted_nodes())) {
    results.push_back(judge_test(explore_until_decided(input, settings, options), input.context(false)));
  }
  return results;
} catch (const LimitReached& limit) {
  return {not_run(errand, TestVerdict::Inconclusive, std::string("stopped by ") + limit.what())};
} catch (const std::bad_alloc&) {
  return {not_run(errand, TestVerdict::Inconclusive, "out of memory")};
} catch (const std::exception& error) {
  return {not_run(errand, TestVerdict::Refused, error.what())};
}

std::vector<Errand> select_errands(const std::vector<TestFile>& files, const Options& options) {
  std::vector<Errand> errands;
  std::vector<ListedTest> all;
  for (const TestFile& file : files) {
    all.insert(all.end(), file.tests.begin(), file.tests.end());
    for (ListedTest& test : select_tests(file.tests, options)) errands.push_back({&file.path, std::move(test)});
  }
  if (std::all_of(errands.begin(), errands.end(), [](const Errand& errand) { return !errand.test.skip.empty(); })) {
    refuse_selection("no test is selected, so nothing was checked. The tests are:", all);
  }
  return errands;
}

/// A file that cannot be listed is run as a whole, so that its row gives the cause and the other files go on.
std::optional<std::vector<ListedTest>> list_or_whole(const std::string& path, const Options& options) {
  try {
    return list_tests(path, options);
  } catch (const std::runtime_error&) {
    return {{{.name = "(loading the file)"}}};
  }
}

std::vector<TestFile> gather(const Options& options) {
  std::vector<TestFile> files;
  std::set<fs::path> seen;
  for (const std::string& operand : options.operands) {
    const bool is_folder = fs::is_directory(operand);
    if (!is_folder && !is_program_path(operand)) {
      throw InputError("explore takes one scenario or program, or any number of test files, and " + operand +
                       " is not a test file; a program's arguments go after --");
    }
    const std::size_t before = seen.size();
    for (const std::string& path : is_folder ? test_files_under(operand) : inputs_at(operand)) {
      if (!seen.insert(fs::canonical(path)).second) continue;
      std::optional<std::vector<ListedTest>> tests = list_or_whole(path, options);
      // In a folder, a file that has no test and is not named like one is a helper.
      if (is_folder && !is_named_as_test(path) && (!tests || tests->empty())) continue;
      if (tests && tests->empty()) throw InputError(path + " defines no test");
      files.push_back({path, std::move(tests).value_or(std::vector<ListedTest>(1))});
    }
    if (is_folder && (files.empty() || (seen.size() == before && test_files_under(operand).empty()))) {
      throw InputError(operand + " holds no test file, such as a.test.js");
    }
  }
  return files;
}

int exit_code_of(const std::vector<TestResult>& results) {
  TestVerdict worst = TestVerdict::Skipped;
  for (const TestResult& result : results) worst = std::max(worst, result.verdict);
  if (worst == TestVerdict::Refused) return kExitBadInput;
  if (worst == TestVerdict::Inconclusive) return kExitLimit;
  return worst == TestVerdict::Holds ? kExitOk : kExitFinding;
}

}  // namespace

std::vector<TestResult> explore_tests(const std::vector<TestFile>& files, const Options& options) {
  const std::vector<Errand> errands = select_errands(files, options);
  std::vector<std::vector<TestResult>> shares(errands.size());
  share_out(errands.size(), "test", options,
            [&](std::size_t index, const Options& share) { shares[index] = explore_test(errands[index], share); });
  std::vector<TestResult> results;
  for (std::size_t index = 0; index < errands.size(); ++index) {
    for (TestResult& result : shares[index]) {
      result.name = errands[index].test.name.value_or("(the whole file)");
      result.place = errands[index].test.place;
      results.push_back(std::move(result));
    }
  }
  if (std::all_of(results.begin(), results.end(),
                  [](const TestResult& result) { return result.verdict == TestVerdict::Skipped; })) {
    throw InputError("each selected test skips itself, so nothing was checked");
  }
  return results;
}

std::optional<int> explore_test_files(const Options& options) {
  const std::string& first = options.operands.front();
  const bool is_one_file = options.operands.size() == 1 && !fs::is_directory(first);
  std::vector<TestFile> files;
  if (options.format == "html") {
    if (is_one_file) return {};
    throw InputError("--format html shows one test: give one file, and name the test with --test");
  }
  if (!is_one_file) {
    files = gather(options);
  } else if (std::optional<std::vector<ListedTest>> tests = tests_if_any(first, options)) {
    files.push_back({first, std::move(*tests)});
  } else if (options.format == "junit" && is_program_path(first)) {
    files.push_back({first, std::vector<ListedTest>(1)});
  } else {
    if (options.format == "junit") throw InputError("--format junit is for test files here; check takes scenarios");
    return {};
  }

  std::vector<std::string> paths;
  paths.reserve(files.size());
  for (const TestFile& file : files) paths.push_back(file.path);
  OutputFile output(options.output, paths);
  Options interruptible = options;
  interruptible.exploring.interrupted = &catch_interrupts();
  const std::vector<TestResult> results = explore_tests(files, interruptible);
  if (options.format == "json") {
    write_tests_json(results, output.stream());
  } else if (options.format == "junit") {
    write_tests_junit(results, output.stream());
  } else {
    write_tests_text(results, output.wants_colour(), output.stream());
  }
  output.commit();
  for (const TestResult& result : results) {
    if (result.verdict == TestVerdict::Refused) tell(result.summary);
  }
  if (!options.output.empty()) tell(tally_of(results));
  return exit_code_of(results);
}

}  // namespace loopsim
