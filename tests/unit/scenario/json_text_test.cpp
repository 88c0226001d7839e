#include "scenario/json_text.hpp"

#include <doctest/doctest.h>

#include <array>

#include "base/random.hpp"
#include "support.hpp"

using namespace loopsim;
using namespace loopsim::testing;
using namespace std::string_literals;

TEST_CASE("bad JSON is refused with its place and its cause") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "1:1: the file is empty"},
      {"// only a comment\n", "2:1: the file is empty"},
      {"{\"main\": [\"a\",\n]}", "1:14: trailing comma"},
      {R"({"main": [], /* c */ })", "1:12: trailing comma"},
      {"{\"main\": [],\r\n \"main\": []}", R"(2:2: duplicate key "main", first given on line 1)"},
      {R"({"main": ["a" "b"]})", "1:15: unexpected string literal; expected ']' or a comma"},
      {"{\"main\": [\n\"a\"", "2:4: the file ends before the bracket on line 1"},
      {"{'main': []}", "1:2: JSON strings need straight double quotes"},
      {"{“main”: []}", "1:2: JSON strings need straight double quotes"},
      {"{main: []}", "1:2: not valid JSON here"},
      {R"({"node": 100ms})", "1:13: not valid JSON here"},
      {"{\"main\": [\"a\n]}", "1:11: this string is not closed"},
      {"{\"main\": [\"caf\xE9\"]}", "1:11: this string is not valid UTF-8"},
      {"```json\n{}\n```", "1:1: this is a Markdown fence"},
      {"{}\n```", "2:1: this is a Markdown fence"},
      {R"({"node": NaN})", "1:10: JSON has no NaN"},
      {R"({"node": Infinity})", "1:10: JSON has no Infinity"},
      {R"({"node": -Infinity})", "1:10: JSON has no -Infinity"},
      {R"({"node": undefined})", "1:10: JSON has no undefined"},
      {"{\n\u00A0\"main\": []}", "2:1: this is a no-break space"},
      {R"({"node": 1e999})", "1:10: this number is too large"},
      {"\xFF\xFE{\0}\0"s, "UTF-16"},
      {"{\"main\": []}\0junk"s, "1:13: the file has zero bytes"},
      {R"({"main": []} {})", "1:14: unexpected '{'; expected end of input"},
      {R"({"main": [] /* open)", "1:13: invalid comment"},
      {std::string(100'000, '['), "1:1001: the nesting passes the limit of 1000"},
      {std::string(kMaxScenarioBytes + 1, ' '), "the limit of 32 MiB"},
  };
  for (const auto& [text, cause] : cases) {
    const std::string message = refusal(text);
    CAPTURE(message);
    CHECK(message.starts_with("s.json:"));
    CHECK(message.find(cause) != std::string::npos);
  }
}

TEST_CASE("the limit on values is kept") {
  CHECK_NOTHROW(JsonText("[1,2]", "f", {100, 10, 3}));
  CHECK_THROWS_WITH(JsonText("[1,2,3]", "f", {100, 10, 3}), "f:1:6: the file passes the limit of 3 values");
}

TEST_CASE("every value knows its place, whatever lies between") {
  constexpr std::array kGaps{"", " ", "\t", "\n", "\r\n", "/* é, ] */", "// \"x\", }\n", "/*\n*/"};
  constexpr std::array kValues{"1", "-2.5e3", "\"é\\\"//\"", "true", "null", "[]", "{}", "[0]"};
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    std::string text = random.one_in(2) ? "\xEF\xBB\xBF" : "";
    Place place{1, 1};
    const auto write = [&](std::string_view part) {
      text += part;
      for (const unsigned char byte : part) {
        place = byte == '\n' ? Place{place.line + 1, 1} : Place{place.line, place.column + (byte >> 6U != 2 ? 1 : 0)};
      }
    };
    std::vector<std::pair<int, int>> written;
    for (int count = 0; count < 40; ++count) {
      write(count == 0 ? "[" : ",");
      write(kGaps[random.below(kGaps.size())]);
      written.emplace_back(place.line, place.column);
      write(kValues[random.below(kValues.size())]);
      write(kGaps[random.below(kGaps.size())]);
    }
    write("]");
    const JsonText json(text, "f");
    std::vector<std::pair<int, int>> found;
    for (const JsonValue value : json.root()) found.emplace_back(value.place().line, value.place().column);
    REQUIRE(found == written);
  }
}

TEST_CASE("quoted text is harmless on a terminal, and reads back") {
  const std::string text = "a\x1B[2J\"\\\n\x7F\u009Bé";
  CHECK(json_quote(text) == R"("a\u001b[2J\"\\\n\u007f\u009bé")");
  const std::string quoted = json_quote(text);
  CHECK(JsonText(quoted, "f").root().string() == text);
  CHECK(quote_briefly(std::string(59, 'a') + "é and more") == '"' + std::string(59, 'a') + "\"...");
}

TEST_CASE("a suggestion is made only for a near miss") {
  constexpr std::array<std::string_view, 3> kWords{"then", "setTimeout", "ms"};
  CHECK(suggestion("SETTIMEOUT", kWords) == R"(; did you mean "setTimeout"?)");
  CHECK(suggestion("tehn", kWords) == R"(; did you mean "then"?)");
  CHECK(suggestion("id", kWords).empty());
  CHECK(suggestion("fetch", kWords).empty());
}
