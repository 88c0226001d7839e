// Reads a schedule, and runs a scenario on what it accepts.

#include "base/error.hpp"
#include "base/hash.hpp"
#include "scenario/scenario.hpp"
#include "target.hpp"

namespace loopsim::fuzz {
namespace {

/// Asks each kind of question that a schedule answers.
constexpr std::string_view kScenario = R"({"files": {"a": "text"}, "main": [
  {"op": "startClock"},
  {"op": "setInterval", "ms": 2, "times": 2, "then": [{"op": "ifSooner", "ms": 3, "steps": ["soon"]}]},
  {"op": "setImmediate", "then": [{"op": "busy", "ms": 1}, {"op": "readFileSync", "path": "a"}]},
  {"op": "readFile", "path": "a", "latency": [1, 3], "print": "read "},
  {"op": "writeFile", "path": "a", "data": "other"},
  {"op": "incoming", "latency": [0, 2], "then": ["client"]}]})";

/// Only one mutation in 4,096 would get past the checksum by itself.
std::string with_checksum(std::string_view text) {
  constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  const std::uint64_t hash = hash_of(text.substr(text.find('.') + 1));
  return std::string(text) + kAlphabet[hash % kAlphabet.size()] + kAlphabet[hash / kAlphabet.size() % kAlphabet.size()];
}

Schedule decode_with_or_without_checksum(std::string_view text) {
  try {
    return decode_schedule(text);
  } catch (const InputError&) {
    return decode_schedule(with_checksum(text));
  }
}

}  // namespace

void try_input(std::string_view input) {
  static const std::unique_ptr<Subject> subject = make_subject(parse_scenario(kScenario, "fuzz.json"));
  const Schedule schedule = decode_with_or_without_checksum(input);
  require(decode_schedule(encode(schedule)) == schedule, "a schedule is read as it was written");
  run_and_replay(*subject, cramped(schedule.node), schedule, input.size());
}

}  // namespace loopsim::fuzz
