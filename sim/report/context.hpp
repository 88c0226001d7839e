#pragma once

#include <set>
#include <string>
#include <vector>

namespace loopsim {

inline constexpr int kReportFormat = 1;

/// What a report needs to know about how it was asked for.
struct ReportContext {
  std::string input;     ///< The file, as the user named it.
  std::string name;      ///< A scenario's name, if it states one.
  std::string runtime;   ///< The version of the Node that hosts a program, such as "24.16.0"; empty for a scenario.
  int runtime_node = 0;  ///< That runtime's major version.

  /// The unquoted words of a command that runs this input, such as {"loopsim", "run", "a.js", "--pool-size", "2"}.
  /// The report adds `--schedule`, and `--node` where it compares versions.
  std::vector<std::string> replay;
  std::vector<std::string> program_args;  ///< They follow `--`.

  bool colour = false;
  std::set<std::string>* files_named = nullptr;  ///< If set, JSON traces add to it each file that they name.
};

}  // namespace loopsim
