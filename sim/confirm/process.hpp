#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/time.hpp"

namespace loopsim {

struct Launch {
  std::vector<std::string> words;        ///< The first is looked up on PATH.
  std::vector<std::string> variables{};  ///< NAME=VALUE, over those of loopsim itself.
  std::string folder = ".";
  std::vector<int> descriptors{};  ///< They become 3, 4 and so on.
  Nanos timeout = 0;
  std::uint64_t most_output_bytes = UINT64_MAX;
  const std::atomic<bool>* interrupted = nullptr;
  std::function<void()> confine{};  ///< Runs in the child, before the timeout starts.
};

/// `Launch::confine` threw, with this message. The command was not run.
class ConfinementError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct ProcessEnd {
  std::string output;
  std::string errors;  ///< The end of standard error.
  int exit_code = 0;   ///< After a signal, 128 plus its number.
  int signal = 0;      ///< The one that ended it, if any.
  bool was_stopped = false;
  Nanos duration = 0;
};

/// Runs a process to its end, or stops it at one of the limits. Nothing in its process group outlives the call.
ProcessEnd run_process(const Launch& launch);

}  // namespace loopsim
