#pragma once

#include <string>
#include <vector>

namespace loopsim {

struct CheckTarget {
  std::string input;
  std::string expected;
};

/// The inputs that `paths` name, each once, with their files of expected results. `expected_folder` may be empty.
/// Throws InputError if a path does not exist or holds nothing to check.
std::vector<CheckTarget> check_targets(const std::vector<std::string>& paths, const std::string& expected_folder);

}  // namespace loopsim
