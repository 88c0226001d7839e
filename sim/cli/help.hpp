#pragma once

#include <string>

#include "cli/command_table.hpp"

namespace loopsim {

/// "loopsim 1.2.3".
std::string version_text();

std::string general_help();
std::string command_help(const CommandSpec& command);

/// The same content, as roff.
std::string manual_page();

}  // namespace loopsim
