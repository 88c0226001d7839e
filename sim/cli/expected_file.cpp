#include "cli/expected_file.hpp"

#include <algorithm>
#include <initializer_list>
#include <limits>
#include <sstream>
#include <tuple>

#include "base/error.hpp"
#include "cli/values.hpp"
#include "report/json_writer.hpp"
#include "report/test_report.hpp"
#include "report/text.hpp"
#include "scenario/json_text.hpp"

namespace loopsim {
namespace {

/// A true file of that size has fewer values.
constexpr JsonLimits kLimits{.bytes = kMaxExpectedBytes, .values = 8'000'000};
constexpr double kMaxTimeMs = 1e12;
constexpr int kMaxInt = std::numeric_limits<int>::max();

/// A misspelt key would otherwise pin nothing.
void require_keys(JsonValue value, std::initializer_list<std::string_view> known) {
  for (const JsonValue member : value.object()) {
    if (std::find(known.begin(), known.end(), member.key()) != known.end()) continue;
    member.refuse_key("unknown key " + json_quote(member.key()) + suggestion(member.key(), known));
  }
}

std::string optional_string(JsonValue object, std::string_view key) {
  const auto value = object.find(key);
  return value ? std::string(value->string()) : "";
}

int exit_code_in(JsonValue object) { return static_cast<int>(object.at("exit_code").integer(0, kMaxInt)); }

/// Gives the place of `value` to an error in reading it.
template <class Read>
auto read_at(JsonValue value, Read read) {
  try {
    return read();
  } catch (const InputError& error) {
    value.refuse(error.what());
  }
}

TraceStep read_step(JsonValue value) {
  require_keys(value, {"iteration", "phase", "at_ms", "end_ms", "what", "where", "line", "stdout", "error"});
  const auto line = value.find("line");
  return {.iteration = static_cast<std::uint64_t>(value.at("iteration").integer(0, kMaxCount)),
          .phase = std::string(value.at("phase").string()),
          .at = from_ms(value.at("at_ms").number(0, kMaxTimeMs)),
          .end = from_ms(value.at("end_ms").number(0, kMaxTimeMs)),
          .what = std::string(value.at("what").string()),
          .where = optional_string(value, "where"),
          .line = line ? static_cast<int>(line->integer(0, kMaxInt)) : 0,
          .output = optional_string(value, "stdout"),
          .error = optional_string(value, "error")};
}

NodeVersion read_node(JsonValue object) {
  NodeVersion node(static_cast<int>(object.at("node").integer(1, kMaxVersionPart)));
  if (const auto minor = object.find("node_minor")) node.minor = static_cast<int>(minor->integer(0, kMaxVersionPart));
  return node;
}

void write_node(JsonWriter& json, const NodeVersion& node) {
  json.key("node").integer(node.major);
  if (node.minor) json.key("node_minor").integer(*node.minor);
}

ExpectedVersion read_version(JsonValue value) {
  require_keys(value, {"node", "node_minor", "libuv", "schedule", "trace", "exit_code", "outcomes"});
  ExpectedVersion version;
  version.libuv = value.at("libuv").string();
  const std::string_view schedule = value.at("schedule").string();
  version.schedule = read_at(value.at("schedule"), [&] { return decode_schedule(schedule); });
  version.node = read_node(value);
  version.node.is_minor_implied = version.node.minor && version.schedule.node.is_minor_implied;
  if (nearest_profile(version.node).node.minor) version.node = version.node.with_default_minor(kUnrecordedMinor);
  for (const JsonValue step : value.at("trace").array()) version.trace.push_back(read_step(step));
  version.exit_code = exit_code_in(value);
  for (const JsonValue outcome : value.at("outcomes").array()) {
    require_keys(outcome, {"stdout", "exit_code"});
    version.outcomes.push_back({std::string(outcome.at("stdout").string()), exit_code_in(outcome)});
  }
  std::sort(version.outcomes.begin(), version.outcomes.end(), output_precedes);
  return version;
}

ExpectedTest read_test(JsonValue value) {
  require_keys(value, {"name", "node", "node_minor", "verdict"});
  const auto node = value.find("node");
  for (const TestVerdict verdict :
       {TestVerdict::Skipped, TestVerdict::Holds, TestVerdict::Flaky, TestVerdict::AlwaysFails}) {
    if (value.at("verdict").string() != name_of(verdict)) continue;
    return {std::string(value.at("name").string()), node ? read_node(value) : NodeVersion(), verdict};
  }
  value.at("verdict").refuse("expected holds, flaky, always_fails or skipped");
}

std::vector<GivenOption> read_options(JsonValue members, const CommandSpec& command) {
  Options checked;
  for (const JsonValue member : members.object()) {
    const OptionSpec* const option = command.find(member.key());
    if (option == nullptr || !option->pinned) member.refuse_key(json_quote(member.key()) + " is not a stored option");
    if (option->is_switch() && !member.boolean()) continue;
    const std::string value(option->is_switch() ? "" : member.string());
    read_at(member, [&] { checked.set(*option, value); });
  }
  return checked.given;
}

void write_step(JsonWriter& json, const TraceStep& step) {
  json.line().open_object().key("iteration").integer(step.iteration).key("phase").string(step.phase);
  json.key("at_ms").ms(step.at).key("end_ms").ms(step.end).key("what").string(step.what);
  if (!step.where.empty()) json.key("where").string(step.where);
  if (step.line != 0) json.key("line").integer(step.line);
  if (!step.output.empty()) json.key("stdout").string(step.output);
  if (!step.error.empty()) json.key("error").string(step.error);
  json.close_object();
}

void write_version(JsonWriter& json, const ExpectedVersion& version) {
  write_node(json.line().open_object(), version.node);
  json.key("libuv")
      .string(version.libuv)
      .key("schedule")
      .string(encode(version.schedule))
      .line()
      .key("trace")
      .open_array();
  for (const TraceStep& step : version.trace) write_step(json, step);
  json.close_array().line().key("exit_code").integer(version.exit_code).line().key("outcomes").open_array();
  for (const Output& outcome : version.outcomes) {
    json.line().open_object().key("stdout").string(outcome.text).key("exit_code").integer(outcome.exit_code);
    json.close_object();
  }
  json.close_array().close_object();
}

bool is_same_version(NodeVersion left, NodeVersion right) {
  return left.major == right.major && has_same_profile(left, right);
}

}  // namespace

const ExpectedVersion* Expected::find(NodeVersion node) const {
  const ExpectedVersion* bare_match = nullptr;
  for (const ExpectedVersion& version : versions) {
    if (is_same_version(version.node, node)) return &version;
    if (version.node.major == node.major && version.node.is_minor_implied && node.is_minor_implied)
      bare_match = &version;
  }
  return bare_match;
}

bool output_precedes(const Output& a, const Output& b) {
  return std::tie(a.text, a.exit_code) < std::tie(b.text, b.exit_code);
}

Expected parse_expected(std::string_view text, const std::string& file, const CommandSpec& command) {
  const JsonText json(text, file, kLimits);
  const JsonValue root = json.root().object();
  root.check_format(kExpectedFormat, "expected trace");
  if (!root.find("format") || optional_string(root, "kind") != "expected") {
    root.refuse("this is not an expected trace; check --update writes one");
  }
  require_keys(root, {"format", "kind", "options", "args", "versions", "tests"});
  Expected expected;
  if (const auto options = root.find("options")) expected.options = read_options(*options, command);
  if (const auto args = root.find("args")) {
    for (const JsonValue arg : args->array()) expected.args.emplace_back(arg.string());
  }
  if (const auto tests = root.find("tests")) {
    for (const JsonValue test : tests->array()) expected.tests.push_back(read_test(test));
    return expected;
  }
  for (const JsonValue value : root.at("versions").array()) {
    ExpectedVersion version = read_version(value);
    for (const ExpectedVersion& earlier : expected.versions) {
      if (is_same_version(earlier.node, version.node))
        value.refuse("Node " + to_string(version.node) + " is here twice");
    }
    expected.versions.push_back(std::move(version));
  }
  return expected;
}

bool is_newer_expected(std::string_view text) {
  try {
    return JsonText(text, "", kLimits).root().at("format").number() > kExpectedFormat;
  } catch (const InputError&) {
    return false;
  }
}

bool has_expected_header(std::string_view text) {
  // An editor or a formatter may have changed the layout, the encoding or the order of the keys.
  std::string compact;
  std::ranges::copy_if(text, std::back_inserter(compact), [](char byte) { return byte > ' ' && byte <= '~'; });
  std::string_view rest = compact;
  if (rest.starts_with(R"({"format":)")) {
    rest.remove_prefix(std::min(rest.find(','), rest.size()));
    if (rest.starts_with(R"(,"kind":"expected")")) return true;
  }
  try {
    const JsonText json(text, "", kLimits);
    const JsonValue root = json.root().object();
    return root.find("format") && optional_string(root, "kind") == "expected";
  } catch (const InputError&) {
    return false;
  }
}

std::string resolve_merge_conflicts(std::string_view text) {
  std::string resolved;
  for (bool is_other_side = false; !text.empty();) {
    const std::string_view line = take_line(text);
    if (line.starts_with("|||||||") || line.starts_with("=======")) {
      is_other_side = true;
    } else if (line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>")) {
      is_other_side = false;
    } else if (!is_other_side) {
      resolved.append(line).push_back('\n');
    }
  }
  return resolved;
}

std::string to_json(const Expected& expected) {
  std::ostringstream text;
  JsonWriter json(text);
  json.open_object().key("format").integer(kExpectedFormat).key("kind").word("expected");
  if (!expected.options.empty()) {
    json.line().key("options").open_object();
    for (const auto& [option, value] : expected.options) {
      json.key(option->name);
      option->is_switch() ? json.boolean(true) : json.string(value);
    }
    json.close_object();
  }
  if (!expected.args.empty()) json.line().key("args").strings(expected.args);
  json.line().key(expected.tests.empty() ? "versions" : "tests").open_array();
  for (const ExpectedTest& test : expected.tests) {
    json.line().open_object().key("name").string(test.name);
    if (test.node != 0) write_node(json, test.node);
    json.key("verdict").word(name_of(test.verdict)).close_object();
  }
  for (const ExpectedVersion& version : expected.versions) write_version(json, version);
  json.close_array().close_object().finish();
  return std::move(text).str();
}

}  // namespace loopsim
