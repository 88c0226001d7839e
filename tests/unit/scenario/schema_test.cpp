#include <doctest/doctest.h>

#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <regex>

#include "scenario/grammar.hpp"
#include "support.hpp"

using namespace loopsim;
using namespace loopsim::testing;
using nlohmann::json;

namespace {

const json& schema() {
  static const json parsed = json::parse(json_schema());
  return parsed;
}

bool fits(const json& value, const json& rules);

bool fits_object(const json& value, const json& rules, const std::string& word, const json& rule) {
  if (word == "maxProperties") return value.size() <= rule;
  if (word == "required") {
    return std::all_of(rule.begin(), rule.end(), [&](const json& key) { return value.contains(key); });
  }
  for (const auto& [key, member] : value.items()) {
    const bool is_known = rules.contains("properties") && rules["properties"].contains(key);
    if (word == "properties" && is_known && !fits(member, rule[key])) return false;
    if (word == "additionalProperties" && !is_known && !fits(member, rule)) return false;
    if (word == "propertyNames" && !fits(key, rule)) return false;
  }
  return true;
}

/// As much of JSON Schema as ours uses. Any other keyword fails the test.
bool fits_keyword(const json& value, const json& rules, const std::string& word, const json& rule) {
  const auto fits_value = [&](const json& one) { return fits(value, one); };
  if (word == "$ref") return fits(value, schema().at(json::json_pointer(rule.get<std::string>().substr(1))));
  if (word == "type" && rule == "integer") return value.is_number() && value == std::floor(value.get<double>());
  if (word == "type") return rule == value.type_name();
  if (word == "const") return value == rule;
  if (word == "enum") return std::find(rule.begin(), rule.end(), value) != rule.end();
  if (word == "anyOf") return std::any_of(rule.begin(), rule.end(), fits_value);
  if (word == "allOf") return std::all_of(rule.begin(), rule.end(), fits_value);
  if (word == "then" || word == "else") return fits(value, rules["if"]) != (word == "then") || fits(value, rule);
  if (word == "minimum") return !value.is_number() || value.get<double>() >= rule.get<double>();
  if (word == "maximum") return !value.is_number() || value.get<double>() <= rule.get<double>();
  if (word == "minItems") return !value.is_array() || value.size() >= rule;
  if (word == "maxItems") return !value.is_array() || value.size() <= rule;
  if (word == "minLength") return !value.is_string() || value.get<std::string>().size() >= rule;
  if (word == "maxLength") return !value.is_string() || value.get<std::string>().size() <= rule;
  if (word == "pattern") {
    return !value.is_string() || std::regex_search(value.get<std::string>(), std::regex(rule.get<std::string>()));
  }
  if (word == "items") {
    return !value.is_array() || std::all_of(value.begin(), value.end(), [&](auto& item) { return fits(item, rule); });
  }
  if (word == "required" || word.find("ropert") != std::string::npos) {
    return !value.is_object() || fits_object(value, rules, word, rule);
  }
  if (word != "description" && word != "if" && word != "title" && word != "definitions" && word != "$schema")
    FAIL(word);
  return true;
}

bool fits(const json& value, const json& rules) {
  if (rules.is_boolean()) return rules;
  for (auto rule = rules.begin(); rule != rules.end(); ++rule) {
    if (!fits_keyword(value, rules, rule.key(), *rule)) return false;
  }
  return true;
}

/// Something of every form, and near misses.
const json& samples() {
  static const json values = json::parse(R"([null, true, 0, 1, 24, -1, 1.5, 256, 1e10, 1e308, "", "a", "exit", "..",
    "a/b", [], ["a"], ["a", "b"], [1], [1, 2], [10, 24], [["a"]], [{"lines": [], "exit_code": 1}], [{"then": []}],
    [{"op": "throw"}], [{"outputs": [[]]}], [{"precedes": ["a", "b"]}], {}, {"a": []}, {"a": null}, {"a/b": 1},
    {"op": "stat"}, {"op": "stat", "then": []}, {"op": "promise", "then": []}, {"op": "busy", "ms": 1}])");
  return values;
}

/// A schema cannot say that a name must be defined, or what it must name.
bool is_about_references(const std::string& message) {
  for (const char* const cause : {"no step ", "has none named", "already names", "does not work on"}) {
    if (message.find(cause) != std::string::npos) return true;
  }
  return false;
}

bool check_agreement(const json& document) {
  const std::string text = document.dump();
  const std::string message = refusal(text);
  const bool is_valid = fits(document, schema());
  CAPTURE(text);
  CAPTURE(message);
  if (!is_about_references(message)) REQUIRE(is_valid == (message == "accepted"));
  return is_valid;
}

/// Tries every sample under each of the shape's keys, and some that are not its own.
void check_shape(const Shape& shape, json base, const std::function<json(const json&)>& in_scenario) {
  for (const Key key : shape.required) {
    const Field& field = field_of(key);
    for (const json& sample : samples()) {
      const bool suits = field.form == Form::Number || field.form == Form::Integer   ? sample == 1
                         : field.form == Form::Steps || field.form == Form::Callback ? sample.is_array()
                                                                                     : sample == "exit";
      if (suits) base.emplace(field.name, sample);
    }
  }
  REQUIRE(check_agreement(in_scenario(base)));
  std::vector<Key> keys = shape.required;
  keys.insert(keys.end(), shape.optional.begin(), shape.optional.end());
  for (const Key key : keys) {
    if (key == Key::Op) continue;
    const std::string name(field_of(key).name);
    json object = base;
    object.erase(name);
    check_agreement(in_scenario(object));
    int valid = 0;
    for (const json& sample : samples()) {
      object[name] = sample;
      valid += check_agreement(in_scenario(object)) ? 1 : 0;
    }
    CAPTURE(name);
    CHECK(valid > 0);
  }
  base["unheard-of"] = 1;
  CHECK_FALSE(check_agreement(in_scenario(base)));
}

json under(const char* key, const json& item) {
  json document{{"main", json::array()}};
  document[key] = json::array({item});
  return document;
}

}  // namespace

TEST_CASE("the schema and the parser agree on every key of every op") {
  for (const Shape& shape : op_shapes()) {
    check_shape(shape, {{"op", shape.name}}, [](const json& step) { return under("main", step); });
  }
  CHECK_FALSE(check_agreement(under("main", {{"op", "await"}, {"of", "a"}, {"for", {{"op", "stat"}}}})));
}

TEST_CASE("the schema and the parser agree on the other objects") {
  const auto expectation = [](const json& value) { return under("expect", value); };
  check_shape(scenario_shape(), json::object(), [](const json& scenario) { return scenario; });
  check_shape(outputs_shape(), json::parse(R"({"outputs": [[]]})"), expectation);
  check_shape(precedes_shape(), json::parse(R"({"precedes": ["a", "b"]})"), expectation);
  check_shape(outcome_shape(), json::parse(R"({"lines": []})"),
              [&](const json& outcome) { return expectation({{"outputs", json::array({outcome})}}); });
  check_shape(link_shape(), json::object(),
              [](const json& link) { return under("main", {{"op", "promise"}, {"chain", json::array({link})}}); });
}

TEST_CASE("every example fits the schema") {
  for (const auto& path : example_paths()) CHECK(check_agreement(json::parse(read_text(path))));
}
