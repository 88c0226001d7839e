#include "scenario/expectations.hpp"

#include <doctest/doctest.h>

#include "support.hpp"

using namespace loopsim;
using namespace loopsim::testing;
using Status = Judgement::Status;

namespace {

std::vector<Expectation> stated(const std::string& text) {
  return parse(R"({"main":[],"expect":[)" + text + "]}").expectations;
}

Judgement verdict(const std::string& text, const std::vector<Output>& outcomes, bool complete = true) {
  return judge(stated(text), 24, outcomes, complete).at(0);
}

}  // namespace

TEST_CASE("a set of outputs must be exact") {
  const std::string two = R"({"outputs":[["a"],["b"]]})";
  CHECK(verdict(two, {{"b\n"}, {"a\n"}}).status == Status::Holds);
  CHECK(verdict(two, {{"b\n"}, {"a\n"}}, false).status == Status::Undecided);
  CHECK(verdict(two, {{"a\n"}}).reason == R"(no timing gives the output "b\n")");
  CHECK(verdict(two, {{"a\n"}}, false).status == Status::Undecided);
  const Judgement extra = verdict(two, {{"a\n"}, {"b\n", 1}}, false);
  CHECK(extra.status == Status::Broken);
  CHECK(extra.outcome == 1U);
}

TEST_CASE("one line precedes another") {
  const std::string order = R"({"precedes":["a","b"]})";
  CHECK(verdict(order, {{"a\nx\nb\n"}, {"x\n"}, {"a\nb\na\n"}}).status == Status::Holds);
  CHECK(verdict(order, {{"a\nb\n"}, {"b\na\n"}}).outcome == 1U);
  CHECK(verdict(order, {{"b\n"}}).status == Status::Broken);
  CHECK(verdict(order, {{"aa\nb\n"}}).status == Status::Broken);
  CHECK(verdict(order, {{"a\nbb\n"}}).reason == R"("b" is never printed)");
  CHECK(verdict(order, {{"a\n"}}, false).status == Status::Undecided);
}

TEST_CASE("an expectation speaks only of its versions") {
  const std::vector<Expectation> old = stated(R"({"node":10,"outputs":[{"lines":["a"],"exit_code":1}]})");
  CHECK(judge(old, 24, {}, true).empty());
  CHECK(judge(old, 10, {}, true).size() == 1);
}
