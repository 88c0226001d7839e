#include <doctest/doctest.h>

#include <map>
#include <set>

#include "scenario/grammar.hpp"
#include "support.hpp"

using namespace loopsim;
using namespace loopsim::testing;

namespace {

Scenario example(const std::string& name) { return parse(read_text("scenarios/" + name + ".json")); }

/// When, and in which phase, each line is printed.
struct Timeline : Observer {
  void phase_began(std::uint64_t /*iteration*/, Phase phase, Nanos /*at*/) override { current = phase; }
  void polled(PollReason /*reason*/, Nanos from, Nanos until) override { longest = std::max(longest, until - from); }
  void printed(std::string_view text, Nanos at) override {
    const std::string line(text.substr(0, text.size() - 1));
    times[line] = to_ms(at);
    phases[line] = current;
  }

  Phase current = Phase::Main;
  Nanos longest = 0;
  std::map<std::string, double> times;
  std::map<std::string, Phase> phases;
};

Phase phase_of(const std::string& name, const std::string& line, NodeVersion node = kDefaultNode) {
  Timeline timeline;
  run_nominal(example(name), settings_for(node), &timeline);
  return timeline.phases.at(line);
}

}  // namespace

TEST_CASE("what each example expects holds on every profile") {
  ExploreOptions options;
  options.seeds = 100;
  const auto paths = example_paths();
  CHECK(paths.size() >= 25);
  for (const auto& path : paths) {
    CAPTURE(path);
    const Scenario scenario = parse(read_text(path));
    int judged = 0;
    for (const Profile& profile : all_profiles()) {
      CAPTURE(to_string(profile.node));
      const Exploration found = explore(*make_subject(scenario), settings_for(profile.node), options);
      std::vector<Output> outcomes;
      outcomes.reserve(found.outcomes.size());
      for (const Outcome& outcome : found.outcomes) outcomes.push_back({outcome.output, outcome.exit_code});
      for (const Judgement& judgement : judge(scenario.expectations, profile.node, outcomes, found.complete)) {
        CHECK_MESSAGE(judgement.status == Judgement::Status::Holds, judgement.reason);
        ++judged;
      }
    }
    CHECK(judged >= 5);
  }
}

TEST_CASE("from main, the timeout beats the immediate in 10 to 35% of seeds") {
  const Exploration found = explore(*make_subject(example("timeout-vs-immediate")), {}, {});
  REQUIRE(found.outcomes.size() == 2);
  const Outcome& timer_first = found.outcomes[found.outcomes[0].output == "timeout\nimmediate\n" ? 0 : 1];
  CHECK(timer_first.count >= found.seeds * 10 / 100);
  CHECK(timer_first.count <= found.seeds * 35 / 100);
}

TEST_CASE("poll blocks for a 95 ms read, whose callback holds a 100 ms timer until 105 ms") {
  Timeline timeline;
  CHECK(run_nominal(example("busy-read-delays-timer"), {}, &timeline).output == "start\nread\ntimer\n");
  CHECK(std::abs(to_ms(timeline.longest) - 95) < 1);
  CHECK(std::abs(timeline.times.at("timer") - 105) < 1);
}

TEST_CASE("callbacks run in the phases that the manual names") {
  CHECK(phase_of("every-phase", "timers") == Phase::Timers);
  CHECK(phase_of("every-phase", "pending") == Phase::Pending);
  CHECK(phase_of("every-phase", "poll") == Phase::Poll);
  CHECK(phase_of("every-phase", "check") == Phase::Check);
  CHECK(phase_of("every-phase", "close") == Phase::Close);
  CHECK(phase_of("listen-callback-is-a-tick", "listening") == Phase::Main);
  CHECK(phase_of("refusal-arrives-in-poll", "refused") == Phase::Poll);
  CHECK(phase_of("write-and-end-callbacks", "ended") == Phase::Pending);
  CHECK(phase_of("promise-before-tick-in-module", "tick", 20) == Phase::Poll);
  CHECK(phase_of("promise-before-tick-in-module", "tick", 22) == Phase::Main);
}

TEST_CASE("the manual has a row for every op, and its scenarios are valid") {
  const std::string manual = read_text("docs/scenarios.md");
  for (const Shape& shape : op_shapes()) {
    CHECK_MESSAGE(manual.find("| `" + std::string(shape.name) + "` |") != std::string::npos, std::string(shape.name));
  }
  const std::string fence = "```json\n";
  REQUIRE(manual.find(fence) != std::string::npos);
  for (std::size_t at = manual.find(fence); at != std::string::npos; at = manual.find(fence, at)) {
    at += fence.size();
    const Scenario scenario = parse(manual.substr(at, manual.find("```", at) - at));
    const RunResult result = run_nominal(scenario);
    const std::vector<Output> outcomes{{result.output, result.ending.exit_code}};
    CHECK(judge(scenario.expectations, kDefaultNode, outcomes, false).at(0).status == Judgement::Status::Undecided);
  }
}

TEST_CASE("each claim links to an example") {
  const std::string claims = read_text("docs/claims.md");
  std::set<std::string> linked;
  for (std::size_t at = claims.find("(../"); at != std::string::npos; at = claims.find("(../", at)) {
    at += 4;
    linked.insert(claims.substr(at, claims.find(')', at) - at));
  }
  CHECK(linked.size() >= 19);
  for (const std::string& path : linked) CHECK_MESSAGE(std::filesystem::exists(path), path);
}
