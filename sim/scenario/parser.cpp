// Reads a scenario's own members and its expectations; StepReader does the steps.

#include <cmath>

#include "io/profile.hpp"
#include "scenario/scenario.hpp"
#include "scenario/step_reader.hpp"

namespace loopsim {
namespace {

constexpr JsonLimits kLimits{kMaxScenarioBytes, 1000, 4'000'000};

Output read_output(JsonValue value) {
  Output output;
  if (value.is(JsonType::Object)) {
    check_keys(value, outcome_shape());
    if (const std::optional<JsonValue> code = value.find("exit_code")) {
      output.exit_code = static_cast<int>(read_number(*code, Key::ExitCode));
    }
    value = value.at("lines");
  }
  if (!value.is(JsonType::Array)) value.refuse_type("a list of lines");
  for (const JsonValue line : value) (output.text += line.string()) += '\n';
  return output;
}

/// A minor needs a string, since the number 26.10 equals 26.1.
NodeVersion read_version(JsonValue value) {
  if (value.is(JsonType::Number) && std::trunc(value.number()) == value.number()) {
    return static_cast<int>(value.integer(1, kMaxVersionPart));
  }
  if (value.is(JsonType::String)) {
    if (const std::optional<NodeVersion> version = parse_node_version(value.string())) return *version;
  }
  value.refuse_type(R"(a major version such as 26, or a string such as "26.10")");
}

/// A version with no profile is never simulated, so an expectation of it could never fail.
NodeVersion read_profile(JsonValue value) {
  const NodeVersion version = read_version(value);
  if (nearest_profile(version).node.major == version.major) return version;
  std::string majors;
  for (const int major : list_simulated_majors()) majors += (majors.empty() ? "" : ", ") + std::to_string(major);
  value.refuse_type("one of the simulated versions (" + majors + ")");
}

JsonValue filled_list(JsonValue value) {
  if (value.array().size() == 0) value.refuse_type("a list of at least one");
  return value;
}

Expectation read_expectation(JsonValue value) {
  Expectation expectation;
  expectation.line = value.place().line;
  bool is_order = false;
  for (const JsonValue member : value.object()) {
    is_order |= !suggestion(member.key(), {&field_of(Key::Precedes).name, 1}).empty();
  }
  check_keys(value, is_order ? precedes_shape() : outputs_shape());
  if (is_order) {
    const JsonValue lines = value.at("precedes");
    if (!lines.is(JsonType::Array) || lines.size() != 2) lines.refuse_type("two lines, [earlier, later]");
    expectation.kind = Expectation::Kind::Precedes;
    expectation.earlier = (*lines.begin()).string();
    expectation.later = (*++lines.begin()).string();
  } else {
    for (const JsonValue output : filled_list(value.at("outputs"))) expectation.outputs.push_back(read_output(output));
  }
  if (const std::optional<JsonValue> nodes = value.find("node"); nodes && nodes->is(JsonType::Array)) {
    for (const JsonValue node : filled_list(*nodes)) expectation.nodes.push_back(read_profile(node));
  } else if (nodes) {
    expectation.nodes.push_back(read_profile(*nodes));
  }
  return expectation;
}

void read_setting(JsonValue member, Scenario& scenario) {
  switch (const Key key = key_of(member, scenario_shape())) {
    case Key::Schema:
      static_cast<void>(member.string());
      break;
    case Key::Name:
      scenario.name = member.string();
      break;
    case Key::Description:
      scenario.description = member.string();
      break;
    case Key::Node:
      scenario.node = read_version(member);
      break;
    case Key::Module:
      scenario.is_module = member.boolean();
      break;
    case Key::Threads:
      scenario.pool_size = static_cast<unsigned>(read_number(member, key));
      break;
    case Key::DiskLatency:
      scenario.disk_latency = read_latency(member);
      break;
    case Key::NetLatency:
      scenario.net_latency = read_latency(member);
      break;
    case Key::Expect:
      for (const JsonValue value : member.array()) scenario.expectations.push_back(read_expectation(value));
      break;
    default:
      break;
  }
}

}  // namespace

Scenario parse_scenario(std::string_view text, const std::string& file) {
  const JsonText json(text, file, kLimits);
  const JsonValue root = json.root();
  if (!root.is(JsonType::Object)) root.refuse_type(R"(a scenario, such as { "main": ["hello"] })");
  root.check_format(kScenarioFormat, "scenario");
  check_keys(root, scenario_shape());

  Scenario scenario;
  for (const JsonValue member : root) read_setting(member, scenario);
  auto script = std::make_shared<Script>();
  script->file = file.substr(file.find_last_of('/') + 1);
  script->is_module = scenario.is_module;
  StepReader(*script).read(root);
  scenario.script = std::move(script);
  return scenario;
}

}  // namespace loopsim
