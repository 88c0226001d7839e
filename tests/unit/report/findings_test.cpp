#include "report/findings.hpp"

#include "report/selection.hpp"
#include "support.hpp"

using namespace loopsim;

namespace {

Outcome outcome(std::string output, int exit_code = 0) {
  Outcome made;
  made.output = std::move(output);
  made.exit_code = exit_code;
  return made;
}

Exploration searched(std::vector<Outcome> outcomes) {
  Exploration exploration;
  exploration.outcomes = std::move(outcomes);
  exploration.seeds = 100;
  exploration.searched = exploration.complete = true;
  return exploration;
}

Findings judged(Exploration exploration, const Demands& demands = {}, NodeVersion node = kDefaultNode) {
  static const test::Case any(R"("a")");
  Settings settings;
  settings.profile = nearest_profile(node);
  return assess(*any.subject, settings, kDefaultStall, std::move(exploration), demands);
}

}  // namespace

TEST_CASE("verdicts and their exit codes") {
  const Findings one = judged(searched({outcome("a")}));
  CHECK(summary_of(one) == "One order under every timing with delays of up to 50 ms.");
  CHECK(exit_code_of(one.verdict) == 0);

  const Exploration two = searched({outcome("a"), outcome("b")});
  CHECK(exit_code_of(judged(two).verdict) == 0);
  CHECK(judged(two, {{}, true}).verdict == Verdict::TooManyOutcomes);
  CHECK(judged(searched({outcome("a", 1)})).verdict == Verdict::AlwaysFails);

  Exploration flaky = searched({outcome("a"), outcome("b", 1)});
  flaky.outcomes[1].needs_stall = 39 * kMillisecond + 5;
  CHECK(
      summary_of(judged(flaky)) ==
      "Can fail: 1 of 2 outcomes is a failure. Failing needs 39 ms of delay and happened in none of 100 seeded runs.");
  CHECK(exit_code_of(judged(flaky).verdict) == 1);
}

TEST_CASE("a limit never reads as a pass, and never hides a failure") {
  Exploration cut = searched({outcome("a")});
  cut.complete = false;
  cut.limits = {"the limit of 5 search states"};
  CHECK(exit_code_of(judged(cut).verdict) == 3);
  CHECK(summary_of(judged(cut)).starts_with("Inconclusive: stopped by the limit of 5 search states."));
  cut.outcomes[0].exit_code = 1;
  CHECK(judged(cut).verdict == Verdict::CanFail);
}

TEST_CASE("only a complete search of a program that samples nothing says 'every' or 'proved'") {
  for (unsigned flags = 0; flags < 32; ++flags) {
    Exploration exploration = searched({outcome("a\n", (flags & 1U) != 0 ? 1 : 0)});
    if ((flags & 2U) != 0) exploration.outcomes.push_back(outcome("b\n"));
    if ((flags & 4U) != 0) exploration.searched = exploration.complete = false;
    if ((flags & 8U) != 0) exploration.sampled = {"clock"};
    if ((flags & 16U) != 0) {
      exploration.limits = {"an interrupt"};
      exploration.complete = false;
    }
    if (flags < 4) continue;
    const std::vector<Findings> versions{judged(exploration), judged(exploration, {}, 10)};
    for (const std::string& summary : {summary_of(versions[0]), summary_of(versions)}) {
      CHECK_FALSE_MESSAGE(test::says(summary, "every"), summary);
      CHECK_FALSE_MESSAGE(test::says(summary, "proved"), summary);
    }
  }
}

TEST_CASE("outcomes fold only if they differ in printed times alone") {
  Exploration exploration = searched({outcome("late 104\n"), outcome("late 105.5\n"), outcome("early 104\n"),
                                      outcome("late 106\n", 1), outcome("late 107\n")});
  exploration.outcomes[1].is_nominal = true;
  exploration.outcomes[4].order = 1;
  CHECK(fold_printed_times(exploration) == std::vector<std::size_t>{0, 1, 2, 3, 4});
  exploration.sampled = {"clock"};
  CHECK(fold_printed_times(exploration) == std::vector<std::size_t>{1, 1, 2, 3, 4});
}

TEST_CASE("printed times count neither as orders nor as a difference between versions") {
  Exploration early = searched({outcome("late 104\n"), outcome("late 105\n")});
  Exploration late = searched({outcome("late 106\n")});
  early.sampled = late.sampled = {"clock"};
  const std::vector<Findings> versions{judged(early, {}, 18), judged(late)};
  CHECK(summary_of(versions[0]).starts_with("1 order (2 outcomes, by printed times) under the timings tried"));
  CHECK(summary_of(versions).starts_with("Node 18 and 26 give the same order in the runs tried."));
}
