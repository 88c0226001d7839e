#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/command_table.hpp"

namespace loopsim {

/// The end of an option's help.
std::string by_default(std::uint64_t value);

// The options that several commands share.

OptionSpec stall_option();
OptionSpec output_option();

/// Whose loop, on what machine, within which limits.
std::vector<OptionSpec> machine_options();
/// The seeds, the search and what counts as a finding.
std::vector<OptionSpec> explore_options();
/// The first format is the default.
std::vector<OptionSpec> output_options(const std::vector<std::string>& formats);

}  // namespace loopsim
