#include "host/self_test.hpp"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>
#include <system_error>

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "host/hosted_subject.hpp"
#include "loop/loop.hpp"
#include "timing/concrete.hpp"

namespace loopsim {

EmbeddedFiles driver_files();
EmbeddedFiles probe_files();

namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTickFirst = "tick";
constexpr std::string_view kPromiseFirst = "promise";

/// Holds the probes as files, since the module loaders read the real disk.
class ProbeDirectory {
 public:
  ProbeDirectory() : path_(fs::temp_directory_path() / "loopsim-self-test-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot create " + path_ + " to test the runtime");
    }
  }
  ProbeDirectory(const ProbeDirectory&) = delete;
  ProbeDirectory& operator=(const ProbeDirectory&) = delete;
  ~ProbeDirectory() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  [[nodiscard]] std::string write_file(std::string_view name, std::string_view text) const {
    const std::string path = fs::path(path_) / name;
    if (!(std::ofstream(path) << text).flush()) {
      throw std::system_error(errno, std::generic_category(), "cannot write " + path + " to test the runtime");
    }
    return path;
  }
  [[nodiscard]] bool contains(std::string_view name) const { return fs::exists(fs::path(path_) / name); }

 private:
  std::string path_;
};

/// Returns what the probe printed. Throws InputError with the cause if it fails.
std::string run_probe(const Runtime& runtime, const EmbeddedFile& probe) {
  const ProbeDirectory directory;
  HostOptions options;
  options.runtime = runtime.path;
  options.program = directory.write_file(probe.name, probe.text);
  options.loads_preloads = false;
  // The nearest package.json decides whether a .js file is CommonJS.
  std::ignore = directory.write_file("package.json", R"({"type": "commonjs"})");
  HostedSubject subject(options);
  subject.start_process();

  Settings settings;
  settings.profile = get_runtime_profile(runtime);
  // Otherwise the driver would imitate the older order, which is what the probe is to find out.
  settings.profile.module_body_is_synchronous = true;
  const Schedule schedule = Schedule::nominal();
  ConcreteTiming timing(schedule);
  // The first run of an exploration is executed twice, and the two are compared.
  Loop loop(subject, Subject::Purpose::Explore, settings, timing);
  std::string output;
  loop.transcribe_to(output);
  loop.run();

  const Ending& ending = loop.ending();
  if (directory.contains("written")) throw InputError("it wrote to the real disk");
  if (ending.cut) throw InputError("it stopped at " + ending.cut->limit);
  if (ending.failure) throw InputError(ending.failure->message);
  if (ending.exit_code != 0 || !output.starts_with("ok")) throw InputError("it ended without a result");
  return output;
}

SelfTestResult run_probes(const Runtime& runtime) {
  SelfTestResult result;
  for (const EmbeddedFile& probe : probe_files()) {
    const std::string area = fs::path(probe.name).stem();
    try {
      const std::string output = run_probe(runtime, probe);
      if (area == "modules") result.module_body_is_synchronous = output.contains(kTickFirst);
    } catch (const InputError& error) {
      const std::string_view cause = error.what();
      result.failures.push_back(area + ": " + std::string(cause.substr(0, cause.find('\n'))));
    }
  }
  return result;
}

/// Empty if there is no cache directory.
fs::path get_cache_path(const std::string& identity) {
  StreamHash hash;
  hash.append(identity);
  for (const EmbeddedFiles files : {driver_files(), probe_files()}) {
    for (const EmbeddedFile& file : files) hash.append(file.text);
  }
  const std::string name = "loopsim/self-test-" + std::to_string(hash.value());
  // NOLINTBEGIN(concurrency-mt-unsafe): nothing sets the environment
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache == '/')
    return cache / fs::path(name);
  if (const char* home = std::getenv("HOME"); home != nullptr && *home == '/') return home / fs::path(".cache") / name;
  // NOLINTEND(concurrency-mt-unsafe)
  return {};
}

SelfTestResult load_or_run_probes(const Runtime& runtime, const std::string& identity) {
  const fs::path cache_path = get_cache_path(identity);
  std::string entry_order;
  std::ifstream(cache_path) >> entry_order;
  if (entry_order == kTickFirst || entry_order == kPromiseFirst) return {{}, entry_order == kTickFirst};

  SelfTestResult result = run_probes(runtime);
  // A failure may be due to the machine, so it is not stored.
  if (result.failures.empty() && !cache_path.empty()) {
    std::error_code ignored;
    fs::create_directories(cache_path.parent_path(), ignored);
    std::ofstream(cache_path) << (result.module_body_is_synchronous ? kTickFirst : kPromiseFirst) << '\n';
  }
  return result;
}

}  // namespace

SelfTestResult run_self_test(const Runtime& runtime, const std::string& identity) {
  static std::mutex mutex;
  static std::map<std::string, SelfTestResult> results;
  const std::scoped_lock lock(mutex);
  if (!results.contains(identity)) results.emplace(identity, load_or_run_probes(runtime, identity));
  return results.at(identity);
}

}  // namespace loopsim
