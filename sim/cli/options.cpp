#include "cli/options.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/error.hpp"
#include "cli/command_table.hpp"

namespace loopsim {

bool Options::has(std::string_view option) const {
  return std::any_of(given.begin(), given.end(), [&](const GivenOption& each) { return each.spec->name == option; });
}

void Options::set(const OptionSpec& option, const std::string& value) {
  if (has(option.name)) throw InputError("--" + option.name + " is given twice");
  try {
    if (value.empty() && !option.is_switch()) throw InputError("the value is empty");
    option.apply(*this, value);
  } catch (const InputError& error) {
    throw InputError("--" + option.name + ": " + error.what());
  }
  given.push_back({&option, value});
}

void Options::inherit_pool_size(std::optional<unsigned> forced_size) {
  const char* const value = std::getenv(kPoolSizeVariable);  // NOLINT(concurrency-mt-unsafe): nothing sets it
  const OptionSpec* const option = command->find("pool-size");
  if (value == nullptr || option == nullptr || pool_size) return;
  set(*option, std::to_string(forced_size.value_or(parse_pool_size(value))));
}

}  // namespace loopsim
