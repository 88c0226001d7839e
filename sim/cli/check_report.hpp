#pragma once

#include <iosfwd>
#include <span>

#include "cli/check_result.hpp"

namespace loopsim {

void write_check_text(std::span<const CheckResult> results, bool colour, std::ostream& out);
void write_check_json(std::span<const CheckResult> results, std::ostream& out);
void write_check_junit(std::span<const CheckResult> results, std::ostream& out);

}  // namespace loopsim
