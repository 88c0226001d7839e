#include "host/host.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <system_error>
#include <utility>

#include "base/error.hpp"
#include "host/hosted_subject.hpp"
#include "host/self_test.hpp"

namespace loopsim {
namespace {

bool is_executable(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

std::string find_runtime(const std::string& name) {
  const bool is_path = name.find('/') != std::string::npos;
  if (is_path && is_executable(name)) return std::filesystem::absolute(name);
  const char* const search_path = std::getenv("PATH");  // NOLINT(concurrency-mt-unsafe): nothing sets it
  std::istringstream folders(search_path != nullptr && !is_path ? search_path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const std::filesystem::path candidate = std::filesystem::path(folder) / name;
    if (is_executable(candidate)) return std::filesystem::absolute(candidate);
  }
  throw InputError((is_path ? name + " is not an executable file" : "there is no " + name + " on PATH") +
                   ". Programs run in Node " + std::to_string(kOldestRuntime) +
                   " or newer: install it, or name one with --runtime. Scenarios need no Node");
}

void check_program(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::exists(path, ignored) && !std::filesystem::is_regular_file(path, ignored)) {
    throw InputError(path + ": a program must be a regular file");
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(path + ": " + std::generic_category().message(errno));
  std::array<char, 2> start{' ', ' '};
  file.read(start.data(), start.size());
  const std::string_view mark(start.data(), start.size());
  if (mark == "\xFF\xFE" || mark == "\xFE\xFF" || mark.find('\0') != std::string_view::npos) {
    throw InputError(path + ": the file is saved as UTF-16, which Node cannot run; save it as UTF-8");
  }
}

}  // namespace

Profile get_runtime_profile(const Runtime& runtime) {
  NodeVersion version =
      parse_node_version(runtime.version.substr(0, runtime.version.find('.', runtime.version.find('.') + 1)))
          .value_or(runtime.node);
  version.is_minor_implied = version.minor.has_value();
  Profile profile = with_libuv(nearest_profile(version), runtime.libuv);
  profile.small_file_in_one_trip = runtime.has_whole_file_jobs.value_or(profile.small_file_in_one_trip);
  profile.module_body_is_synchronous = runtime.module_body_is_synchronous.value_or(profile.module_body_is_synchronous);
  if (runtime.has_startup_snapshot) profile.first_poll_is_woken = !*runtime.has_startup_snapshot;
  return profile;
}

HostedProgram open_program(const HostOptions& options) {
  check_program(options.program);
  HostOptions resolved = options;
  resolved.runtime = find_runtime(options.runtime);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets it
  if (std::getenv("LOOPSIM_FORK_EACH_RUN") != nullptr) resolved.restores_in_place = false;
  auto subject = std::make_unique<HostedSubject>(resolved);
  Greeting greeting = subject->start_process();
  SelfTestResult self_test = run_self_test(greeting.runtime, greeting.binary_identity);
  greeting.runtime.module_body_is_synchronous = self_test.module_body_is_synchronous;
  if (!self_test.failures.empty()) {
    resolved.self_test_failures = std::move(self_test.failures);
    subject = std::make_unique<HostedSubject>(std::move(resolved));
    subject->start_process();
  }
  return {std::move(subject), std::move(greeting.runtime)};
}

}  // namespace loopsim
