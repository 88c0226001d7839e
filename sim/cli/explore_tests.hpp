#pragma once

#include <string>
#include <vector>

#include "cli/test_list.hpp"
#include "report/test_result.hpp"

namespace loopsim {

struct TestFile {
  std::string path;
  std::vector<ListedTest> tests;
};

/// Explores each selected test in a process of its own, on each version. `options.exploring.interrupted` must be set.
/// Throws InputError if that leaves no test to run.
std::vector<TestResult> explore_tests(const std::vector<TestFile>& files, const Options& options);

/// `explore` on test files and folders of them. Returns the exit code; nothing if the operand is a single other input.
std::optional<int> explore_test_files(const Options& options);

}  // namespace loopsim
