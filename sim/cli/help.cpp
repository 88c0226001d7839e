#include "cli/help.hpp"

#include <array>
#include <string_view>

#include "report/text.hpp"

namespace loopsim {
namespace {

constexpr std::string_view kAbout =
    "loopsim simulates the Node.js event loop. Given a scenario or a JavaScript program, it shows the run phase by "
    "phase, lists every order that timing can produce, and replays any of them.";

constexpr std::array<std::string_view, 4> kExitCodes{
    "Nothing is wrong. Several harmless orders are not wrong.",
    "A finding: the program can fail, an expectation can break or a trace differs.",
    "Bad usage, bad input or an API that is not simulated.",
    "No finding, but a limit cut the work short.",
};

std::string paragraph(std::string_view text) {
  std::string result;
  for (const std::string& line : wrapped(text, kPageWidth)) result += line + '\n';
  return result + '\n';
}

std::string row(const std::string& term, std::string_view meaning, std::size_t column) {
  std::string result;
  for (const std::string& line : wrapped(meaning, kPageWidth - column)) {
    result += padded(result.empty() ? "  " + term : "", column).append(line) + '\n';
  }
  return result;
}

std::string usage_of(const CommandSpec& command) {
  return "loopsim " + command.name + ' ' + command.operand + " [OPTIONS]" + (command.runs_input ? " [-- ARGS...]" : "");
}

std::string usage_of(const OptionSpec& option) {
  const std::string letter = option.letter == 0 ? "" : std::string{'-', option.letter} + ", ";
  return letter + "--" + option.name + (option.is_switch() ? "" : ' ' + option.value);
}

std::string usage_of(const CommandSpec& command, const Example& example) {
  return "loopsim " + command.name + ' ' + example.arguments;
}

/// A line of plain text for roff, in which hyphens stay as they are typed.
std::string roff(std::string_view text) {
  std::string result = "\\&";
  for (const char each : text) {
    if (each == '-' || each == '\\') result += '\\';
    result += each == '\\' ? 'e' : each;
  }
  return result + '\n';
}

std::string roff_row(std::string_view term, std::string_view meaning) {
  return ".TP\n.B " + roff(term) + roff(meaning);
}

}  // namespace

std::string version_text() { return "loopsim " LOOPSIM_VERSION; }

std::string general_help() {
  std::string text = "Usage: loopsim COMMAND [ARGUMENTS]\n\n" + paragraph(kAbout) + "Commands:\n";
  for (const CommandSpec& command : all_commands()) {
    text += row(command.name + ' ' + command.operand, command.summary, 22);
  }
  text += "\nExit codes:\n";
  for (std::size_t code = 0; code < kExitCodes.size(); ++code) text += row(std::to_string(code), kExitCodes[code], 5);
  return text + "\nSee also: loopsim COMMAND --help, loopsim --version\n";
}

std::string command_help(const CommandSpec& command) {
  std::string text = "Usage: " + usage_of(command) + "\n\n" + paragraph(command.summary + '.');
  for (const std::string& each : command.paragraphs) text += paragraph(each);
  text += "Options:\n";
  for (const OptionSpec& option : command.options) text += row(usage_of(option), option.help, 23);
  text += "\nExamples:\n";
  for (const Example& example : command.examples) {
    text += "  " + example.purpose + ":\n    " + usage_of(command, example) + '\n';
  }
  return text;
}

std::string manual_page() {
  std::string page = ".TH LOOPSIM 1 \"\" \"" + version_text() + "\" \"User Commands\"\n.nh\n.ad l\n";
  page += ".SH NAME\nloopsim \\- simulate the Node.js event loop\n.SH SYNOPSIS\n.nf\n";
  for (const CommandSpec& command : all_commands()) page += roff(usage_of(command));
  page += roff("loopsim --help | --version") + ".fi\n.SH DESCRIPTION\n" + roff(kAbout) + ".SH COMMANDS\n";
  for (const CommandSpec& command : all_commands()) {
    page += ".SS " + roff(usage_of(command)) + roff(command.summary + '.');
    for (const std::string& each : command.paragraphs) page += ".PP\n" + roff(each);
    for (const OptionSpec& option : command.options) page += roff_row(usage_of(option), option.help);
  }
  page += ".SH EXIT STATUS\n";
  for (std::size_t code = 0; code < kExitCodes.size(); ++code) page += roff_row(std::to_string(code), kExitCodes[code]);
  page += ".SH ENVIRONMENT\n" + roff_row("NO_COLOR", "If not empty, reports on a terminal have no colour.");
  page += ".SH EXAMPLES\n";
  for (const CommandSpec& command : all_commands()) {
    for (const Example& example : command.examples) page += roff_row(usage_of(command, example), example.purpose + '.');
  }
  return page + ".SH SEE ALSO\n.BR node (1)\n";
}

}  // namespace loopsim
