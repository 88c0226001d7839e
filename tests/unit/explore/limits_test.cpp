// Work that was cut short never reads as complete.

#include <doctest/doctest.h>

#include "base/error.hpp"
#include "example.hpp"

namespace loopsim {
namespace {

using Limits = std::vector<std::string>;

const std::string kFourStats = R"({"op": "stat", "then": ["a"]}, {"op": "stat", "then": ["b"]},
                                  {"op": "stat", "then": ["c"]}, {"op": "stat", "then": ["d"]})";

TEST_CASE("a search stops at its limit of states, with what it has found") {
  Example example = Example::of_steps(kFourStats);
  example.options.max_states = 20;
  const Exploration exploration = example.explored();
  CHECK_FALSE(exploration.complete);
  CHECK(exploration.limits == Limits{"the limit of 20 search states"});
  CHECK(orders_of(exploration).contains("a b c d"));
  CHECK(exploration.outcomes.size() < 24);
}

TEST_CASE("an interrupt keeps what was found") {
  Example example = Example::of_steps(kFourStats);
  std::atomic<bool> interrupted = false;
  example.options.interrupted = &interrupted;
  example.options.on_progress = [&interrupted](const Progress& progress) { interrupted = progress.outcomes >= 3; };
  const Exploration exploration = example.explored();
  CHECK(exploration.limits == Limits{"an interrupt"});
  CHECK(exploration.outcomes.size() == 3);
}

TEST_CASE("seeds stop at the first run that does not end") {
  Example example = Example::of_steps(R"({"op": "setInterval", "ms": 5})");
  example.settings.limits.callbacks = 100;
  example.options.seeds = 1000;
  const Exploration exploration = example.explored();
  CHECK(exploration.outcomes.empty());
  CHECK(exploration.cut_run.value().seed == 1);
  CHECK(exploration.limits == Limits{"the limit of 100 callbacks"});
}

TEST_CASE("a run that is endless only after a rare delay is found, not merged away") {
  Example example = Example::of_steps(R"(
    {"op": "setTimeout", "ms": 40, "as": "a", "then": [{"op": "setInterval", "ms": 5}, {"op": "setInterval", "ms": 7}]},
    {"op": "setTimeout", "ms": 1, "then": [{"op": "clear", "handle": "a"}, "fine"]})");
  example.settings.limits.callbacks = 5000;
  const Exploration exploration = example.explored();
  CHECK(orders_of(exploration) == Orders{"fine"});
  CHECK_FALSE(exploration.complete);
  CHECK(run(*example.subject, example.settings, exploration.cut_run.value().schedule).ending.cut);
}

TEST_CASE("too many timers at once is a stated limit of the search") {
  const Exploration exploration =
      Example::of_steps(R"({"op": "repeat", "times": 5000, "steps": [{"op": "setTimeout"}]})").explored();
  CHECK(exploration.limits == Limits{"the search's limit of 1200 timers and jobs at once"});
  CHECK(exploration.outcomes.size() == 1);
}

TEST_CASE("a schedule is refused where a changed input parts from it") {
  const Example before = Example::of_steps(R"({"op": "setImmediate"}, {"op": "setTimeout", "ms": 5})");
  const Example after = Example::of_steps(R"({"op": "setImmediate"}, {"op": "stat"})");
  const Schedule schedule = run(*before.subject, before.settings, Schedule::nominal()).schedule;
  CHECK_THROWS_WITH_AS(run(*after.subject, after.settings, schedule), doctest::Contains("diverges at callback 3"),
                       InputError);
}

}  // namespace
}  // namespace loopsim
