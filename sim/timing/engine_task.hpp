#pragma once

#include <cstdint>

namespace loopsim {

/// V8 may post a task to the loop at any time, as for a garbage collection. These are the ways in which one can show.
enum class EngineTask : std::uint8_t {
  None,
  ResumesDrain,  ///< It ends in a drain, which a throw had put off.
  ListsWakeUp,   ///< It signals the pool's wake-up, and so puts that ahead of sockets.
  WakesPoll,     ///< An unreferenced immediate then runs.
};

}  // namespace loopsim
