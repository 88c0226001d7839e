#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/checkpoints.hpp"
#include "host/history.hpp"
#include "host/host.hpp"

namespace loopsim {

/// What the driver says about itself and the program when it starts.
struct Greeting {
  Runtime runtime;
  bool is_module = false;
  std::string binary_identity;  ///< Changes with the executable and with its options.
};

/// Executes the steps of a program, each run from the deepest checkpoint on its path.
class Session {
 public:
  /// `options.runtime` is a path. No process is started until one is needed.
  explicit Session(HostOptions options);

  [[nodiscard]] const HostOptions& options() const { return options_; }

  /// Starts a process. Throws InputError if it is not a Node that can host programs.
  Greeting start();

  /// Fills in what the program does on `step.input`. Unless the worker is just after `step.parent`, the steps since a
  /// checkpoint are executed again first. Throws InputError if one of them now does something else.
  void execute(Step& step, Subject::Purpose purpose);

  /// Runs the whole path to `step` again, in a new fork of the root. Throws InputError if it does something else.
  void verify(Step& step);

 private:
  struct Diverged {
    const Step* step;
    std::string frame;
  };

  /// Each returns nullopt if the step has hung.
  std::optional<Frame> run_with_retry(Step& step, bool from_root);
  std::optional<Frame> run_from_checkpoint(Step& step, bool from_root);
  std::optional<Frame> run_path(std::span<Step* const> path);

  void warm_up_root();
  /// Counts the execution of `step` by the worker, and returns whether to add a checkpoint after it.
  bool account_for(Step& step);
  [[noreturn]] void throw_divergence(const Diverged& divergence);

  HostOptions options_;
  std::optional<Checkpoints> checkpoints_;
  Child* worker_ = nullptr;
  std::optional<std::uint64_t> position_;  ///< The identity of the last step that the worker executed.
  Subject::Purpose purpose_ = Subject::Purpose::Replay;
  std::uint64_t run_count_ = 0;  ///< Since the root was started.
  Nanos cold_time_ = 0;          ///< The CPU time of the runs that a warm-up would have made quicker.
  bool is_warm_ = false;
  bool may_warm_up_ = true;
  /// The CPU time of the run under way, up to its last checkpoint and since.
  Nanos time_before_checkpoint_ = 0;
  Nanos time_since_checkpoint_ = 0;
  bool has_received_ = false;  ///< From the worker, in the run under way.
  Names names_;
};

}  // namespace loopsim
