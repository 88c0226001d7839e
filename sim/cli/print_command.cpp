#include "cli/print_command.hpp"

#include <array>

#include "base/error.hpp"
#include "cli/completion.hpp"
#include "cli/help.hpp"
#include "cli/input.hpp"
#include "cli/output_file.hpp"
#include "scenario/scenario.hpp"

namespace loopsim {
namespace {

struct Document {
  const char* name;
  std::string (*text)();
};

constexpr std::array<Document, 5> kDocuments{{
    {"schema", json_schema},
    {"manual", manual_page},
    {"bash", bash_completion},
    {"zsh", zsh_completion},
    {"fish", fish_completion},
}};

}  // namespace

std::vector<std::string> printable_documents() {
  std::vector<std::string> names;
  names.reserve(kDocuments.size());
  for (const Document& document : kDocuments) names.emplace_back(document.name);
  return names;
}

int print_command(const Options& options) {
  for (const Document& document : kDocuments) {
    if (options.operands.front() == document.name) write_whole(options.output, document.text());
  }
  return kExitOk;
}

int translate_command(const Options& options) {
  const std::string& path = options.operands.front();
  if (is_program_path(path)) throw InputError(path + " is a program already; translate takes a scenario");
  refuse_overwriting(options.output, options.operands);
  write_whole(options.output,
              to_javascript(parse_scenario(read_file(path, kMaxScenarioBytes), name_in_messages(path))));
  return kExitOk;
}

}  // namespace loopsim
