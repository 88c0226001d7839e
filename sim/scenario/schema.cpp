// The JSON Schema, written from the grammar's tables.

#include <nlohmann/json.hpp>

#include "io/profile.hpp"
#include "scenario/grammar.hpp"
#include "scenario/scenario.hpp"

namespace loopsim {
namespace {

using Json = nlohmann::ordered_json;

Json typed(const char* type) { return {{"type", type}}; }
Json reference(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }
Json either(const Json& first, const Json& second) { return {{"anyOf", Json::array({first, second})}}; }

Json ranged(const char* type, double low, double high) {
  return {{"type", type}, {"minimum", static_cast<std::int64_t>(low)}, {"maximum", static_cast<std::int64_t>(high)}};
}

Json list_of(const Json& item, int fewest = 0) {
  Json list{{"type", "array"}, {"items", item}};
  if (fewest > 0) list["minItems"] = fewest;
  return list;
}

Json pair_of(const Json& item) {
  Json pair = list_of(item, 2);
  pair["maxItems"] = 2;
  return pair;
}

Json map_of(const Json& name, const Json& value) {
  return {{"type", "object"}, {"propertyNames", name}, {"additionalProperties", value}};
}

Json name_schema() { return {{"type", "string"}, {"minLength", 1}, {"maxLength", kLongestName}}; }

Json path_schema() {
  Json path = name_schema();
  path["pattern"] = R"(^(?!\.\.?$)[^/\\\u0000]*$)";
  return path;
}

Json make_version_string_schema(const std::string& major_pattern) {
  return {{"type", "string"}, {"pattern", "^(" + major_pattern + R"()(\.[0-9]{1,3})?$)"}};
}

Json profiles_schema() {
  const std::vector<int> majors = list_simulated_majors();
  std::string pattern;
  for (const int major : majors) pattern += (pattern.empty() ? "" : "|") + std::to_string(major);
  const Json one = either({{"enum", majors}}, make_version_string_schema(pattern));
  return either(one, list_of(one, 1));
}

/// An awaited step has no callback of its own, and `await` takes one operand.
Json awaited_schema() {
  Json choices = Json::array();
  for (std::size_t index = 0; index < op_shapes().size(); ++index) {
    const auto op = static_cast<Op>(index);
    if (!is_awaitable(op)) continue;
    Json choice{{"properties", {{"op", {{"const", shape_of(op).name}}}}}};
    if (!gives_promise(op)) choice["properties"]["then"] = false;
    choices.push_back(choice);
  }
  return {{"allOf", Json::array({reference("operation"), {{"anyOf", choices}}})}};
}

Json value_schema(const Field& field) {
  switch (field.form) {
    case Form::Text:
      return typed("string");
    case Form::Boolean:
      return typed("boolean");
    case Form::Number:
      return ranged("number", field.low, field.high);
    case Form::Integer:
      return ranged("integer", field.low, field.high);
    case Form::Latency:
      return either(ranged("number", 0, kMaxDurationMs), pair_of(ranged("number", 0, kMaxDurationMs)));
    case Form::Name:
      return name_schema();
    case Form::Path:
      return path_schema();
    case Form::Event:
      return {{"enum", std::vector(event_names().begin(), event_names().end())}};
    case Form::Steps:
      return list_of(reference("step"));
    case Form::Callback:
      return either(list_of(reference("step")), name_schema());
    case Form::Awaited:
      return awaited_schema();
    case Form::Chain:
      return list_of(reference("link"));
    case Form::Files:
      return map_of(path_schema(),
                    {{"anyOf", {typed("string"), ranged("integer", 0, kLargestFileBytes), typed("null")}}});
    case Form::Callbacks:
      return map_of(name_schema(), list_of(reference("step")));
    case Form::Expectations:
      return list_of(either(reference("outputs"), reference("precedes")));
    case Form::Outputs:
      return list_of(either(list_of(typed("string")), reference("outcome")), 1);
    case Form::Lines:
      return list_of(typed("string"));
    case Form::LinePair:
      return pair_of(typed("string"));
    case Form::Version:
      return either(ranged("integer", field.low, field.high), make_version_string_schema("[1-9][0-9]{0,2}"));
    case Form::Profiles:
      break;
  }
  return profiles_schema();
}

Json object_schema(const Shape& shape) {
  Json object{{"description", shape.description}, {"type", "object"}, {"additionalProperties", false}};
  for (const Key key : shape.required) object["required"].push_back(field_of(key).name);
  for (const std::vector<Key>* keys : {&shape.required, &shape.optional}) {
    for (const Key key : *keys) {
      const Field& field = field_of(key);
      Json& member = object["properties"][std::string(field.name)] = {{"description", field.description}};
      member.update(value_schema(field));
    }
  }
  return object;
}

/// With one condition for each op, an editor reports what is wrong with the op that was meant.
Json operation_schema() {
  Json operation{{"type", "object"}, {"required", {"op"}}};
  for (std::size_t index = 0; index < op_shapes().size(); ++index) {
    const Shape& shape = op_shapes()[index];
    operation["properties"]["op"]["enum"].push_back(shape.name);
    Json object = object_schema(shape);
    if (static_cast<Op>(index) == Op::Await) object["maxProperties"] = 2;
    const Json condition{{"required", {"op"}}, {"properties", {{"op", {{"const", shape.name}}}}}};
    operation["allOf"].push_back({{"if", condition}, {"then", object}});
  }
  return operation;
}

}  // namespace

std::string json_schema() {
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "loopsim scenario"}};
  schema.update(object_schema(scenario_shape()));
  schema["definitions"] = {
      {"step", {{"if", typed("string")}, {"else", reference("operation")}}},
      {"operation", operation_schema()},
      {"link", object_schema(link_shape())},
      {"outputs", object_schema(outputs_shape())},
      {"precedes", object_schema(precedes_shape())},
      {"outcome", object_schema(outcome_shape())},
  };
  return schema.dump(2) + '\n';
}

}  // namespace loopsim
