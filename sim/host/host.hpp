#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/profile.hpp"
#include "loop/program.hpp"

namespace loopsim {

inline constexpr int kOldestRuntime = 20;
inline constexpr std::uint64_t kDefaultRandomSeed = 1;
inline constexpr unsigned kDefaultHangSeconds = 10;
inline constexpr std::uint64_t kDefaultMostCalls = 250'000;
/// Ctrl-C, as a limit.
inline constexpr const char* kInterrupt = "an interrupt";

/// The `node` that hosts a program.
struct Runtime {
  std::string path;  ///< Absolute.
  int node = 0;
  std::string version;  ///< Such as "24.16.0".
  std::string libuv;    ///< Such as "1.52.1".
  // Observed in a runtime that hosts a program. These take precedence over what its version implies.
  std::optional<bool> has_whole_file_jobs{};
  std::optional<bool> has_startup_snapshot{};  ///< Without one, start-up leaves a task that wakes the first poll.
  std::optional<bool> module_body_is_synchronous{};
};

/// The loop that `runtime` has. The result refers to it.
Profile get_runtime_profile(const Runtime& runtime);

struct HostOptions {
  std::string runtime = "node";  ///< A path, or a name to look up on PATH.
  std::string program;
  std::vector<std::string> args;
  std::vector<std::string> variables;  ///< NAME=VALUE, added to the environment of the program.
  std::uint64_t random_seed = kDefaultRandomSeed;
  std::optional<std::string> test;  ///< In a test file, the one test to run.
  /// Whether a worker may serve several runs. Off, each run gets a fork, which is the reference for that faster path.
  bool restores_in_place = true;
  bool loads_preloads = true;                   ///< Those that NODE_OPTIONS names.
  std::vector<std::string> self_test_failures;  ///< See SelfTestResult.
  /// Processor time that one callback may use. No count can catch a loop that asks for nothing.
  unsigned hang_seconds = kDefaultHangSeconds;
  std::uint64_t most_calls = kDefaultMostCalls;  ///< In one callback; a whole run may make four times as many.
  /// Once set, it cuts the runs of an exploration. Replays and traces go on, so that what was found can be reported.
  const std::atomic<bool>* interrupted = nullptr;
};

struct HostedProgram {
  std::unique_ptr<Subject> subject;
  Runtime runtime;
};

/// Starts `node` with the driver; none of the program runs yet. Throws InputError if the program cannot be read, or
/// if the runtime is missing, too old or not Node. Runs throw InputError if the program uses an API that is not
/// simulated, if it behaves differently under the same schedule, or if its process dies.
HostedProgram open_program(const HostOptions& options);

}  // namespace loopsim
