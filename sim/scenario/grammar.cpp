#include "scenario/grammar.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "loop/settings.hpp"
#include "scenario/scenario.hpp"

namespace loopsim {
namespace {

constexpr double kMostTimes = 1e9;
constexpr double kLargestDelay = 1e15;
constexpr double kLargestExitCode = 255;

// clang-format off
constexpr auto kFields = std::to_array<Field>({
  {Key::Op, "op", Form::Text, "What the step does."},
  {Key::Text, "text", Form::Text, "The line to print."},
  {Key::Duration, "ms", Form::Number, "Milliseconds.", 0, kMaxDurationMs},
  {Key::Delay, "ms", Form::Number, "Milliseconds. As in Node, less than 1 or more than 2147483647 means 1.",
   -kLargestDelay, kLargestDelay},
  {Key::Latency, "latency", Form::Latency, "How long it takes, in milliseconds: a number or [low, high]."},
  {Key::Times, "times", Form::Integer, "How many times it runs.", 1, kMostTimes},
  {Key::Then, "then", Form::Callback, "The callback."},
  {Key::As, "as", Form::Name, "A name by which other steps refer to what this one makes."},
  {Key::Handle, "handle", Form::Name, "The name of a timer, immediate, server or socket."},
  {Key::Of, "of", Form::Name, "The name of a promise."},
  {Key::To, "to", Form::Name, "The name of a server."},
  {Key::For, "for", Form::Awaited, "A step whose promise or callback to wait for."},
  {Key::Body, "steps", Form::Callback, "The body of the function."},
  {Key::Block, "steps", Form::Steps, "The steps to run."},
  {Key::Callback, "callback", Form::Name, "The name of one of the scenario's callbacks."},
  {Key::Fulfilled, "then", Form::Callback, "Runs if the promise is fulfilled."},
  {Key::Catch, "catch", Form::Callback, "Runs if the promise is rejected."},
  {Key::Finally, "finally", Form::Callback, "Runs once the promise is settled."},
  {Key::Chain, "chain", Form::Chain, "More links, after the step's own then, catch and finally."},
  {Key::Path, "path", Form::Path, "A file's name, with no folder."},
  {Key::Data, "data", Form::Text, "The text to write."},
  {Key::Print, "print", Form::Text, "Prints this text, followed by the result or the error's code."},
  {Key::Message, "message", Form::Text, "The error's message."},
  {Key::Code, "code", Form::Integer, "The exit code.", 0, kLargestExitCode},
  {Key::Event, "event", Form::Event, "The event of the process."},
  {Key::Once, "once", Form::Boolean, "Whether the listener is removed when it first runs."},
  {Key::Socket, "socket", Form::Name, "A name for the socket that was accepted last."},
  {Key::OnConnection, "connection", Form::Callback, "Runs when a connection is accepted."},
  {Key::OnData, "data", Form::Callback, "Runs when the socket receives data."},
  {Key::OnEnd, "end", Form::Callback, "Runs when the socket's peer has ended."},
  {Key::OnError, "error", Form::Callback, "Runs when the socket is refused or reset."},
  {Key::OnClose, "close", Form::Callback, "Runs when the socket has closed."},
  {Key::Schema, "$schema", Form::Text, "Where editors find the JSON Schema."},
  {Key::Format, "format", Form::Integer, "The version of the scenario format.", 1, kScenarioFormat},
  {Key::Name, "name", Form::Text, "A title for reports."},
  {Key::Description, "description", Form::Text, "What the scenario shows."},
  {Key::Node, "node", Form::Version, R"(The version of Node to simulate, such as 26 or "26.10".)", 1, 999},
  {Key::Module, "module", Form::Boolean, "Whether main is the body of an ES module."},
  {Key::Threads, "threads", Form::Integer, "The size of the thread pool.", 1, kMaxPoolSize},
  {Key::DiskLatency, "disk_latency", Form::Latency, "The latency of file steps that state none."},
  {Key::NetLatency, "net_latency", Form::Latency, "The latency of socket steps that state none."},
  {Key::Files, "files", Form::Files, "The files at the start: each a text, a size in bytes, or null if absent."},
  {Key::Callbacks, "callbacks", Form::Callbacks, "Named lists of steps, which may refer to themselves."},
  {Key::Main, "main", Form::Steps, "The steps of the main script."},
  {Key::Expect, "expect", Form::Expectations, "What must hold of all outcomes."},
  {Key::Outputs, "outputs", Form::Outputs, "Every possible output, each a list of lines."},
  {Key::Precedes, "precedes", Form::LinePair, "Two lines: the second is never printed without the first before it."},
  {Key::Nodes, "node", Form::Profiles, "The versions of which this holds; by default all."},
  {Key::Lines, "lines", Form::Lines, "The lines printed."},
  {Key::ExitCode, "exit_code", Form::Integer, "The exit code.", 0, kLargestExitCode},
});
// clang-format on

constexpr bool fields_are_in_order() {
  for (std::size_t index = 0; index < kFields.size(); ++index) {
    if (kFields[index].key != static_cast<Key>(index)) return false;
  }
  return true;
}
static_assert(fields_are_in_order());

std::vector<Shape> make_op_shapes() {
  using enum Key;
  std::vector<Shape> shapes{
      {"print", "console.log(text)", {Text}, {}},
      {"busy", "Synchronous work for that many milliseconds", {Duration}, {}},
      {"nextTick", "process.nextTick(then)", {}, {Then}},
      {"queueMicrotask", "queueMicrotask(then)", {}, {Then}},
      {"setTimeout", "setTimeout(then, ms)", {}, {Delay, Then, As}},
      {"setInterval", "setInterval(then, ms), cleared as its last run begins", {}, {Delay, Times, Then, As}},
      {"setImmediate", "setImmediate(then)", {}, {Then, As}},
      {"clear", "clearTimeout(handle) or clearImmediate(handle)", {Handle}, {}},
      {"ref", "handle.ref()", {Handle}, {}},
      {"unref", "handle.unref()", {Handle}, {}},
      {"refresh", "handle.refresh()", {Handle}, {}},
      {"promise", "Promise.resolve(of).then(then)", {}, {Of, Fulfilled, Catch, Finally, Chain, As}},
      {"newPromise", "Promise.withResolvers()", {As}, {}},
      {"resolve", "of.resolve()", {Of}, {}},
      {"reject", "Promise.reject(error), or of.reject(error)", {}, {Message, Of, Fulfilled, Catch, Finally, Chain, As}},
      {"async", "(async () => { steps })()", {Body}, {Fulfilled, Catch, Finally, Chain, As}},
      {"await", "await", {}, {Of, For}},
      {"readFile", "fs.readFile(path, then)", {}, {Path, Latency, Print, Then}},
      {"writeFile", "fs.writeFile(path, data, then)", {}, {Path, Data, Latency, Print, Then}},
      {"appendFile", "fs.appendFile(path, data, then)", {}, {Path, Data, Latency, Print, Then}},
      {"stat", "fs.stat(path, then)", {}, {Path, Latency, Print, Then}},
      {"readFileSync", "fs.readFileSync(path)", {}, {Path, Latency, Print}},
      {"writeFileSync", "fs.writeFileSync(path, data)", {}, {Path, Data, Latency, Print}},
      {"work", "One job in the thread pool, such as crypto.pbkdf2(..., then)", {}, {Latency, Then}},
      {"incoming", "A client arrives: net.createServer(then)", {}, {Latency, Then}},
      {"pending", "A callback in the pending phase: net.connect(missingPath).on('error', then)", {}, {Then}},
      {"listen",
       "net.createServer(connection).listen(0, '127.0.0.1', then)",
       {},
       {As, Then, Socket, OnConnection, OnData, OnEnd, OnError, OnClose}},
      {"connect", "net.connect(port, '127.0.0.1', then)", {To}, {As, Latency, Then, OnData, OnEnd, OnError, OnClose}},
      {"write", "handle.write('x', then)", {Handle}, {Latency, Then}},
      {"end", "handle.end(then)", {Handle}, {Latency, Then}},
      {"close", "socket.on('close', then).destroy(), or server.close(then)", {}, {Handle, Then}},
      {"throw", "throw new Error(message)", {}, {Message}},
      {"exit", "process.exit(code)", {}, {Code}},
      {"on", "process.on(event, then)", {Event}, {Once, Then}},
      {"call", "callback()", {Callback}, {}},
      {"repeat", "A for loop", {Times, Block}, {}},
      {"atMost", "if (count++ < times) { steps }", {Times, Block}, {}},
      {"startClock", "start = performance.now()", {}, {}},
      {"ifSooner", "if (performance.now() - start < ms) { steps }", {Duration, Block}, {}},
  };
  for (Shape& shape : shapes) shape.required.insert(shape.required.begin(), Op);
  return shapes;
}

/// A suggestion, or else all the choices.
std::string advice(std::string_view word, std::span<const std::string_view> choices) {
  std::string text = suggestion(word, choices);
  if (!text.empty()) return text;
  for (const std::string_view choice : choices) (text += text.empty() ? "; the choices are " : ", ") += choice;
  return text;
}

std::size_t read_choice(JsonValue value, std::span<const std::string_view> choices) {
  const auto found = std::ranges::find(choices, value.string());
  if (found == choices.end()) {
    value.refuse("unknown " + std::string(value.key()) + " " + quote_briefly(value.string()) +
                 advice(value.string(), choices));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

}  // namespace

const Field& field_of(Key key) { return kFields[static_cast<std::size_t>(key)]; }

std::span<const Shape> op_shapes() {
  static const std::vector<Shape> shapes = make_op_shapes();
  return shapes;
}

const Shape& shape_of(Op op) { return op_shapes()[static_cast<std::size_t>(op)]; }

std::span<const std::string_view> event_names() {
  static constexpr std::array<std::string_view, 5> kNames{"uncaughtException", "unhandledRejection", "rejectionHandled",
                                                          "beforeExit", "exit"};
  return kNames;
}

const Shape& scenario_shape() {
  using enum Key;
  static const Shape shape{
      "a scenario",
      "Work for the Node.js event loop, for loopsim to run.",
      {Main},
      {Schema, Format, Name, Description, Node, Module, Threads, DiskLatency, NetLatency, Files, Callbacks, Expect}};
  return shape;
}

const Shape& link_shape() {
  static const Shape shape{"a link", ".then(), .catch(), .finally()", {}, {Key::Fulfilled, Key::Catch, Key::Finally}};
  return shape;
}

const Shape& outputs_shape() {
  static const Shape shape{"this expectation", "The exact set of outcomes.", {Key::Outputs}, {Key::Nodes}};
  return shape;
}

const Shape& precedes_shape() {
  static const Shape shape{"this expectation", "One line always precedes another.", {Key::Precedes}, {Key::Nodes}};
  return shape;
}

const Shape& outcome_shape() {
  static const Shape shape{"an output", "An output with its exit code.", {Key::Lines}, {Key::ExitCode}};
  return shape;
}

bool gives_promise(Op op) { return op == Op::Promise || op == Op::Reject || op == Op::Async; }

bool is_awaitable(Op op) {
  using enum Op;
  constexpr std::array kCallBackOnce{NextTick,   QueueMicrotask, SetTimeout, SetImmediate, ReadFile, WriteFile,
                                     AppendFile, Stat,           Work,       Incoming,     Pending};
  return gives_promise(op) || std::ranges::find(kCallBackOnce, op) != kCallBackOnce.end();
}

Op read_op(JsonValue step) {
  static const std::vector<std::string_view> names = [] {
    std::vector<std::string_view> all;
    for (const Shape& shape : op_shapes()) all.push_back(shape.name);
    return all;
  }();
  const std::string_view wanted = field_of(Key::Op).name;
  if (const std::optional<JsonValue> op = step.find(wanted)) return static_cast<Op>(read_choice(*op, names));
  for (const JsonValue member : step) {
    const std::string hint = member.key() == "ms" ? "" : suggestion(member.key(), {&wanted, 1});
    if (!hint.empty()) member.refuse_key("unknown key " + quote_briefly(member.key()) + hint);
  }
  step.refuse(R"(this step has no "op")");
}

Key key_of(JsonValue member, const Shape& shape) {
  std::vector<std::string_view> names;
  for (const bool collects : {false, true}) {
    for (const std::vector<Key>* keys : {&shape.required, &shape.optional}) {
      for (const Key key : *keys) {
        if (field_of(key).name == member.key()) return key;
        if (collects) names.push_back(field_of(key).name);
      }
    }
  }
  member.refuse_key("unknown key " + quote_briefly(member.key()) + " in " + std::string(shape.name) +
                    advice(member.key(), names));
}

void check_keys(JsonValue object, const Shape& shape) {
  for (const JsonValue member : object.object()) key_of(member, shape);
  for (const Key key : shape.required) {
    const std::string_view name = field_of(key).name;
    if (!object.find(name)) object.refuse(std::string(shape.name) + " needs " + json_quote(name));
  }
}

double read_number(JsonValue value, Key key) {
  const Field& field = field_of(key);
  if (field.form == Form::Number) return value.number(field.low, field.high);
  return static_cast<double>(
      value.integer(static_cast<std::int64_t>(field.low), static_cast<std::int64_t>(field.high)));
}

ProcessEvent read_event(JsonValue value) { return static_cast<ProcessEvent>(read_choice(value, event_names())); }

}  // namespace loopsim
