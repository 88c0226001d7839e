#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "report/context.hpp"
#include "report/explain.hpp"
#include "report/findings.hpp"

namespace loopsim {

/// From best to worst.
enum class TestVerdict : std::uint8_t { Skipped, Holds, Inconclusive, Flaky, AlwaysFails, Refused };

/// One way in which a test fails.
struct TestFailure {
  Failure failure;
  std::string schedule;
  std::string replay;
};

/// What exploring one test on one version gave. It is a plain value, so that the test's process need not live on.
struct TestResult {
  std::string file;   ///< As the user named it.
  std::string name;   ///< With those of its suites.
  std::string place;  ///< Such as "a.test.js:12"; may be empty.
  NodeVersion node;   ///< No version if it was not run.
  TestVerdict verdict = TestVerdict::Skipped;
  std::string summary;  ///< One line, to follow the verdict.

  bool complete = false;
  std::vector<std::string> sampled;
  std::vector<std::string> remarks;  ///< What the verdict does not say, such as "it leaves the process running".
  std::uint64_t seeds = 0;
  std::uint64_t failing_seeds = 0;
  std::uint64_t states = 0;
  Nanos stall = 0;
  std::optional<Nanos> needs_stall;  ///< The least delay found to make it fail.

  std::vector<TestFailure> failures;  ///< The easiest to cause first.
  std::string stderr_text;            ///< Of the first of those.
  /// Why the first failure happens or, if the nominal run fails, why a run passes.
  Explanation explanation;
  bool explains_a_pass = false;
  std::string cut_replay;  ///< Of a run that a limit stopped.
};

/// Fills in all but the test's name and place. `context` is that of the one test.
TestResult judge_test(const Findings& findings, const ReportContext& context);

}  // namespace loopsim
