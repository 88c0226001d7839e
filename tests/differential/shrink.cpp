#include "shrink.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"

namespace loopsim {
namespace {

using Json = nlohmann::ordered_json;

/// Outer steps go first, since each takes its callbacks with it.
bool remove_steps(Json& value, const std::function<bool()>& still_fails) {
  bool has_shrunk = false;
  for (std::size_t index = value.is_array() ? value.size() : 0; index-- > 0;) {
    const Json whole = value;
    value.erase(index);
    if (still_fails()) {
      has_shrunk = true;
    } else {
      value = whole;
    }
  }
  if (!value.is_structured()) return false;
  for (Json& part : value) has_shrunk = remove_steps(part, still_fails) || has_shrunk;
  return has_shrunk;
}

}  // namespace

std::string shrink(const std::string& text, const std::function<bool(const std::string&)>& still_fails) {
  Json scenario = Json::parse(text);
  const auto fails = [&] {
    try {
      return still_fails(scenario.dump());
    } catch (const InputError&) {
      return false;  // The step gave a name that another uses.
    }
  };
  while (remove_steps(scenario, fails)) continue;
  return scenario.dump();
}

}  // namespace loopsim
