#pragma once

#include "cli/check_result.hpp"
#include "cli/options.hpp"

namespace loopsim {

/// Checks one input or, with `--update`, writes its expected results. Bad input gives a result, not an exception.
CheckResult check_input(const CheckTarget& target, const Options& options);

}  // namespace loopsim
