#pragma once

#include <string>
#include <vector>

#include "cli/options.hpp"

namespace loopsim {

std::vector<std::string> printable_documents();

int print_command(const Options& options);
int translate_command(const Options& options);

}  // namespace loopsim
