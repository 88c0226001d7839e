#include "confirm/real_node.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "confirm/plan_format.hpp"
#include "confirm/private_view.hpp"
#include "confirm/write_filter.hpp"
#include "scenario/script.hpp"

namespace loopsim {

EmbeddedFiles injector_files();

namespace {

constexpr Nanos kProbeTimeout = 30'000 * kMillisecond;
/// In the private view, where no listing of the program's should come across it.
constexpr const char* kPreloadInView = "/dev/loopsim-preload.js";

}  // namespace

Runtime probe_runtime(const std::string& name) {
  const ProcessEnd end =
      run_process({.words = {name, "-p", "[process.versions.node, process.versions.uv, process.execPath].join(' ')"},
                   .timeout = kProbeTimeout});
  Runtime runtime;
  std::istringstream answer(end.output);
  std::getline(answer >> runtime.version >> runtime.libuv >> std::ws, runtime.path);
  std::istringstream(runtime.version) >> runtime.node;
  if (end.exit_code != 0 || runtime.node <= 0 || !runtime.path.starts_with('/')) {
    throw InputError("cannot run " + name +
                     " as Node. Confirming needs a real one: install it, or name one with --runtime");
  }
  return runtime;
}

Scenario without_latency(Scenario scenario) {
  Script script = *scenario.script;
  for (Step& step : script.steps) step.latency.reset();
  scenario.script = std::make_shared<const Script>(std::move(script));
  scenario.disk_latency.reset();
  scenario.net_latency.reset();
  return scenario;
}

bool declares_latency(const Scenario& scenario) {
  const auto is_declared = [](const std::optional<Latency>& latency) { return latency && latency->declared(); };
  return is_declared(scenario.disk_latency) || is_declared(scenario.net_latency) ||
         std::ranges::any_of(scenario.script->steps, is_declared, &Step::latency);
}

RealNode::RealNode(const Trial& trial, Nanos timeout, const std::atomic<bool>* interrupted)
    : trial_(trial),
      injector_(file_in_memory(injector_files().front().text)),
      preload_(workspace_.save_file("preload.js", injector_files().back().text)) {
  if (trial.scenario) {
    if (trial.scenario->is_module && trial.runtime.node < kOldestWithModules) {
      throw InputError("the scenario is an ES module, which Node " + trial.runtime.version + " cannot run");
    }
    const std::string ending = trial.scenario->is_module ? ".mjs" : ".cjs";
    entry_ = workspace_.save_file("scenario" + ending, to_javascript(*trial.scenario));
    steered_entry_ = workspace_.save_file("steered" + ending, to_javascript(without_latency(*trial.scenario)));
  } else {
    steered_entry_ = entry_ = std::filesystem::absolute(trial.program);
  }
  launch_ = {.words = {trial.runtime.path},
             .folder = std::filesystem::current_path(),
             .timeout = timeout,
             .most_output_bytes = trial.settings.limits.output_bytes,
             .interrupted = interrupted};
  if (trial.scenario || trial.has_pool_size_option) {
    launch_.variables.push_back(std::string(kPoolSizeVariable) + '=' + std::to_string(trial.settings.pool_size));
  }
}

ProcessEnd RealNode::run(Launch launch, const std::string& entry, bool uses_preload) {
  const auto start = [&](const std::string& preload) {
    Launch complete = launch;
    if (uses_preload) complete.words.insert(complete.words.end(), {"--require", preload});
    complete.words.push_back(entry);
    complete.words.append_range(trial_.args);
    return run_process(complete);
  };
  const std::filesystem::path run_directory = workspace_.reset_run_directory();
  if (trial_.scenario) {
    // A scenario's paths are plain file names, so it cannot leave its working directory.
    launch.folder = run_directory;
    return start(preload_);
  }
  if (view_failure_.empty()) {
    const PrivateView view{.mount_point = run_directory,
                           .copied_paths = trial_.subject->disk().real_paths_seen(),
                           .required_paths = {launch.folder, trial_.runtime.path, std::filesystem::canonical(entry)},
                           .added_files = {{kPreloadInView, preload_}}};
    launch.confine = [&view] { enter_private_view(view); };
    try {
      return start(kPreloadInView);
    } catch (const ConfinementError& error) {
      view_failure_ = error.what();
    }
  }
  launch.confine = install_write_filter;
  try {
    ProcessEnd end = start(preload_);
    if (end.signal == kWriteFilterSignal) throw_unconfined_error("it writes to the file system");
    return end;
  } catch (const ConfinementError& error) {
    throw_unconfined_error(std::string("its writes cannot be blocked (") + error.what() + ')');
  }
}

void RealNode::throw_unconfined_error(const std::string& reason) const {
  throw InputError("cannot confirm " + trial_.program + ": " + reason +
                   ", and loopsim could not give it a private view of your files (" + view_failure_ +
                   "). No file was changed. A private view needs Linux 5.12, and root or unprivileged user namespaces");
}

ProcessEnd RealNode::run_plain() { return run(launch_, entry_, false); }

ProcessEnd RealNode::run_injected(const std::string& entry, const std::string& plan) {
  const Descriptor shared(file_in_memory(plan));
  const bool begins_in_poll = trial_.subject->is_module() && trial_.settings.profile.module_runs_in_poll;
  Launch launch = launch_;
  launch.descriptors = {injector_.get(), shared.get()};
  launch.variables.push_back("LD_PRELOAD=/proc/self/fd/" + std::to_string(kInjectorDescriptor));
  launch.variables.push_back(std::string("LOOPSIM_PRELOAD=") + (trial_.scenario ? "" : "console") +
                             (begins_in_poll ? ",module" : ""));
  if (begins_in_poll) launch.words.emplace_back("--expose-internals");
  ProcessEnd end = run(std::move(launch), entry, true);

  PlanHeader answer;
  if (pread(shared.get(), &answer, sizeof answer, 0) != sizeof answer || (!answer.is_loaded && !end.was_stopped)) {
    throw InputError(trial_.runtime.path + " did not load the library that injects delays, as a static build cannot. " +
                     "Name another with --runtime" + (end.errors.empty() ? "" : ". It said: " + end.errors));
  }
  return end;
}

}  // namespace loopsim
