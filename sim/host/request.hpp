#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "host/file_wire.hpp"
#include "loop/program.hpp"
#include "timing/timing.hpp"

/// What the driver asks for. Most are the call of the same name on System or Tracer. Large ones are held by pointer,
/// because a history keeps millions of the small ones.
namespace loopsim::request {

struct StartTimer {
  HandleId id;
  double delay_ms;
  bool repeats;
  bool referenced;
};
struct ClearTimer {
  HandleId id;
};
struct ReferenceTimer {
  HandleId id;
  bool referenced;
};
struct QueueImmediate {
  HandleId id;
};
struct ClearImmediate {
  HandleId id;
};
struct ReferenceImmediate {
  HandleId id;
  bool referenced;
};
struct Submit {
  std::unique_ptr<Job> job;
};
struct SetPoolSize {
  unsigned size;
};
/// A call whose result the program does not need.
struct TellNet {
  std::unique_ptr<NetCall> call;
};
struct Print {
  std::string text;
};
struct WriteStderr {
  std::string text;
};
struct Work {
  Cost cost;
};
struct Busy {
  Nanos duration;
};
struct NoteRandom {};
struct Count {
  std::uint32_t callbacks;
};
struct Threw {
  std::unique_ptr<Failure> failure;
  bool handled;
};
struct Handled {};

// Only in a traced run.
struct Locate {
  std::unique_ptr<Origin> origin;
};
struct Queue {
  Task task;
};
struct Begin {
  Task task;
  std::string_view detail;
};
struct End {};

// Questions. Each ends its frame, and the program waits for the answer.
/// The wall clock is given in whole milliseconds, as Date shows it, so that more runs share a history.
struct ReadClock {
  ClockKind kind;
};
/// The rest of that reading, which a busy-wait needs.
struct ReadFraction {};
struct CallFile {
  std::unique_ptr<FileRequest> file;
};
struct CallNet {
  std::unique_ptr<NetCall> call;
};
/// Has an empty answer. It lets limits stop a callback that never ends.
struct Pause {};

/// The call into the program is over. If more follows in the frame, that is the drain after it.
struct Done {
  Completion completion;
  /// The loop holds nothing of the program's, and `beforeExit` has no listener. What follows is the exit instead.
  bool is_last;
};
struct Exit {
  int code;
  std::unique_ptr<Failure> failure;
};
/// The program used an API that is not simulated.
struct Refuse {
  std::string message;
};
/// Not sent: it stands for the frame that never came.
struct Hang {
  unsigned seconds;
};

}  // namespace loopsim::request

namespace loopsim {

using Request =
    std::variant<request::StartTimer, request::ClearTimer, request::ReferenceTimer, request::QueueImmediate,
                 request::ClearImmediate, request::ReferenceImmediate, request::Submit, request::TellNet,
                 request::Print, request::WriteStderr, request::Work, request::Busy, request::NoteRandom,
                 request::Count, request::Threw, request::Handled, request::Locate, request::Queue, request::Begin,
                 request::End, request::ReadClock, request::ReadFraction, request::CallFile, request::CallNet,
                 request::Pause, request::Done, request::Exit, request::Refuse, request::Hang, request::SetPoolSize>;

/// Keeps the names of jobs and events, to which requests only refer.
using Names = std::set<std::string, std::less<>>;

/// The requests in one frame. The last is a question, Done, Exit or Refuse; of those, only Done may also come earlier.
/// Throws InputError on any other bytes.
std::vector<Request> decode_requests(std::string_view frame, Names& names);

/// A hash of the frame, without the text of standard error: that may differ between executions, as a log of memory use
/// does, and decides no outcome. Throws InputError if the frame is damaged.
std::uint64_t compute_digest(std::string_view frame);

/// Roughly the bytes that it takes to remember a request; none for one that depends on whether the run is traced.
std::uint64_t weight_of(const Request& request);

/// Whether the driver takes no further input for the run.
inline bool ends_run(const Request& request) {
  return std::holds_alternative<request::Exit>(request) || std::holds_alternative<request::Refuse>(request);
}

/// Whether it is a print, or a call on a timer, an immediate, a file, a socket or a clock.
bool is_call(const Request& request);

}  // namespace loopsim
