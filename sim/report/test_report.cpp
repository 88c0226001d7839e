#include "report/test_report.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include "report/json_writer.hpp"
#include "report/junit.hpp"
#include "report/outcome_text.hpp"
#include "report/trace_json.hpp"

namespace loopsim {
namespace {

struct VerdictWords {
  TestVerdict verdict;
  std::string_view name;
  std::string_view words;
  std::string_view plural;
  Style style;
  JunitCase::Status in_junit;
};

// JUnit's "skipped" would show a search that was cut short as green.
constexpr std::array<VerdictWords, 6> kVerdicts{{
    {TestVerdict::Skipped, "skipped", "skipped", "skipped", Style::Faint, JunitCase::Status::Skipped},
    {TestVerdict::Holds, "holds", "holds", "hold", Style::Good, JunitCase::Status::Passed},
    {TestVerdict::Inconclusive, "inconclusive", "inconclusive", "inconclusive", Style::Warning,
     JunitCase::Status::Error},
    {TestVerdict::Flaky, "flaky", "flaky", "flaky", Style::Bad, JunitCase::Status::Failed},
    {TestVerdict::AlwaysFails, "always_fails", "always fails", "always fail", Style::Bad, JunitCase::Status::Failed},
    {TestVerdict::Refused, "refused", "refused", "refused", Style::Bad, JunitCase::Status::Error},
}};

constexpr std::size_t kIndent = 2;
constexpr std::size_t kNameColumn = 16;

const VerdictWords& words_for(TestVerdict verdict) { return kVerdicts[static_cast<std::size_t>(verdict)]; }

std::uint64_t count_of(std::span<const TestResult> results, TestVerdict verdict) {
  return static_cast<std::uint64_t>(
      std::count_if(results.begin(), results.end(), [&](const TestResult& each) { return each.verdict == verdict; }));
}

/// The results of the versions that were run, or else any.
const TestResult& first_run(std::span<const TestResult> results) {
  const auto found =
      std::find_if(results.begin(), results.end(), [](const TestResult& each) { return each.node != 0; });
  return found == results.end() ? results.front() : *found;
}

bool compares_versions(std::span<const TestResult> results) {
  const NodeVersion node = first_run(results).node;
  return std::any_of(results.begin(), results.end(),
                     [&](const TestResult& each) { return each.node != 0 && each.node != node; });
}

std::string title_of(const TestResult& result, bool names_node) {
  return result.name + (names_node && result.node != 0 ? " (Node " + to_string(result.node) + ")" : "");
}

std::string sentence_of(const TestResult& result) {
  const bool runs_on = result.verdict == TestVerdict::Holds || result.verdict == TestVerdict::AlwaysFails;
  std::string sentence = std::string(words_of(result.verdict)) + (runs_on ? " " : ": ") + result.summary;
  for (const std::string& remark : result.remarks) sentence += "; " + remark;
  return capitalised(sentence.ends_with('.') ? sentence : sentence + '.');
}

void write_details(const TestResult& result, std::size_t column, Page& page) {
  const std::string lead = result.explains_a_pass ? "The usual order fails. In a run that passes: " : "";
  page.flow(column, sentence_of(result));
  page.write_stderr(column, result.stderr_text);
  for (const TestFailure& each : result.failures) {
    page.failure(column, each.failure);
    if (&each == &result.failures.front()) write_explanation(result.explanation, lead, column, page);
    page.replay(column, each.replay);
  }
  if (!result.cut_replay.empty()) page.replay(column, result.cut_replay);
}

void write_row(const TestResult& result, bool names_node, Page& page) {
  const VerdictWords& words = words_for(result.verdict);
  page.at(kIndent, words.words, words.style).flow(kNameColumn, title_of(result, names_node));
  if (result.verdict == TestVerdict::Skipped && result.summary != "skip") {
    page.flow(kNameColumn + kIndent, result.summary, Style::Faint);
  } else if (result.verdict == TestVerdict::Holds && !result.remarks.empty()) {
    page.flow(kNameColumn + kIndent, listed(result.remarks), Style::Faint);
  }
}

/// What "holds" stands for, said once for all the rows.
std::string bound_of(std::span<const TestResult> results) {
  const TestResult& run = first_run(results);
  if (run.node == 0) return "";
  const bool is_searched =
      std::any_of(results.begin(), results.end(), [](const TestResult& each) { return each.states > 0; });
  const bool is_sampled = std::any_of(results.begin(), results.end(), [](const TestResult& each) {
    return each.verdict == TestVerdict::Holds && !each.sampled.empty();
  });
  const std::string delays = " with delays of up to " + rounded_ms(run.stall);
  const std::string timings = is_sampled ? "the timings tried," : "every timing";
  return "Each test ran on its own" + (compares_versions(results) ? "" : ", on Node " + to_string(run.node)) +
         ". One that holds passes " +
         (is_searched ? "under " + timings + delays : "in " + counted(run.seeds, "seeded run") + "; no search ran") +
         ".";
}

void write_result(const TestResult& result, JsonWriter& json) {
  json.line().open_object().key("input").string(result.file).key("name").string(result.name);
  json.key("where").string(result.place).key("node");
  result.node == 0 ? json.null() : json.integer(result.node.major);
  if (result.node.minor) json.key("node_minor").integer(*result.node.minor);
  json.key("verdict").word(name_of(result.verdict)).key("summary").string(sentence_of(result));
  json.key("complete").boolean(result.complete).key("sampled").strings(result.sampled);
  json.key("seeds").integer(result.seeds).key("failing_seeds").integer(result.failing_seeds);
  json.key("states").integer(result.states).key("stall_ms").ms(result.stall);
  write_needs(result.needs_stall, json);
  json.key("stderr").string(result.stderr_text).key("errors").open_array();
  for (const TestFailure& each : result.failures) {
    write_failure(each.failure, json.open_object());
    json.key("schedule").string(each.schedule).key("replay").string(each.replay).close_object();
  }
  json.close_array();
  if (!result.explanation.race.empty()) {
    json.key("explanation").open_object().key("of").word(result.explains_a_pass ? "pass" : "failure");
    json.key("race").string(result.explanation.race).key("causes").strings(result.explanation.causes).close_object();
  }
  if (!result.cut_replay.empty()) json.key("cut_replay").string(result.cut_replay);
  json.close_object();
}

}  // namespace

std::string_view name_of(TestVerdict verdict) { return words_for(verdict).name; }
std::string_view words_of(TestVerdict verdict) { return words_for(verdict).words; }

std::string tally_of(std::span<const TestResult> results) {
  std::string tally;
  for (std::size_t index = kVerdicts.size(); index-- > 0;) {
    const auto* const words = &kVerdicts.at(index);
    const std::uint64_t count = count_of(results, words->verdict);
    if (count == 0) continue;
    tally.append(tally.empty() ? "" : ", ").append(with_commas(count)).append(" ");
    tally.append(count == 1 ? words->words : words->plural);
  }
  return counted(results.size(), compares_versions(results) ? "result" : "test") + ": " + tally;
}

std::string details_of(const TestResult& result) {
  std::ostringstream text;
  Page page(text, false);
  write_details(result, 0, page);
  page.finish();
  return std::move(text).str();
}

void write_tests_text(std::span<const TestResult> results, bool colour, std::ostream& out) {
  Page page(out, colour);
  const bool names_node = compares_versions(results);
  TestVerdict worst = TestVerdict::Skipped;
  const std::string* file = nullptr;
  for (const TestResult& result : results) {
    if (file == nullptr || *file != result.file) page.flow(0, result.file, Style::Strong);
    file = &result.file;
    worst = std::max(worst, result.verdict);
    write_row(result, names_node, page);
  }
  for (const TestResult& result : results) {
    if (result.verdict <= TestVerdict::Holds) continue;
    page.end_line();
    page.flow(0, title_of(result, names_node) + " (" + (result.place.empty() ? result.file : result.place) + ")",
              Style::Strong);
    write_details(result, kIndent, page);
  }
  page.end_line();
  page.flow(0, tally_of(results) + ".", words_for(worst).style);
  if (const std::string bound = bound_of(results); !bound.empty()) page.flow(0, bound, Style::Faint);
  page.finish();
}

void write_tests_json(std::span<const TestResult> results, std::ostream& out) {
  JsonWriter json(out);
  json.open_object().key("format").integer(kReportFormat).key("kind").word("tests");
  json.key("summary").string(tally_of(results)).key("complete");
  json.boolean(std::all_of(results.begin(), results.end(), [](const TestResult& each) {
    return each.complete || each.verdict == TestVerdict::Skipped;
  }));
  for (const VerdictWords& words : kVerdicts) json.key(words.name).integer(count_of(results, words.verdict));
  json.line().key("tests").open_array();
  for (const TestResult& result : results) write_result(result, json);
  json.close_array().close_object().finish();
}

void write_tests_junit(std::span<const TestResult> results, std::ostream& out) {
  const bool names_node = compares_versions(results);
  std::vector<JunitSuite> suites;
  for (const TestResult& result : results) {
    if (suites.empty() || suites.back().name != result.file) suites.push_back({result.file, {}});
    std::string message = sentence_of(result);
    if (!result.failures.empty()) {
      message = capitalised(std::string(words_of(result.verdict))) + ": " +
                std::string(first_line(result.failures.front().failure.message));
    }
    suites.back().cases.push_back(
        {title_of(result, names_node), words_for(result.verdict).in_junit, message, details_of(result)});
  }
  write_junit(suites, out);
}

}  // namespace loopsim
