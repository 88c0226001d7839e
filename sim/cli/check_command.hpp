#pragma once

#include "cli/options.hpp"

namespace loopsim {

int check_command(const Options& options);

}  // namespace loopsim
