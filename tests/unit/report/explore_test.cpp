#include <nlohmann/json.hpp>
#include <sstream>

#include "report/explore_report.hpp"
#include "report/text.hpp"
#include "support.hpp"

using namespace loopsim;
using nlohmann::json;
using test::Case;

namespace {

constexpr std::string_view kRace =
    R"({"op":"setTimeout","ms":0,"then":["timeout"]}, {"op":"setImmediate","then":["immediate"]})";

json json_of(std::span<const Findings> versions, const ReportContext& context, const JsonDetail& detail = {}) {
  std::ostringstream out;
  write_exploration_json(versions, context, out, detail);
  return json::parse(out.str());
}

}  // namespace

TEST_CASE("the verdict comes first, and each printed schedule replays its outcome") {
  Case race(kRace);
  const std::string text = race.explore_text();
  CHECK(text.starts_with("2 orders under every timing with delays of up to 50 ms."));
  CHECK(test::widest_line(text) <= kPageWidth);
  std::vector<std::string> outputs;
  for (const std::string_view line : lines_of(text)) {
    if (!test::says(line, "Replay: loopsim run case.json --schedule ")) continue;
    outputs.push_back(run(*race.subject, race.settings, decode_schedule(line.substr(line.rfind(' ') + 1))).output);
  }
  CHECK(outputs == std::vector<std::string>{"immediate\ntimeout\n", "timeout\nimmediate\n"});
}

TEST_CASE("JSON explains all but the nominal outcome, and its traces share their keys") {
  Case race(kRace);
  const Findings findings = race.explore();
  const json report = json_of({&findings, 1}, race.context, {20, 2});
  const json& outcomes = report["outcomes"];
  REQUIRE(outcomes.size() == 2);
  CHECK(report["verdict"] == "several_outcomes");
  CHECK(outcomes[0]["count"].get<int>() + outcomes[1]["count"].get<int>() == 200);
  CHECK_FALSE(outcomes[0].contains("explanation"));
  CHECK(outcomes[1]["explanation"]["parts_at"] == json{{"nominal", 2}, {"outcome", 1}});
  const auto keys_of = [](const json& outcome) {
    std::map<std::string, std::string> keys;
    for (const json& phase : outcome["trace"]["phases"]) {
      for (const json& callback : phase["callbacks"]) keys[callback["key"]] = callback["kind"];
    }
    return keys;
  };
  CHECK(keys_of(outcomes[0]).size() >= 3);
  CHECK(keys_of(outcomes[0]) == keys_of(outcomes[1]));
}

TEST_CASE("among many outcomes a failure is shown, with each of its errors") {
  Case reads(R"({"op":"stat","then":["a"]}, {"op":"stat","then":["b"]}, {"op":"stat","then":["c"]},
      {"op":"stat","then":["d"]})");
  Findings findings = reads.explore();
  REQUIRE(findings.exploration.outcomes.size() == 24);
  Outcome& last = findings.exploration.outcomes.back();
  last.exit_code = 1;
  last.failures = {{{"Error: one\x1b", "    at save (app.js:3:1)"}, last.schedule},
                   {{"Error: two", ""}, last.schedule}};
  std::ostringstream out;
  write_exploration_text({&findings, 1}, reads.context, out);
  CHECK_SAYS(out.str(), "Outcome 24 FAILS with exit code 1");
  CHECK_SAYS(out.str(), "Error: one\\x1b at save (app.js:3:1)");
  CHECK_SAYS(out.str(), "Error: two");
  CHECK_SAYS(out.str(), "16 more outcomes");
}

TEST_CASE("an exploration that a limit stopped names what repeats") {
  Case endless(R"({"op":"setInterval","ms":5,"then":[]})");
  endless.settings.limits.callbacks = 100;
  const std::string text = endless.explore_text();
  CHECK(text.starts_with("Inconclusive"));
  CHECK_SAYS(text, "kept alive by the 5 ms setInterval at step 1");
}

TEST_CASE("versions are compared in a table") {
  constexpr std::string_view kSteps =
      R"({"op":"setImmediate","then":[{"op":"nextTick","then":["tick"]}]}, {"op":"setImmediate","then":["second"]})";
  Case ten(kSteps, 10);
  Case eighteen(kSteps, 18);
  Case current(kSteps, 24);
  const std::vector<Findings> versions{ten.explore(), eighteen.explore(), current.explore()};
  std::ostringstream out;
  write_exploration_text(versions, ten.context, out);
  CHECK_SAYS(out.str(), "The version changes the outcomes: Node 10 against Node 18 and 24.");
  CHECK_SAYS(out.str(), "Node 10 Node 18 Node 24 Outcome 1 100% never never Outcome 2 never 100% 100%");
  CHECK_SAYS(out.str(), "case.json --node 18 --schedule");

  const json report = json_of(versions, ten.context);
  CHECK(report["same"] == false);
  CHECK(report["outcomes"][1]["versions"] == json{{"10", nullptr}, {"18", 0}, {"24", 0}});
}
