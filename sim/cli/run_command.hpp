#pragma once

#include "cli/options.hpp"

namespace loopsim {

int run_command(const Options& options);

}  // namespace loopsim
