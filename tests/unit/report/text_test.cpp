#include "report/text.hpp"

#include "report/names.hpp"
#include "report/outcome_text.hpp"
#include "support.hpp"

using namespace loopsim;

TEST_CASE("control characters, direction marks and stray bytes become visible") {
  CHECK(printable("a\x1b[2Jb\r\n\t") == "a\\x1b[2Jb\\r\\n\\t");
  CHECK(printable("\xc2\x9b") == "\\u009b");
  CHECK(printable(std::string{'\xe2', '\x80', '\xae'}) == "\\u202e");
  CHECK(printable("\xff \xe2\x82") == "\\xff \\xe2\\x82");
  CHECK(printable("café 日本") == "café 日本");
}

TEST_CASE("widths count terminal columns") {
  CHECK(width_of("日本é") == 5);
  CHECK(clipped("日本語です", 8) == "日本...");
  CHECK(wrapped("one two three", 7) == std::vector<std::string>{"one two", "three"});
  CHECK(wrapped("abcdefgh", 3) == std::vector<std::string>{"abc", "def", "gh"});
}

TEST_CASE("times keep about two digits") {
  CHECK(rounded_ms(0) == "0 ms");
  CHECK(rounded_ms(61'400) == "0.061 ms");
  CHECK(rounded_ms(1'540'000) == "1.5 ms");
  CHECK(rounded_ms(100'260'000) == "100 ms");
  CHECK(exact_ms(105'000'600) == "105.001");
}

TEST_CASE("a share is never rounded to all or nothing") {
  CHECK(share_of(1'876, 10'000) == "19%");
  CHECK(share_of(2, 10'000) == "0.02%");
  CHECK(share_of(9'998, 10'000) == "99.98%");
  CHECK(share_of(1, 1'000'000) == "<0.01%");
  CHECK(share_of(999'999, 1'000'000) == ">99.99%");
  CHECK(share_of(5, 5) == "100%");
}

TEST_CASE("a replay command quotes the user's words") {
  ReportContext context;
  context.replay = {"loopsim", "run", "it's $(a).js"};
  context.program_args = {"", "a\nb"};
  CHECK(replay_command(context, Schedule::nominal(), 10) ==
        "loopsim run 'it'\\''s $(a).js' --node 10 --schedule " + encode(Schedule::nominal()) + " -- '' $'a\\012b'");
}
