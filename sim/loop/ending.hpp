#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "loop/observer.hpp"
#include "timing/engine_task.hpp"

namespace loopsim {

/// Why a run was stopped before it ended.
struct Cut {
  std::string limit;             ///< Such as "the limit of 1000000 callbacks".
  bool starved = false;          ///< Ticks or microtasks kept the loop from going on.
  Task last;                     ///< The last callback that the loop ran.
  std::vector<Task> keep_alive;  ///< Some of what kept the loop alive.
};

/// What a run may have cost a program that has to execute each new history.
struct Execution {
  std::uint64_t history = 0;  ///< 0 for any other program.
  std::uint64_t callbacks = 0;
};

/// How a run ended.
struct Ending {
  std::uint64_t output_hash = 0;
  int exit_code = 0;
  std::optional<Failure> failure;  ///< What killed the process.
  std::optional<Cut> cut;          ///< If set, the run is not an outcome.
  Execution execution;
  EngineTask engine_task = EngineTask::None;
  bool read_clock = false;
  bool read_random = false;
};

}  // namespace loopsim
