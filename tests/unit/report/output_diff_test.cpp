#include "report/output_diff.hpp"

#include <sstream>

#include "support.hpp"

using namespace loopsim;

namespace {

std::string against(std::string_view output, std::string_view base) {
  std::ostringstream out;
  Page page(out, false);
  write_output_against(output, base, page);
  page.finish();
  return out.str();
}

std::string numbered(int from, int until) {
  std::string text;
  for (int number = from; number < until; ++number) text += std::to_string(number) + "\n";
  return text;
}

}  // namespace

TEST_CASE("lines that moved, are new or are missing are marked") {
  CHECK(against("b\na\n", "a\nb\n") == "  > b\n  | a\n");
  CHECK(against("a\nsaved 1\n", "a\nsaved 2\n") == "  | a\n  - saved 2\n  + saved 1\n");
  CHECK(against("", "a\n") == "  - a\n");
}

TEST_CASE("what outputs share is folded") {
  CHECK(against(numbered(0, 50) + "b\na\n" + numbered(50, 100), numbered(0, 50) + "a\nb\n" + numbered(50, 100)) ==
        "    ... 49 shared lines\n  | 49\n  > b\n  | a\n    ... 50 shared lines\n");
}

TEST_CASE("long outputs that share nothing stay short") {
  const std::string text = against(numbered(0, 20'000), numbered(20'000, 40'000));
  CHECK(lines_of(text).size() < 30);
  CHECK_SAYS(text, "more lines");
  CHECK_SAYS(text, "+ 0");
}

TEST_CASE("a difference far into a long line is shown") {
  const std::string start(1'000, 'x');
  const std::string text = against(start + " new\n", start + " old\n");
  CHECK_SAYS(text, "new");
  CHECK_SAYS(text, "old");
  CHECK(text.size() < 1'000);
}

TEST_CASE("a difference in the last line end alone is shown") { CHECK_SAYS(against("a", "a\n"), "no line end"); }

TEST_CASE("one line that moves a long way is the only one marked") {
  CHECK(against("t\n" + numbered(0, 5'000), numbered(0, 5'000) + "t\n") ==
        "  > t\n  | 0\n    ... 4,999 shared lines\n");
}
