#include "cli/completion.hpp"

#include <vector>

#include "cli/command_table.hpp"
#include "report/text.hpp"

namespace loopsim {
namespace {

/// Names and choices come from the table, and need no quoting.
std::string spaced(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text += text.empty() ? word : ' ' + word;
  return text;
}

std::string first_words() {
  std::vector<std::string> words;
  for (const CommandSpec& command : all_commands()) words.push_back(command.name);
  return spaced(words) + " --help --version";
}

std::string bash_cases(const CommandSpec& command) {
  std::string text;
  std::vector<std::string> names;
  for (const OptionSpec& option : command.options) {
    names.push_back("--" + option.name);
    if (option.is_switch()) continue;
    text += "    " + command.name + ":--" + option.name + ":*";
    if (option.letter != 0) text += " | " + command.name + ":-" + option.letter + ":*";
    text += option.takes_path() ? ") return ;;\n" : ") choices='" + spaced(option.choices) + "' ;;\n";
  }
  text += "    " + command.name + ":*:-*) choices='" + spaced(names) + "' ;;\n";
  if (command.operand_choices.empty()) return text;
  return text + "    " + command.name + ":*) choices='" + spaced(command.operand_choices) + "' ;;\n";
}

std::string zsh_action(const std::vector<std::string>& choices, bool files) {
  if (!choices.empty()) return '(' + spaced(choices) + ')';
  return files ? "_files" : " ";
}

std::string zsh_case(const CommandSpec& command) {
  std::string text = command.name + ") _arguments -S";
  for (const OptionSpec& option : command.options) {
    const std::string value =
        option.is_switch() ? "" : ':' + option.value + ':' + zsh_action(option.choices, option.takes_path());
    const std::string meaning = '[' + option.help.substr(0, option.help.find(". ")) + ']' + value;
    text += " \\\n  " + shell_quoted("--" + option.name + (option.is_switch() ? "" : "=") + meaning);
    if (option.letter != 0) text += ' ' + shell_quoted(std::string{'-', option.letter} + meaning);
  }
  return text + " \\\n  '*:" + command.operand + ':' + zsh_action(command.operand_choices, true) + "' ;;\n";
}

std::string fish_lines(const CommandSpec& command) {
  const std::string start = "complete -c loopsim -n '__fish_seen_subcommand_from " + command.name + "'";
  std::string text = "complete -c loopsim -n __fish_use_subcommand -f -a " + command.name + " -d " +
                     shell_quoted(command.summary) + '\n';
  if (!command.operand_choices.empty()) text += start + " -f -a '" + spaced(command.operand_choices) + "'\n";
  for (const OptionSpec& option : command.options) {
    text += start + " -l " + option.name;
    if (option.letter != 0) text += std::string(" -s ") + option.letter;
    if (!option.is_switch()) text += option.takes_path() ? " -r" : " -x -a '" + spaced(option.choices) + "'";
    text += " -d " + shell_quoted(option.help) + '\n';
  }
  return text;
}

}  // namespace

std::string bash_completion() {
  std::string text =
      "_loopsim() {\n"
      "  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} command=${COMP_WORDS[1]} choices\n"
      "  [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}\n"
      "  [[ $word != = ]] || word=\n"
      "  ((COMP_CWORD > 1)) || command=\n"
      "  COMPREPLY=()\n"
      "  case $command:$option:$word in\n"
      "    :*) choices='" +
      first_words() + "' ;;\n";
  for (const CommandSpec& command : all_commands()) text += bash_cases(command);
  return text +
         "    *) return ;;\n"
         "  esac\n"
         "  compopt +o default 2>/dev/null\n"
         "  mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$word\")\n"
         "}\n"
         "complete -o default -F _loopsim loopsim\n";
}

std::string zsh_completion() {
  std::string text = "#compdef loopsim\nif ((CURRENT == 2)); then\n  compadd -- " + first_words() +
                     "\n  return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in\n";
  for (const CommandSpec& command : all_commands()) text += zsh_case(command);
  return text + "esac\n";
}

std::string fish_completion() {
  std::string text = "complete -c loopsim -n __fish_use_subcommand -l help -l version\n";
  for (const CommandSpec& command : all_commands()) text += fish_lines(command);
  return text;
}

}  // namespace loopsim
