#include "host/driver_command.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

#include "base/error.hpp"
#include "host/native/messages.hpp"

namespace loopsim {
namespace {

constexpr std::array kVariablesThatWriteFiles{"NODE_COMPILE_CACHE", "NODE_V8_COVERAGE", "NODE_REDIRECT_WARNINGS"};
/// Prefixes of options that start a thread, open a port or write a file, and that no program depends on.
constexpr std::array<std::string_view, 10> kDroppedOptions{
    "--inspect", "--cpu-prof",    "--heap-prof",  "--heapsnapshot",      "--perf-",
    "--report-", "--trace-event", "--tls-keylog", "--redirect-warnings", "--prof"};

/// Node splits at spaces outside double quotes, and takes a backslash as an escape only inside them.
std::vector<std::string> split_node_options(std::string_view text) {
  std::vector<std::string> words(1);
  bool is_quoted = false;
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (text[index] == '"') {
      is_quoted = !is_quoted;
    } else if (text[index] == ' ' && !is_quoted) {
      words.emplace_back();
    } else {
      if (text[index] == '\\' && is_quoted && index + 1 < text.size()) ++index;
      words.back() += text[index];
    }
  }
  std::erase(words, "");
  return words;
}

std::string quote_node_option(std::string_view word) {
  std::string quoted = " \"";
  for (const char character : word) {
    if (character == '"' || character == '\\') quoted += '\\';
    quoted += character;
  }
  return quoted + '"';
}

/// Returns the options that `node` itself is to get.
std::string extract_preloads(std::string_view node_options, std::vector<std::string>& preloads) {
  const std::vector<std::string> words = split_node_options(node_options);
  std::string remaining;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::size_t equals = word->find('=');
    std::string name = word->substr(0, equals);
    std::ranges::replace(name, '_', '-');
    const auto take_value = [&] {
      if (equals != std::string::npos) return word->substr(equals + 1);
      if (++word == words.end()) throw InputError("NODE_OPTIONS: " + name + " needs a value");
      return *word;
    };
    if (name == "--require" || name == "-r" || name == "--import") {
      preloads.push_back((name == "--import" ? "import=" : "require=") + take_value());
    } else if (name == "--loader" || name == "--experimental-loader") {
      throw InputError("NODE_OPTIONS: " + name + " is not simulated");
    } else if (std::ranges::none_of(kDroppedOptions, [&](auto prefix) { return name.starts_with(prefix); })) {
      remaining += quote_node_option(*word);
    } else if (word + 1 != words.end() && !word[1].starts_with('-')) {
      ++word;  // The value of the dropped option.
    }
  }
  return remaining;
}

}  // namespace

DriverCommand make_driver_command(const HostOptions& options) {
  DriverCommand command;
  std::vector<std::string>& arguments = command.arguments;
  arguments = {"program=" + options.program, "random-seed=" + std::to_string(options.random_seed)};
  if (options.test) arguments.push_back("test=" + *options.test);
  for (const std::string& argument : options.args) arguments.push_back("argument=" + argument);
  for (const std::string& failure : options.self_test_failures) arguments.push_back("self-test-failure=" + failure);

  const auto override_variable = [&](const std::string& name, const auto& compute_value) {
    const char* const value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): nothing sets it
    if (value == nullptr) return;
    arguments.push_back("variable=" + name + '=' + value);
    command.variables.push_back(name + '=' + compute_value(value));
  };
  std::vector<std::string> preloads;
  override_variable("NODE_OPTIONS", [&](const char* value) { return extract_preloads(value, preloads); });
  for (const char* name : kVariablesThatWriteFiles) override_variable(name, [](const char* /*value*/) { return ""; });
  const char* const own_libraries = std::getenv("LD_PRELOAD");  // NOLINT(concurrency-mt-unsafe)
  const std::string libraries = own_libraries != nullptr ? own_libraries : "";
  arguments.push_back("variable=LD_PRELOAD=" + libraries);
  command.variables.push_back("LD_PRELOAD=/proc/self/fd/" + std::to_string(native::kLibraryDescriptor) + ' ' +
                              libraries);
  if (options.loads_preloads) arguments.append_range(preloads);
  command.variables.append_range(options.variables);
  return command;
}

}  // namespace loopsim
