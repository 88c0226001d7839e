#include "cli/check_tests.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "cli/explore_tests.hpp"
#include "report/test_report.hpp"
#include "report/text.hpp"

namespace loopsim {
namespace {

/// The verdicts that are stored for one test, by version.
using Pins = std::map<NodeVersion, TestVerdict>;

/// Drops a minor that came from the runtime, so that a stored verdict outlasts an upgrade of it.
NodeVersion get_requested_version(const TestResult& test) {
  return test.node.has_explicit_minor() ? test.node : test.node.major;
}

/// What is stored for another version says nothing of a failure on this one, but a test must not stop running.
TestVerdict expected_of(const TestResult& test, const Pins& pins) {
  if (const auto pin = pins.find(get_requested_version(test)); pin != pins.end()) return pin->second;
  const bool has_run =
      std::any_of(pins.begin(), pins.end(), [](auto pin) { return pin.second != TestVerdict::Skipped; });
  return test.verdict == TestVerdict::Skipped && !has_run ? TestVerdict::Skipped : TestVerdict::Holds;
}

void judge(const TestResult& test, TestVerdict expected, CheckResult& result) {
  const bool is_decided = test.verdict != TestVerdict::Inconclusive && test.verdict != TestVerdict::Refused;
  if (is_decided &&
      (test.verdict == expected || (expected == TestVerdict::Skipped && test.verdict == TestVerdict::Holds))) {
    return;
  }
  CheckStatus status = test.verdict == TestVerdict::Refused ? CheckStatus::Error : CheckStatus::Inconclusive;
  if (is_decided) status = CheckStatus::Failed;
  std::string finding = '"' + test.name + "\": " + std::string(words_of(test.verdict));
  if (test.node != 0) finding += " on Node " + to_string(test.node);
  if (test.verdict == TestVerdict::Refused) finding += ": " + test.summary;
  if (is_decided && (expected > TestVerdict::Holds || test.verdict == TestVerdict::Skipped)) {
    finding += ", where " + result.target.expected + " has \"" + std::string(name_of(expected)) + '"';
  }
  result.note(status, finding);
  const std::string details = details_of(test);
  for (const std::string_view line : lines_of(details)) result.details.emplace_back(line);
}

}  // namespace

std::vector<ExpectedTest> check_tests(const std::vector<ListedTest>& tests, const std::vector<ExpectedTest>& stored,
                                      const Options& options, CheckResult& result) {
  if (options.update && options.host.test) throw InputError("--update stores all of a file's tests: leave out --test");
  std::map<std::string, Pins> pins;
  for (const ExpectedTest& test : stored) pins[test.name][test.node] = test.verdict;

  const std::vector<TestResult> results = explore_tests({{result.target.input, tests}}, options);
  std::vector<ExpectedTest> actual;
  for (const TestResult& test : results) {
    judge(test, options.update ? test.verdict : expected_of(test, pins[test.name]), result);
    actual.push_back({test.name, get_requested_version(test), test.verdict});
  }
  for (const ListedTest& test : tests) pins.erase(test.name.value_or(""));
  if (!options.update) {
    for (const auto& gone : pins) {
      result.note(CheckStatus::Failed,
                  '"' + gone.first + "\" is gone; --update drops it from " + result.target.expected);
    }
  }
  if (result.status == CheckStatus::Passed) result.message = tally_of(results);
  return actual;
}

}  // namespace loopsim
