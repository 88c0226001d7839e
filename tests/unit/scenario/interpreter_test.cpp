// The orders themselves are held against real Node in tests/e2e/scenarios.test.js.

#include <doctest/doctest.h>

#include "loop/loop.hpp"
#include "support.hpp"
#include "timing/concrete.hpp"

using namespace loopsim;
using namespace loopsim::testing;

namespace {

std::string limit_hit(const std::string& text, std::uint64_t callbacks = 10'000) {
  Settings settings;
  settings.limits.callbacks = callbacks;
  const Ending ending = run_nominal(parse(text), settings).ending;
  return ending.cut ? ending.cut->limit + (ending.cut->starved ? ", starved" : "") : "none";
}

/// The hash of a program's state after its main script.
std::uint64_t print_after_main(const Scenario& scenario) {
  const Settings settings;
  const Schedule schedule = Schedule::nominal();
  ConcreteTiming timing(schedule);
  const auto subject = make_subject(scenario);
  System system(settings, subject->disk(), timing, nullptr);
  const auto program = subject->start(Subject::Purpose::Explore);
  program->run_main(system);
  program->drain(system);
  Fingerprint print;
  program->clone()->fingerprint(print);
  return print.value();
}

struct Places : Observer {
  void located(const Origin& origin) override { last = origin; }
  void queued(Task task, Nanos /*at*/, std::optional<Nanos> /*due*/) override {
    seen.push_back(last.api + " " + last.step + " " + last.label);
    highest_id = std::max(highest_id, task.kind == TaskKind::Immediate ? task.id : 0);
  }

  Origin last;
  std::vector<std::string> seen;
  std::uint32_t highest_id = 0;
};

}  // namespace

TEST_CASE("every way of never ending meets a limit") {
  CHECK(limit_hit(read_text("scenarios/endless/interval-never-cleared.json")) == "the limit of 10000 callbacks");
  CHECK(limit_hit(read_text("scenarios/endless/tick-starves-loop.json")) == "the limit of 10000 callbacks, starved");
  CHECK(limit_hit(with_main(R"({"op":"repeat","times":1e9,"steps":[{"op":"repeat","times":1e9,"steps":[]}]})")) ==
        "the limit of 10000 callbacks");
  CHECK(limit_hit(R"({"callbacks":{"f":[{"op":"call","callback":"f"}]},"main":[{"op":"call","callback":"f"}]})") ==
        "the limit of 1000 nested calls");
  CHECK(limit_hit(with_main(R"({"op":"on","event":"unhandledRejection","then":[{"op":"reject"}]},{"op":"reject"})")) ==
        "the limit of 10000 callbacks, starved");
  CHECK(limit_hit(with_main(R"({"op":"repeat","times":1e9,"steps":[{"op":"nextTick"}]})"), 1'000'000) ==
        "the limit of 1000000 waiting ticks, microtasks, promises, listeners or sockets");
}

TEST_CASE("promises and handles that are done with are reused") {
  CHECK(limit_hit(with_main(R"({"op":"repeat","times":1100000,"steps":[{"op":"promise","as":"p"}]},
                               {"op":"await","of":"p"})"),
                  1'000'000) == "none");
  Places places;
  run_nominal(parse(with_main(R"({"op":"repeat","times":100,"steps":[{"op":"await","for":{"op":"setImmediate"}}]})")),
              {}, &places);
  CHECK(places.seen.size() == 200);
  CHECK(places.highest_id == 0);
}

TEST_CASE("a long chain that never runs is dropped without recursion") {
  CHECK(limit_hit(with_main(R"({"op":"newPromise","as":"first"},{"op":"promise","of":"first","as":"last"},
    {"op":"repeat","times":200000,"steps":[{"op":"promise","of":"last","then":[],"as":"last"}]},
    {"op":"promise","as":"last"},{"op":"newPromise","as":"first"})")) == "none");
}

TEST_CASE("the fingerprint shows the future and not the past") {
  const auto after = [](int promises, int times) {
    return print_after_main(parse(with_main(R"({"op":"repeat","times":)" + std::to_string(promises) +
                                            R"(,"steps":[{"op":"promise","then":[]}]},
           {"op":"setInterval","times":)" + std::to_string(times) +
                                            R"(},{"op":"await","for":{"op":"stat"}})")));
  };
  CHECK(after(1, 2) == after(9, 2));
  CHECK(after(1, 2) != after(1, 3));
}

TEST_CASE("a copy of a run goes on as the original does") {
  const Settings settings;
  const Schedule schedule = Schedule::nominal();
  for (const auto& path : example_paths()) {
    CAPTURE(path);
    const auto subject = make_subject(parse(read_text(path)));
    ConcreteTiming timing(schedule);
    Loop loop(*subject, Subject::Purpose::Explore, settings, timing);
    loop.run(2);
    ConcreteTiming other_timing(timing);
    Loop other(loop, other_timing);
    loop.run();
    other.run();
    CHECK(other.ending().output_hash == loop.ending().output_hash);
    CHECK(other.order() == loop.order());
  }
}

TEST_CASE("a trace names the step behind each callback") {
  Places places;
  run_nominal(parse(R"({"callbacks":{"later":["x",{"op":"nextTick"}]},"main":[
    {"op":"setImmediate","then":"later"},
    {"op":"promise","then":[{"op":"setTimeout","ms":9,"as":"t"}],"chain":[{"catch":[]}]}]})"),
              {}, &places);
  CHECK(places.seen == std::vector<std::string>{"setImmediate 1 later", "then 2 ", "setTimeout 2.1 t",
                                                "catch 2.chain.1.catch ", "nextTick later.2 "});
}

TEST_CASE("a failure names its step") {
  const Ending thrown = run_nominal(parse(with_main(R"("a",{"op":"throw","message":"boom"})"))).ending;
  CHECK(thrown.exit_code == 1);
  CHECK(thrown.failure == Failure{"Error: boom", "at step 2 (s.json:1:14)"});
  const Ending early = run_nominal(parse(with_main(R"({"op":"listen","as":"s"},{"op":"connect","to":"s"})"))).ending;
  CHECK(early.failure.value_or(Failure{}).message == R"(TypeError: connect cannot use "s" before it listens)");
}
