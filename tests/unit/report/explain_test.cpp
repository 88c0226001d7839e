#include "report/explain.hpp"

#include "support.hpp"

using namespace loopsim;
using test::Case;

namespace {

std::string joined(const Explanation& explanation) {
  std::string text = explanation.race;
  for (const std::string& cause : explanation.causes) text += " " + cause;
  return text;
}

std::string why(std::string_view steps, std::string_view output, NodeVersion node = kDefaultNode) {
  Case scenario(steps, node);
  const Findings findings = scenario.explore();
  for (const Outcome& outcome : findings.exploration.outcomes) {
    if (outcome.output == output) return joined(Explainer(findings).explain(outcome));
  }
  return "no such outcome";
}

}  // namespace

TEST_CASE("a timeout that beats an immediate") {
  CHECK(why(R"({"op":"setTimeout","ms":0,"then":["timeout"]}, {"op":"setImmediate","then":["immediate"]})",
            "timeout\nimmediate\n") ==
        "The 1 ms setTimeout at step 1 ran before the setImmediate at step 2. The clock passed a millisecond between "
        "step 1 and the first timers phase, so the timer was already due.");
}

TEST_CASE("a drain that a task of the engine resumes") {
  const std::string text = why(R"({"op":"on","event":"uncaughtException"}, {"op":"stat","then":[
      {"op":"promise","then":["p"]}, {"op":"setImmediate","then":["i"]}, {"op":"throw"}]})",
                               "p\ni\n", 10);
  CHECK_SAYS(text, "they ran early. V8 posted a task of its own");
}

TEST_CASE("a long timer that beats a short one") {
  const std::string text =
      why(R"({"op":"setTimeout","ms":40,"then":["a"]}, {"op":"setTimeout","ms":1,"then":["b"]})", "a\nb\n");
  CHECK_SAYS(text, "The 40 ms setTimeout at step 1 ran before the 1 ms setTimeout at step 2.");
  CHECK_SAYS(text, "ms between step 1 and step 2.");
}

TEST_CASE("a read that is slower than a timer") {
  const std::string text = why(
      R"({"op":"setTimeout","ms":20,"then":["late"]}, {"op":"readFile","latency":5,"then":["read"]})", "late\nread\n");
  CHECK_SAYS(text, "The 20 ms setTimeout at step 1 ran before the readFile at step 2.");
}

TEST_CASE("a print in a microtask is laid to the callback that led to it, and a silent race is not blamed") {
  const std::string text = why(R"({"op":"setTimeout","ms":0,"then":[]}, {"op":"setImmediate","then":[]},
      {"op":"setTimeout","ms":30,"then":[{"op":"stat","latency":1,"then":[{"op":"promise","then":["a"]}]},
                                          {"op":"stat","latency":4,"then":["b"]}]})",
                               "b\na\n");
  CHECK(text.starts_with("The stat at step 3.2 "));
  CHECK_SAYS(text, "before the stat at step 3.1");
}

TEST_CASE("outcomes that begin with the same race are told apart") {
  constexpr std::string_view kSteps = R"({"op":"stat","latency":1,"then":["a"]}, {"op":"stat","latency":3,"then":["b"]},
      {"op":"setTimeout","ms":20,"then":[{"op":"stat","latency":1,"then":["c"]},
                                         {"op":"stat","latency":3,"then":["d"]}]})";
  CHECK_FALSE(test::says(why(kSteps, "b\na\nc\nd\n"), "Also"));
  CHECK_SAYS(why(kSteps, "b\na\nd\nc\n"), "Also, the stat at step 3.2 ran before the stat at step 3.1.");
}

TEST_CASE("a race that prints nothing is followed to the one that does harm") {
  const std::string text = why(R"({"op":"stat","then":[{"op":"writeFile","path":"f","data":"new"}]},
      {"op":"writeFileSync","path":"f","data":"old"},
      {"op":"setTimeout","ms":10,"then":[{"op":"readFile","path":"f","print":"read "}]})",
                               "read old\n");
  CHECK_SAYS(text, "The 10 ms setTimeout at step 3 ran before the ");
  CHECK_SAYS(text, "the readFile at step 3.1");
  CHECK_SAYS(text, "writeFile at step 1.1");
}

TEST_CASE("a callback that usually never runs") {
  const std::string text = why(R"({"op":"setTimeout","ms":9,"as":"t","then":["late"]}, {"op":"unref","handle":"t"},
      {"op":"setImmediate","then":["done"]})",
                               "done\nlate\n");
  CHECK_SAYS(text, "at step 1 ran before the process ended; usually it never runs.");
}

TEST_CASE("a timer that is early by the program's clock") {
  const std::string text = why(R"({"op":"startClock"},
      {"op":"setTimeout","ms":2,"then":[{"op":"ifSooner","ms":2,"steps":["early"]}]}, {"op":"busy","ms":0.5})",
                               "early\n");
  CHECK(text.starts_with("No callbacks changed places."));
  CHECK_SAYS(text, "Node counts whole milliseconds, so the 2 ms setTimeout at step 2 ran");
}

TEST_CASE("on Node 10, timing decides the batch after which a tick runs") {
  const std::string text = why(R"({"op":"setTimeout","ms":3,"then":[{"op":"nextTick","then":["tick"]}]},
      {"op":"setTimeout","ms":3,"then":["second"]})",
                               "tick\nsecond\n", 10);
  CHECK_SAYS(text, "The nextTick at step 1.1 ran before the 3 ms setTimeout at step 2.");
  CHECK_SAYS(text, "only after a batch");
}

TEST_CASE("versions are told apart by the rule that changed") {
  constexpr std::string_view kSteps =
      R"({"op":"setImmediate","then":[{"op":"nextTick","then":["tick"]}]}, {"op":"setImmediate","then":["second"]})";
  Case old(kSteps, 10);
  Case current(kSteps, 24);
  const Findings before = old.explore();
  CHECK(joined(Explainer(before).explain_version(current.explore())) ==
        "On Node 24, the nextTick at step 1.1 ran before the setImmediate at step 2. Node 24 runs ticks and microtasks "
        "after each timer and immediate; Node 10 waits for the end of the batch.");
}

TEST_CASE("in any scenario without shared state, each outcome has a race and a cause") {
  int explained = 0;
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    const std::string steps = test::random_steps(seed);
    CAPTURE(steps);
    Case scenario(steps, seed % 2 == 0 ? 10 : 24);
    const Findings findings = scenario.explore();
    Explainer explainer(findings);
    for (const Outcome& outcome : findings.exploration.outcomes) {
      if (outcome.is_nominal) continue;
      CAPTURE(outcome.output);
      const Explanation explanation = explainer.explain(outcome);
      CHECK_SAYS(explanation.race, " before ");
      CHECK_MESSAGE(!explanation.causes.empty(), explanation.race);
      CHECK(explanation.outcome_parts_at.has_value());
      ++explained;
    }
  }
  CHECK(explained > 40);
}
