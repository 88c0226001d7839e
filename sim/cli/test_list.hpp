#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/options.hpp"

namespace loopsim {

struct ListedTest {
  std::optional<std::string> name;  ///< Empty for a file that uses no runner, and so is one test as a whole.
  std::string place{};
  std::string skip{};  ///< Why it is not run, if it is not.
};

/// Whether the name follows one of the runners' conventions, such as a.test.js.
bool is_named_as_test(const std::string& path);

/// Whether its name or its text makes it worth running a program to see if it defines tests.
bool may_be_test_file(const std::string& path);

/// The files under a folder that may be test files, sorted. Packages and hidden folders are left out.
std::vector<std::string> test_files_under(const std::string& folder);

/// Runs a program without running its tests. Gives nothing if it uses no runner. Throws InputError, and LimitReached
/// if the file does not finish loading.
std::optional<std::vector<ListedTest>> list_tests(const std::string& path, const Options& options);

/// The same, but it runs only what may be a test file. Throws InputError if `--test` is given for any other input.
std::optional<std::vector<ListedTest>> tests_if_any(const std::string& path, const Options& options);

/// The test that `--test` names in full, else all whose names contain it. With no such option, all of them.
std::vector<ListedTest> select_tests(std::vector<ListedTest> tests, const Options& options);

/// Throws InputError, which lists some of `tests`.
[[noreturn]] void refuse_selection(const std::string& cause, const std::vector<ListedTest>& tests);

/// For a command that takes one run: the options with the one test that they select, if `path` is a test file.
Options with_one_test(const std::string& path, const Options& options);

}  // namespace loopsim
