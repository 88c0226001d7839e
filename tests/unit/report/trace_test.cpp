#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "support.hpp"

using namespace loopsim;
using nlohmann::json;
using test::Case;

namespace {

std::vector<json> callbacks_of(const json& trace) {
  std::vector<json> callbacks;
  for (const json& phase : trace["phases"]) {
    callbacks.insert(callbacks.end(), phase["callbacks"].begin(), phase["callbacks"].end());
  }
  return callbacks;
}

}  // namespace

TEST_CASE("a trace gives each callback its cause, and poll its wait") {
  const json trace = json::parse(
      Case(R"({"op":"setTimeout","ms":100,"then":[{"op":"nextTick","then":["hi"]}]})").trace(TraceFormat::Json));
  CHECK(trace["format"] == 1);
  CHECK(trace["stdout"] == "hi\n");
  const std::vector<json> callbacks = callbacks_of(trace);
  REQUIRE(callbacks.size() >= 3);
  CHECK(callbacks[1]["kind"] == "timer");
  CHECK(callbacks[1]["due_ms"] == 100);
  CHECK(callbacks[1]["cause"]["where"] == "step 1");
  CHECK(callbacks[2]["cause"]["by"] == callbacks[1]["id"]);
  CHECK(callbacks[2]["stdout"] == "hi\n");
  double blocked = 0;
  for (const json& phase : trace["phases"]) blocked += phase.value("blocked_ms", 0.0);
  CHECK(blocked == doctest::Approx(100).epsilon(0.01));
}

TEST_CASE("a cut run has no exit code, and says what kept it alive") {
  Case endless(R"({"op":"setInterval","ms":5,"then":[]})");
  endless.settings.limits.callbacks = 50;
  const json trace = json::parse(endless.trace(TraceFormat::Json));
  CHECK(trace["exit_code"].is_null());
  CHECK(trace["cut"]["keep_alive"] == json{"the 5 ms setInterval at step 1"});
  CHECK(trace["cut"]["repeats"]["count"] == 49);
}

TEST_CASE("in any trace, each task is queued once, runs once after that, and the prints add up") {
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    CAPTURE(seed);
    Case generated(test::random_steps(seed), seed % 2 == 0 ? 10 : 24);
    const json trace = json::parse(generated.trace(TraceFormat::Json, Schedule::seeded(seed, kDefaultStall)));
    std::map<int, int> queued_by;
    std::string printed;
    double now = 0;
    for (const json& callback : callbacks_of(trace)) {
      CHECK(callback["at_ms"] >= now);
      now = callback["end_ms"];
      printed += callback["stdout"].get<std::string>();
      if (callback.contains("cause")) {
        CHECK(queued_by.at(callback["id"]) == callback["cause"]["by"]);
        queued_by.erase(callback["id"].get<int>());
      }
      for (const json& action : callback["actions"]) {
        if (action["do"] == "queue") CHECK(queued_by.emplace(action["id"], callback["id"]).second);
        if (action["do"] == "cancel") CHECK(queued_by.erase(action["id"].get<int>()) == 1);
      }
    }
    CHECK(queued_by.empty());
    CHECK(trace["stdout"] == printed);
    CHECK(json::parse(generated.trace(TraceFormat::Json, decode_schedule(trace["schedule"].get<std::string>()))) ==
          trace);
  }
}

TEST_CASE("Perfetto's slices nest on named tracks, and each flow has a start") {
  int flows_ended = 0;
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    CAPTURE(seed);
    const json trace =
        json::parse(Case(test::random_steps(seed)).trace(TraceFormat::Perfetto, Schedule::seeded(seed, kDefaultStall)));
    std::map<int, double> track_time;
    std::set<int> flows;
    int depth = 0;
    for (const json& event : trace["traceEvents"]) {
      const std::string type = event["ph"];
      if (type == "M") track_time[event["tid"]] = 0;
      if (type == "B" || type == "E" || type == "X") {
        CHECK(event["ts"] >= track_time.at(event["tid"]) - 1e-6);
        track_time[event["tid"]] = event["ts"].get<double>() + event.value("dur", 0.0);
      }
      depth += (type == "B" ? 1 : 0) - (type == "E" ? 1 : 0);
      if (type == "s" || type == "f") CHECK(depth == 2);
      if (type == "s") flows.insert(event["id"].get<int>());
      if (type == "f") CHECK(flows.erase(event["id"].get<int>()) == 1);
      flows_ended += type == "f" ? 1 : 0;
    }
    CHECK(depth == 0);
  }
  CHECK(flows_ended >= 80);
}
