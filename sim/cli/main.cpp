#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <new>

#include "base/error.hpp"
#include "cli/help.hpp"
#include "cli/output_file.hpp"
#include "cli/parser.hpp"
#include "cli/terminal.hpp"

namespace loopsim {
namespace {

/// npm puts a project's own programs on PATH only while it runs them.
std::vector<std::string> invocation(const std::string& program) {
  std::error_code unknown;
  const bool through_npm =
      std::getenv("npm_execpath") != nullptr && program == "loopsim" &&
      std::filesystem::read_symlink("/proc/self/exe", unknown).string().find("/node_modules/") != std::string::npos;
  if (through_npm) return {"npx", "loopsim"};
  return {program};
}

int execute(const std::string& program, std::vector<std::string> words) {
  Options options = parse_command_line(std::move(words));
  if (options.version) {
    write_whole("", version_text() + '\n');
  } else if (options.help) {
    write_whole("", options.command == nullptr ? general_help() : command_help(*options.command));
  } else {
    options.invoked_as = invocation(program);
    return options.command->execute(options);
  }
  return kExitOk;
}

}  // namespace
}  // namespace loopsim

int main(int argc, char** argv) {
  // Writes then fail with an error, so that files and child processes are cleaned up.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return loopsim::execute(argv[0], {argv + 1, argv + argc});
  } catch (const loopsim::LimitReached& limit) {
    loopsim::tell(std::string("stopped at ") + limit.what());
    return loopsim::kExitLimit;
  } catch (const std::bad_alloc&) {
    loopsim::tell("out of memory");
    return loopsim::kExitLimit;
  } catch (const std::exception& error) {
    loopsim::tell(error.what());
    return loopsim::kExitBadInput;
  }
}
