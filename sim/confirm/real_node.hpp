#pragma once

#include <optional>
#include <string>
#include <vector>

#include "confirm/process.hpp"
#include "confirm/workspace.hpp"
#include "host/host.hpp"
#include "host/spawn.hpp"
#include "loop/settings.hpp"
#include "scenario/scenario.hpp"

namespace loopsim {

inline constexpr int kOldestWithModules = 14;

/// Asks a `node` of any version what it is. Throws InputError if it does not say.
Runtime probe_runtime(const std::string& name);

/// The same steps on a disk and a network that take no declared time.
Scenario without_latency(Scenario scenario);
bool declares_latency(const Scenario& scenario);

/// An input, as the simulator and as real Node run it.
struct Trial {
  Subject* subject = nullptr;
  Settings settings{};
  Runtime runtime;
  std::optional<Scenario> scenario{};
  std::string program{};  ///< Its path, if it is not a scenario.
  std::vector<std::string> args{};
  bool has_pool_size_option = false;  ///< Otherwise a program must find UV_THREADPOOL_SIZE unset.
};

/// Runs an input on real Node, so that it cannot change the user's files. A run throws InputError if that cannot be
/// ensured.
class RealNode {
 public:
  /// A program gets private copies of the files that the trial's subject has seen. The trial must outlive this.
  RealNode(const Trial& trial, Nanos timeout, const std::atomic<bool>* interrupted);

  /// With nothing preloaded.
  ProcessEnd run_plain();
  /// Throws InputError if this runtime does not take the injector.
  ProcessEnd run_paused(const std::string& plan) { return run_injected(entry_, plan); }
  /// A scenario's latencies are left to the plan.
  ProcessEnd run_steered(const std::string& plan) { return run_injected(steered_entry_, plan); }

 private:
  ProcessEnd run(Launch launch, const std::string& entry, bool uses_preload);
  [[noreturn]] void throw_unconfined_error(const std::string& reason) const;
  ProcessEnd run_injected(const std::string& entry, const std::string& plan);

  const Trial& trial_;
  Workspace workspace_;
  Descriptor injector_;
  std::string preload_;
  std::string entry_;
  std::string steered_entry_;
  Launch launch_;
  std::string view_failure_;  ///< Why there is no private view; empty until making one has failed.
};

}  // namespace loopsim
