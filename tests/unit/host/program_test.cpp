#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <string>
#include <thread>

#include "explore/run.hpp"
#include "hosted.hpp"

namespace loopsim {
namespace {

std::string output_of(Subject& subject, const Settings& settings = {}) {
  return run(subject, settings, Schedule::nominal()).output;
}

TEST_CASE("a callback or a drain that never ends is cut, and leaves no process") {
  for (const std::string endless : {"for (;;);", "(async () => { for (;;) await null; })();"}) {
    const std::string source = "console.log('before'); setTimeout(() => {" + endless + "});";
    const RunResult result = run(Hosted(source).subject(), {}, Schedule::nominal());
    CHECK(result.output == "before\n");
    REQUIRE(result.ending.cut);
    CHECK(result.ending.cut.value_or(Cut{}).limit == "the limit of 1 s of processor time in one callback");
    CHECK(waitpid(-1, nullptr, WNOHANG) == -1);
  }
}

TEST_CASE("a run that is abandoned in the middle of a callback leaves no mark on the next") {
  Hosted program(R"(
    console.log(globalThis.mark);
    process.nextTick(() => console.log(globalThis.mark = 'tick'));
    try { Date.now(); } finally { globalThis.mark = 'main'; }
  )");
  Settings cramped;
  cramped.limits.output_bytes = 1;
  CHECK(run(program.subject(), cramped, Schedule::nominal()).ending.cut);
  Settings older;
  older.profile = nearest_profile(18);
  CHECK(output_of(program.subject(), older) == "undefined\ntick\n");
  CHECK(output_of(program.subject()) == "undefined\ntick\n");
}

TEST_CASE("a subject outlives the thread that started its process") {
  Hosted program("console.log('ran');");
  const std::unique_ptr<Subject> fork = program.subject().fork();
  Settings older;
  older.profile = nearest_profile(10);
  std::string first;
  std::thread([&] { first = output_of(*fork, older); }).join();
  CHECK(first == "ran\n");
  CHECK(output_of(*fork) == "ran\n");
}

}  // namespace
}  // namespace loopsim
