#pragma once

#include <vector>

#include "cli/expected_file.hpp"
#include "cli/input.hpp"

namespace loopsim {

/// The versions on which `check` runs `input`, in ascending order. `stored` is empty if there is no expected file.
std::vector<NodeVersion> select_versions_to_check(const Input& input, const Expected& stored, const Options& options,
                                                  bool has_node_argument);

}  // namespace loopsim
