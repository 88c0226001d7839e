#pragma once

#include <iosfwd>
#include <span>
#include <string>
#include <string_view>

#include "report/test_result.hpp"

namespace loopsim {

/// As JSON names it, such as "always_fails".
std::string_view name_of(TestVerdict verdict);
/// As a sentence does: "always fails".
std::string_view words_of(TestVerdict verdict);

/// "3 tests: 2 hold, 1 flaky".
std::string tally_of(std::span<const TestResult> results);

/// The test's failures, their cause and the commands that replay them, as printable lines.
std::string details_of(const TestResult& result);

// The results of one file must be next to each other. The caller checks `out` for errors.
void write_tests_text(std::span<const TestResult> results, bool colour, std::ostream& out);
void write_tests_json(std::span<const TestResult> results, std::ostream& out);
void write_tests_junit(std::span<const TestResult> results, std::ostream& out);

}  // namespace loopsim
