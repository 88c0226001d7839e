#pragma once

#include <cstdint>
#include <utility>

#include "base/hash_table.hpp"
#include "loop/ending.hpp"

namespace loopsim {

/// Counts the work of running a real program, which executes a history only the first time that it comes up. The count
/// does not ask what the program's host has cached, so it is the same on any number of threads.
class Executions {
 public:
  /// In the callbacks of timers.
  std::uint64_t work_of(Execution run) {
    return run.history != 0 && !std::exchange(seen_[run.history], true) ? kWorkOfStarting + run.callbacks : 0;
  }
  /// For a history that an earlier run went through on its way.
  void note_known(Execution run) { work_of(run); }

 private:
  static constexpr std::uint64_t kWorkOfStarting = 4;

  HashTable<bool> seen_;
};

}  // namespace loopsim
