#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "explore/explore.hpp"
#include "scenario/scenario.hpp"

namespace loopsim::testing {

inline std::string read_text(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

inline std::vector<std::filesystem::path> example_paths() {
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator("scenarios")) {
    if (entry.is_regular_file()) paths.push_back(entry.path());
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

inline Scenario parse(const std::string& text) { return parse_scenario(text, "s.json"); }

/// The message with which a scenario is refused, or "accepted".
inline std::string refusal(const std::string& text) {
  try {
    parse(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

inline std::string with_main(const std::string& steps) { return R"({"main":[)" + steps + "]}"; }

inline Settings settings_for(NodeVersion node) {
  Settings settings;
  settings.profile = nearest_profile(node);
  return settings;
}

inline RunResult run_nominal(const Scenario& scenario, const Settings& settings = {}, Observer* observer = nullptr) {
  return run(*make_subject(scenario), settings, Schedule::nominal(), observer);
}

}  // namespace loopsim::testing
