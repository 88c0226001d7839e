#include "report/text.hpp"
#include "support.hpp"

using namespace loopsim;
using test::Case;

TEST_CASE("the table shows how long poll blocked, on what, and how late a timer was") {
  const std::string text = Case(R"("start", {"op":"setTimeout","ms":100,"then":["timer"]},
      {"op":"readFile","latency":95,"then":[{"op":"busy","ms":10},"read"]})")
                               .trace(TraceFormat::Text);
  CHECK_SAYS(text, "iter phase time ms callback output 0 main 0.000 main script | start");
  CHECK_SAYS(text, "blocks for 95 ms, on readFile (step 3)");
  CHECK_SAYS(text, "readFile (step 3) works for 10 ms | read");
  CHECK_SAYS(text, "setTimeout (step 2), 5.");
  CHECK_SAYS(text, "Exit code 0 after 105 ms");
}

TEST_CASE("like iterations fold, but a row that is new is shown") {
  const std::string text = Case(R"({"op":"setInterval","ms":3,"times":1000,"then":["three"]},
      {"op":"setInterval","ms":5,"times":600,"then":["five"]}, {"op":"setTimeout","ms":1500,"then":["once"]})")
                               .trace(TraceFormat::Text);
  CHECK(lines_of(text).size() < 70);
  CHECK_SAYS(text, "| once");

  std::size_t callbacks = 0;
  for (const std::string_view line : lines_of(text)) {
    if (test::says(line, "setInterval")) ++callbacks;
    if (test::says(line, "more callbacks")) callbacks += std::stoul(std::string(line.substr(line.find("... ") + 4)));
  }
  CHECK(callbacks == 1600);
}

TEST_CASE("a timer's delay is not mistaken for what is left of it after a slow callback") {
  Case endless(R"({"op":"setInterval","ms":5,"then":[{"op":"busy","ms":3}]})");
  endless.settings.limits.callbacks = 500;
  const std::string text = endless.trace(TraceFormat::Text);
  CHECK_SAYS(text, "Stopped by the limit of 500 callbacks");
  CHECK_SAYS(text, "kept alive by the 5 ms setInterval at step 1");
  CHECK_FALSE(test::says(text, "Exit code"));
}

TEST_CASE("a tick that queues itself is folded, and blamed") {
  Case starved(R"("unused")");
  starved.subject = make_subject(parse_scenario(
      R"({"main":[{"op":"nextTick","then":"again"}],"callbacks":{"again":[{"op":"nextTick","then":"again"}]}})", "-"));
  starved.settings.limits.callbacks = 5'000;
  const std::string text = starved.trace(TraceFormat::Text);
  CHECK(lines_of(text).size() < 25);
  CHECK_SAYS(text, "starved the loop");
  CHECK_SAYS(text, "What repeats is the nextTick (again) at step again.1");
}

TEST_CASE("users' text is inert and fits the page, and colour is only given when asked for") {
  Case noisy("\"\\u001b[2J" + std::string(300, 'x') + R"(", "日本語日本語日本語日本語日本語")");
  const std::string text = noisy.trace(TraceFormat::Text);
  CHECK(text.find('\x1b') == std::string::npos);
  CHECK_SAYS(text, "\\x1b[2J");
  CHECK(test::widest_line(text) <= kPageWidth);
  noisy.context.colour = true;
  CHECK_SAYS(noisy.trace(TraceFormat::Text), "\x1b[1miter\x1b[0m");
}

TEST_CASE("any table fits the page") {
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    const std::string text =
        Case(test::random_steps(seed)).trace(TraceFormat::Text, Schedule::seeded(seed, kDefaultStall));
    CHECK_MESSAGE(test::widest_line(text) <= kPageWidth, text);
  }
}
