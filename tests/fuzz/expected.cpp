// Reads expected results, and writes what it accepts.

#include <algorithm>
#include <stdexcept>

#include "base/error.hpp"
#include "cli/expected_file.hpp"
#include "target.hpp"

namespace loopsim::fuzz {

void try_input(std::string_view input) {
  const CommandSpec& check = *std::find_if(all_commands().begin(), all_commands().end(),
                                           [](const CommandSpec& command) { return command.name == "check"; });
  const bool is_newer = is_newer_expected(input);
  const std::string written = to_json(parse_expected(input, "fuzz.json", check));
  require(!is_newer, "a newer format is refused");
  try {
    require(to_json(parse_expected(written, "written.json", check)) == written, "a file is read as it was written");
  } catch (const InputError& error) {
    throw std::logic_error(std::string("a file that was written is refused: ") + error.what());
  }
}

}  // namespace loopsim::fuzz
