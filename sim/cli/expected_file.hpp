#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/command_table.hpp"
#include "cli/trace_steps.hpp"
#include "report/test_result.hpp"
#include "scenario/expectations.hpp"

namespace loopsim {

inline constexpr int kExpectedFormat = 1;
inline constexpr std::size_t kMaxExpectedBytes = std::size_t{64} << 20U;

/// What an input does on one version of Node.
struct ExpectedVersion {
  NodeVersion node;
  std::string libuv;
  Schedule schedule;  ///< Of the trace. It carries the costs, which the seeds use too.
  std::vector<TraceStep> trace;
  int exit_code = 0;             ///< Of the trace.
  std::vector<Output> outcomes;  ///< In the order of `output_precedes`.
};

/// The verdict of one test of a test file.
struct ExpectedTest {
  std::string name;
  NodeVersion node;  ///< No version if it is not run. It has a minor only if one was requested.
  TestVerdict verdict = TestVerdict::Holds;
};

/// The content of a file of expected results.
struct Expected {
  std::vector<GivenOption> options;
  std::vector<std::string> args;
  std::vector<ExpectedVersion> versions;
  std::vector<ExpectedTest> tests;

  /// The entry with the profile of `node`. Failing that, a bare major matches the entry that was stored for one.
  [[nodiscard]] const ExpectedVersion* find(NodeVersion node) const;
};

bool output_precedes(const Output& a, const Output& b);

/// Throws InputError: "file:line:column: cause". `command` has the options that the file may set.
Expected parse_expected(std::string_view text, const std::string& file, const CommandSpec& command);

/// Whether a later release wrote it. Damaged text is not.
bool is_newer_expected(std::string_view text);

/// Whether `text` is recognisable as expected results, however damaged the rest of it is.
bool has_expected_header(std::string_view text);

/// Keeps the first side of each merge conflict in `text`.
std::string resolve_merge_conflicts(std::string_view text);

/// One entry a line, so that changes are easy to review.
std::string to_json(const Expected& expected);

}  // namespace loopsim
