#pragma once

// What a scenario may contain. The parser and the JSON Schema are both derived from these tables.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "scenario/json_text.hpp"

namespace loopsim {

enum class Op : std::uint8_t {
  Print,
  Busy,
  NextTick,
  QueueMicrotask,
  SetTimeout,
  SetInterval,
  SetImmediate,
  Clear,
  Ref,
  Unref,
  Refresh,
  Promise,
  NewPromise,
  Resolve,
  Reject,
  Async,
  Await,
  ReadFile,
  WriteFile,
  AppendFile,
  Stat,
  ReadFileSync,
  WriteFileSync,
  Work,
  Incoming,
  Pending,
  Listen,
  Connect,
  Write,
  End,
  Close,
  Throw,
  Exit,
  On,
  Call,
  Repeat,
  AtMost,
  StartClock,
  IfSooner,
};

/// What a member means. Two may share a spelling, if no object has both.
enum class Key : std::uint8_t {
  // Of a step.
  Op,
  Text,
  Duration,
  Delay,
  Latency,
  Times,
  Then,
  As,
  Handle,
  Of,
  To,
  For,
  Body,
  Block,
  Callback,
  Fulfilled,
  Catch,
  Finally,
  Chain,
  Path,
  Data,
  Print,
  Message,
  Code,
  Event,
  Once,
  Socket,
  OnConnection,
  OnData,
  OnEnd,
  OnError,
  OnClose,
  // Of the scenario.
  Schema,
  Format,
  Name,
  Description,
  Node,
  Module,
  Threads,
  DiskLatency,
  NetLatency,
  Files,
  Callbacks,
  Main,
  Expect,
  // Of an expectation, and of one of its outputs.
  Outputs,
  Precedes,
  Nodes,
  Lines,
  ExitCode,
};

/// The form of a member's value.
enum class Form : std::uint8_t {
  Text,
  Boolean,
  Number,
  Integer,
  Latency,
  Name,
  Path,
  Event,
  Steps,
  Callback,  ///< Steps, or the name of one of the scenario's callbacks.
  Awaited,   ///< One step that calls back once, or makes a promise.
  Chain,
  Files,
  Callbacks,
  Expectations,
  Outputs,
  Lines,
  LinePair,
  Version,
  Profiles,
};

struct Field {
  Key key;
  std::string_view name;
  Form form;
  std::string_view description;
  double low = 0;  ///< With `high`, the range of a number.
  double high = 0;
};

/// One kind of object: a step with a certain op, the scenario itself, an expectation.
struct Shape {
  std::string_view name;
  std::string_view description;  ///< For an op, the Node code that it stands for.
  std::vector<Key> required;
  std::vector<Key> optional;
};

enum class ProcessEvent : std::uint8_t { UncaughtException, UnhandledRejection, RejectionHandled, BeforeExit, Exit };

inline constexpr std::size_t kLongestName = 100;
inline constexpr std::int64_t kLargestFileBytes = std::int64_t{64} << 20U;

const Field& field_of(Key key);
/// In the order of `Op`.
std::span<const Shape> op_shapes();
const Shape& shape_of(Op op);
/// In the order of `ProcessEvent`.
std::span<const std::string_view> event_names();

const Shape& scenario_shape();
const Shape& link_shape();  ///< One link of a promise's chain.
const Shape& outputs_shape();
const Shape& precedes_shape();
const Shape& outcome_shape();

/// Whether `await` can wait for it: it gives a promise, or calls back once.
bool is_awaitable(Op op);
bool gives_promise(Op op);

// Each of these refuses what does not fit, with the place, the cause and a suggestion.

Op read_op(JsonValue step);
/// Refuses an object with a key too many or too few.
void check_keys(JsonValue object, const Shape& shape);
Key key_of(JsonValue member, const Shape& shape);
/// Within the range of that key.
double read_number(JsonValue value, Key key);
ProcessEvent read_event(JsonValue value);

}  // namespace loopsim
