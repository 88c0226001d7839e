#include "cli/check_paths.hpp"

#include <filesystem>
#include <map>

#include "base/error.hpp"
#include "cli/input.hpp"

namespace loopsim {
namespace {

namespace fs = std::filesystem;

fs::path expected_path(const fs::path& input, fs::path folder) {
  if (folder.empty()) {
    const bool is_in_scenarios = fs::absolute(input).lexically_normal().parent_path().filename() == "scenarios";
    folder = (input.parent_path() / (is_in_scenarios ? "../reports" : "reports")).lexically_normal();
  }
  const std::string name = input.filename();
  return folder / (name.ends_with(".json") ? name : name + ".json");
}

}  // namespace

std::vector<CheckTarget> check_targets(const std::vector<std::string>& paths, const std::string& expected_folder) {
  std::vector<CheckTarget> targets;
  std::map<fs::path, std::string> input_by_expected;
  for (const std::string& path : paths) {
    if (path == "-") throw InputError("check needs a file, whose name finds its expected results, not standard input");
    const std::vector<std::string> inputs = inputs_at(path);
    if (inputs.empty()) throw InputError("nothing to check: " + path + " holds no scenario or program");
    for (const std::string& input : inputs) {
      const fs::path expected = expected_path(input, expected_folder);
      const auto [first, is_new] = input_by_expected.emplace(fs::absolute(expected).lexically_normal(), input);
      if (is_new) {
        targets.push_back({input, expected});
      } else if (!fs::equivalent(first->second, input)) {
        throw InputError(first->second + " and " + input + " would share " + expected.string());
      }
    }
  }
  return targets;
}

}  // namespace loopsim
