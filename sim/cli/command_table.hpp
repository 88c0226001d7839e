#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/options.hpp"

namespace loopsim {

struct OptionSpec {
  std::string name;
  char letter = 0;
  std::string value{};  ///< Its name in help, such as "MS"; empty for a switch.
  std::string help;
  std::vector<std::string> choices{};  ///< What a shell offers. With none, it offers files if `takes_path()`.
  bool in_replay = false;              ///< It decides a run, and a schedule does not carry it.
  bool pinned = false;                 ///< `check --update` stores it with the results that it shaped.
  /// Throws InputError with the cause alone.
  void (*apply)(Options& options, const std::string& value);

  [[nodiscard]] bool is_switch() const { return value.empty(); }
  [[nodiscard]] bool takes_path() const { return value == "FILE" || value == "DIR" || value == "PATH"; }
};

struct Example {
  std::string purpose;
  std::string arguments;
};

struct CommandSpec {
  std::string name;
  std::string operand;  ///< Such as "FILE". One that ends in "..." may be repeated.
  std::vector<std::string> operand_choices{};
  std::string summary;
  std::vector<std::string> paragraphs;
  std::vector<OptionSpec> options;
  std::vector<Example> examples;
  bool runs_input = true;  ///< It then takes a program's arguments after `--`.
  /// Returns the exit code.
  int (*execute)(const Options& options);

  [[nodiscard]] const OptionSpec* find(std::string_view option) const;
};

/// The one source of the parser, `--help`, the manual page and shell completion.
const std::vector<CommandSpec>& all_commands();

}  // namespace loopsim
