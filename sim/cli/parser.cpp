#include "cli/parser.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <filesystem>
#include <thread>

#include "base/error.hpp"
#include "cli/command_table.hpp"
#include "cli/input.hpp"
#include "cli/values.hpp"
#include "report/text.hpp"
#include "scenario/json_text.hpp"

namespace loopsim {
namespace {

/// hardware_concurrency can count cores that taskset or a container has ruled out.
unsigned usable_cores() {
#ifdef CPU_COUNT
  if (cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores) == 0) return static_cast<unsigned>(CPU_COUNT(&cores));
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

/// Each thread reserves a stack and a heap, which under `ulimit -v` would leave nothing for the work.
unsigned jobs_that_fit(unsigned wanted) {
  constexpr rlim_t kBytesPerThread = rlim_t{256} << 20U;
  rlimit addresses{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &addresses);
  return static_cast<unsigned>(std::clamp<rlim_t>(addresses.rlim_cur / kBytesPerThread, 1, wanted));
}

namespace po = boost::program_options;

const CommandSpec& command_named(const std::string& name) {
  std::vector<std::string> names;
  for (const CommandSpec& command : all_commands()) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  throw InputError("expected a command (" + listed(names, "or") + "), not " + json_quote(name) +
                   nearest_choice(name, names));
}

[[noreturn]] void refuse_option(const CommandSpec& command, const std::string& word) {
  const std::string option = word.substr(0, word.find('='));
  std::vector<std::string> names;
  names.reserve(command.options.size());
  for (const OptionSpec& each : command.options) names.push_back("--" + each.name);
  std::string hint = nearest_choice(option, names);
  if (hint.empty()) hint = "; see loopsim " + command.name + " --help";
  throw InputError(command.name + " has no option " + option + hint);
}

std::vector<po::option> split_options(const CommandSpec& command, const std::vector<std::string>& words) {
  po::options_description known;
  for (const OptionSpec& option : command.options) {
    const std::string names = option.letter == 0 ? option.name : option.name + ',' + option.letter;
    known.add_options()(names.c_str(), new po::untyped_value(option.is_switch()));
  }
  try {
    const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
    return po::command_line_parser(words).options(known).style(style).allow_unregistered().run().options;
  } catch (const po::error& error) {
    throw InputError(error.what());
  }
}

void check_operands(const CommandSpec& command, const std::vector<std::string>& operands) {
  if (operands.empty()) {
    throw InputError(command.name + " needs " + command.operand + "; see loopsim " + command.name + " --help");
  }
  if (operands.size() > 1 && !command.operand.ends_with("...")) {
    throw InputError(command.name + " takes one " + command.operand + ", but " + json_quote(operands[1]) +
                     " is a second; a program's arguments go after --");
  }
  if (!command.operand_choices.empty()) require_choice(operands.front(), command.operand_choices);
}

}  // namespace

Options parse_command_line(std::vector<std::string> words) {
  Options options;
  if (words.empty()) throw InputError("expected a command; see loopsim --help");
  const std::string first = words.front();
  words.erase(words.begin());
  options.version = first == "--version";
  options.help = first == "--help" || first == "-h" || first == "help";
  if (options.help && !words.empty()) options.command = &command_named(words.front());
  if (options.help || options.version) return options;

  const CommandSpec& command = command_named(first);
  options.command = &command;
  options.exploring.jobs = usable_cores();
  if (const auto dashes = std::find(words.begin(), words.end(), "--"); dashes != words.end()) {
    if (!command.runs_input) refuse_option(command, "--");
    options.host.args.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  for (const po::option& option : split_options(command, words)) {
    if (option.position_key >= 0) {
      options.operands.push_back(option.value.front());
    } else if (const OptionSpec* spec = command.find(option.string_key)) {
      options.set(*spec, option.value.empty() ? "" : option.value.front());
    } else {
      refuse_option(command, option.original_tokens.empty() ? option.string_key : option.original_tokens.front());
    }
  }
  options.exploring.jobs = jobs_that_fit(options.exploring.jobs);
  if (options.help) return options;
  check_operands(command, options.operands);
  // `check` decides this for each input.
  const bool runs_programs =
      is_program_path(options.operands.front()) || std::filesystem::is_directory(options.operands.front());
  if (command.name != "check" && runs_programs) options.inherit_pool_size();
  // The input may load it, and no report is JavaScript.
  if (command.runs_input && is_program_path(options.output) && std::filesystem::exists(options.output)) {
    throw InputError(options.output + " is source code, and will not be overwritten");
  }
  return options;
}

}  // namespace loopsim
