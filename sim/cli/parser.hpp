#pragma once

#include <string>
#include <vector>

#include "cli/options.hpp"

namespace loopsim {

/// Reads the words after the program's name. Unless the result asks for help or the version, it has a command.
/// Throws InputError.
Options parse_command_line(std::vector<std::string> words);

}  // namespace loopsim
