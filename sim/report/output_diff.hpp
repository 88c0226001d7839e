#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "report/page.hpp"

namespace loopsim {

/// Writes an output whole if it is short, and otherwise its ends and the lines that `others` move or lack.
void write_base_output(std::string_view output, std::span<const std::string_view> others, Page& page);

/// Marks the lines that moved (>), are new (+) or are missing (-), and folds what is shared with `base`.
void write_output_against(std::string_view output, std::string_view base, Page& page);

}  // namespace loopsim
