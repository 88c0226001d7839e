#pragma once

// The tags of records. driver/protocol.js lists them in the same order.

#include <cstdint>

namespace loopsim {

/// What C++ sends. The driver answers each with one frame.
enum class Input : std::uint8_t { Start, Timer, Immediate, Job, Net, Drain, BeforeExit, Exit, Answer, WarmUp };

/// What the driver sends.
enum class Tag : std::uint8_t {
  Hello,  ///< The process is ready for a run: after its start, and after a warm-up.

  // Requests; request.hpp describes them.
  StartTimer,
  ClearTimer,
  ReferenceTimer,
  QueueImmediate,
  ClearImmediate,
  ReferenceImmediate,
  Submit,
  TellNet,
  Print,
  Work,
  Busy,
  NoteRandom,
  Count,
  Threw,
  Handled,
  Locate,
  Queue,
  Begin,
  End,
  ReadClock,
  ReadFraction,
  CallFile,
  CallNet,
  Pause,
  Done,
  Exit,
  Refuse,
  SetPoolSize,
  WriteStderr,
};

}  // namespace loopsim
