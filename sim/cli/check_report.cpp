#include "cli/check_report.hpp"

#include <algorithm>
#include <array>
#include <ostream>

#include "report/context.hpp"
#include "report/json_writer.hpp"
#include "report/junit.hpp"
#include "report/text.hpp"

namespace loopsim {
namespace {

struct StatusWords {
  CheckStatus status;
  const char* name;
  Style style;
  JunitCase::Status in_junit;
};

// JUnit's "skipped" would show a search that was cut short as green.
constexpr std::array<StatusWords, 5> kStatuses{{
    {CheckStatus::Passed, "passed", Style::Good, JunitCase::Status::Passed},
    {CheckStatus::Updated, "updated", Style::Accent, JunitCase::Status::Passed},
    {CheckStatus::Inconclusive, "inconclusive", Style::Warning, JunitCase::Status::Error},
    {CheckStatus::Failed, "failed", Style::Bad, JunitCase::Status::Failed},
    {CheckStatus::Error, "refused", Style::Bad, JunitCase::Status::Error},
}};

const StatusWords& words_for(const CheckResult& result) { return kStatuses[static_cast<std::size_t>(result.status)]; }

std::uint64_t count_of(std::span<const CheckResult> results, CheckStatus status) {
  return std::count_if(results.begin(), results.end(), [&](const CheckResult& each) { return each.status == status; });
}

std::string indented(const std::vector<std::string>& lines, const char* margin) {
  std::string text;
  for (const std::string& line : lines) text += margin + line + '\n';
  return text;
}

}  // namespace

void write_check_text(std::span<const CheckResult> results, bool colour, std::ostream& out) {
  for (const CheckResult& result : results) {
    const StatusWords& words = words_for(result);
    const std::string name = padded(words.name, 7);
    const std::string input = printable(result.target.input);
    out << styled(name, words.style, colour) << ' ' << input;
    if (result.status > CheckStatus::Updated) {
      out << '\n' << indented(result.details, "  ") << '\n';
    } else if (name.size() + 1 + width_of(input) + 2 + result.message.size() <= kPageWidth) {
      out << ": " << result.message << '\n';
    } else {
      out << '\n' << indented(wrapped(result.message, kPageWidth - 10), "          ");
    }
  }
  std::string tally;
  for (const StatusWords& words : kStatuses) {
    const std::uint64_t count = count_of(results, words.status);
    if (count == 0 && words.status != CheckStatus::Passed && words.status != CheckStatus::Failed) continue;
    tally += (tally.empty() ? "" : ", ") + std::to_string(count) + ' ' + words.name;
  }
  out << styled(tally, Style::Strong, colour) << '\n';
}

void write_check_json(std::span<const CheckResult> results, std::ostream& out) {
  JsonWriter json(out);
  json.open_object().key("format").integer(kReportFormat).key("kind").word("check");
  for (const StatusWords& words : kStatuses) json.key(words.name).integer(count_of(results, words.status));
  json.line().key("results").open_array();
  for (const CheckResult& result : results) {
    json.line().open_object().key("input").string(result.target.input).key("expected").string(result.target.expected);
    json.key("status").word(words_for(result).name).key("message").string(result.message);
    json.key("details").string(indented(result.details, "")).close_object();
  }
  json.close_array().close_object().finish();
}

void write_check_junit(std::span<const CheckResult> results, std::ostream& out) {
  JunitSuite suite{"loopsim check", {}};
  for (const CheckResult& result : results) {
    const JunitCase::Status status = words_for(result).in_junit;
    const std::string message = status == JunitCase::Status::Passed ? "" : result.message;
    suite.cases.push_back({result.target.input, status, message, indented(result.details, "")});
  }
  write_junit({&suite, 1}, out);
}

}  // namespace loopsim
