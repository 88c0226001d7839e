#include <doctest/doctest.h>

#include <regex>

#include "base/random.hpp"
#include "support.hpp"

using namespace loopsim;
using namespace loopsim::testing;

namespace {

void check_refusals(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [text, cause] : cases) {
    const std::string message = refusal(text);
    CAPTURE(message);
    CHECK(message.find(cause) != std::string::npos);
  }
}

}  // namespace

TEST_CASE("a bad step is refused with its place, its cause and a suggestion") {
  check_refusals({
      {with_main(R"({"op":"setTimout"})"), R"(s.json:1:16: unknown op "setTimout"; did you mean "setTimeout"?)"},
      {with_main(R"({"op":"fetchEverything"})"), "the choices are print, busy, "},
      {with_main(R"({"op":"busy","mss":1})"), R"(1:23: unknown key "mss" in busy; did you mean "ms"?)"},
      {with_main(R"({"Op":"busy"})"), R"(1:11: unknown key "Op"; did you mean "op"?)"},
      {with_main(R"({"ms":1})"), R"(1:10: this step has no "op")"},
      {with_main(R"({"op":"busy"})"), R"(1:10: busy needs "ms")"},
      {with_main(R"({"op":"busy","ms":"100ms"})"), R"(1:28: "ms" must be a number, with no quotes or unit)"},
      {with_main(R"({"op":"busy","ms":-1})"), "from 0 to 2147483647, not -1"},
      {with_main(R"({"op":"setTimeout","ms":1e308})"), "not 1e+308"},
      {with_main(R"({"op":"setInterval","times":1e308})"), "a whole number from 1 to 1000000000"},
      {with_main(R"({"op":"setInterval","times":1.5})"), "a whole number"},
      {with_main(R"({"op":"stat","latency":[5,1]})"), "runs backwards"},
      {with_main(R"({"op":"stat","latency":[1]})"), "[low, high], not a list of 1"},
      {with_main(R"({"op":"on","event":"exti"})"), R"(did you mean "exit"?)"},
      {with_main("7"), "1:10: expected a step"},
      {with_main(R"({"op":"nextTick","then":{"op":"throw"}})"), "must be a list of steps, not an object"},
      {with_main(R"({"op":"await","for":{"op":"setInterval"}})"), "cannot wait for setInterval"},
      {with_main(R"({"op":"await","for":{"op":"stat","then":[]}})"), "put those steps after the await"},
  });
}

TEST_CASE("names and files are checked") {
  check_refusals({
      {with_main(R"({"op":"nextTick","then":"hello"})"), "to print it, put it in a list"},
      {R"({"callbacks":{"again":[]},"main":[{"op":"call","callback":"agian"}]})", R"(did you mean "again"?)"},
      {with_main(R"({"op":"setTimeout","as":"timer"},{"op":"clear","handle":"timr"})"), R"(did you mean "timer"?)"},
      {with_main(R"({"op":"setImmediate","as":"a"},{"op":"refresh","handle":"a"})"), "which is an immediate"},
      {with_main(R"({"op":"setImmediate","as":"a"},{"op":"promise","as":"a"})"), "already names an immediate"},
      {with_main(R"({"op":"readFile","path":"a.txt"})"), R"(no step writes "a.txt")"},
      {with_main(R"({"op":"writeFile","path":"../a"})"), "with no folder"},
      {R"({"files":{"/a":""},"main":[]})", "with no folder"},
  });
}

TEST_CASE("the scenario's own members are checked") {
  check_refusals({
      {"[]", "1:1: expected a scenario"},
      {"{}", R"(a scenario needs "main")"},
      {R"({"mian":[]})", R"(did you mean "main"?)"},
      {R"({"future":1,"format":2})", "format 2, which is newer than format 1"},
      {R"({"main":[],"threads":0})", "from 1 to 1024"},
      {R"({"main":[],"expect":[{"preceeds":["a","b"]}]})", R"(did you mean "precedes"?)"},
      {R"({"main":[],"expect":[{"outputs":[]}]})", "at least one"},
      {R"({"main":[],"expect":[{"outputs":["a"]}]})", "a list of lines"},
      {R"({"main":[],"expect":[{"outputs":[[]],"node":19}]})", "one of the simulated versions"},
  });
}

TEST_CASE("a scenario's settings are read") {
  const Scenario scenario = parse(R"({"format":1,"name":"n","node":20,"threads":2,"module":true,"main":[],
    "disk_latency":[0.5,2],"expect":[{"node":[10,18],"outputs":[["a"],{"lines":[],"exit_code":3}]}]})");
  CHECK(scenario.name == "n");
  CHECK(scenario.node == NodeVersion(20));
  CHECK(scenario.pool_size == 2U);
  CHECK(scenario.is_module);
  CHECK(scenario.disk_latency == Latency{500 * kMicrosecond, 2 * kMillisecond});
  REQUIRE(scenario.expectations.size() == 1);
  CHECK(scenario.expectations[0].line == 2);
  CHECK(scenario.expectations[0].nodes == std::vector<NodeVersion>{10, 18});
  CHECK(scenario.expectations[0].outputs == std::vector<Output>{{"a\n", 0}, {"", 3}});
}

TEST_CASE("a file as people save it gives the same scenario and the same places") {
  const std::string clean = read_text("scenarios/promise-chain.json");
  const std::string windows = std::regex_replace(clean, std::regex("\n"), "\r\n");
  const std::string commented = std::regex_replace(clean, std::regex("\n"), " // a comment\n");
  for (const std::string& text : {"\xEF\xBB\xBF" + clean, windows, commented, "#!/usr/bin/env loopsim\r\n" + windows}) {
    CHECK(to_javascript(parse(text)) == to_javascript(parse(clean)));
  }
  CHECK(parse(windows).expectations[0].line == parse(clean).expectations[0].line);
}

TEST_CASE("the deepest nesting that is allowed can be run and translated") {
  std::string steps = R"("deep")";
  for (int depth = 0; depth < 499; ++depth) steps = R"({"op":"async","steps":[)" + steps.append("]}");
  const Scenario scenario = parse(with_main(steps));
  CHECK(run_nominal(scenario).output == "deep\n");
  CHECK(to_javascript(scenario).find("deep") != std::string::npos);
  CHECK(refusal(with_main(R"({"op":"async","steps":[)" + steps + "]}")).find("nesting") != std::string::npos);
}

TEST_CASE("a damaged example is refused with a place, or else runs") {
  const std::regex placed("^s\\.json:[0-9]+:[0-9]+: [^\\x00-\\x1f]+$");
  Settings settings;
  settings.limits.callbacks = 5000;
  int accepted = 0;
  Random random(1);
  for (const auto& path : example_paths()) {
    const std::string clean = read_text(path);
    for (int round = 0; round < 60; ++round) {
      std::string text = clean;
      const std::string graft = random.one_in(3) ? std::string(1, static_cast<char>(random.next()))
                                                 : clean.substr(random.below(clean.size()), random.below(12));
      text.replace(random.below(text.size()), random.below(6), graft);
      CAPTURE(text);
      const std::string message = refusal(text);
      if (message == "accepted") {
        ++accepted;
        REQUIRE(run_nominal(parse(text), settings).output == run_nominal(parse(text), settings).output);
      } else {
        REQUIRE(std::regex_match(message, placed));
      }
    }
  }
  CHECK(accepted > 100);
}
