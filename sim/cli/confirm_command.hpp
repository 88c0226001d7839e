#pragma once

#include <vector>

#include "cli/command_table.hpp"

namespace loopsim {

/// Its own options, and those of explore that apply to it.
std::vector<OptionSpec> confirm_options();

int confirm_command(const Options& options);

}  // namespace loopsim
