#pragma once

#include <vector>

#include "cli/check_result.hpp"
#include "cli/expected_file.hpp"
#include "cli/test_list.hpp"

namespace loopsim {

/// Explores a test file's tests. Each must hold, unless `stored` expects another verdict of it, and none that `stored`
/// has may be gone. With `--update`, any verdict passes. Returns what is to be stored.
std::vector<ExpectedTest> check_tests(const std::vector<ListedTest>& tests, const std::vector<ExpectedTest>& stored,
                                      const Options& options, CheckResult& result);

}  // namespace loopsim
