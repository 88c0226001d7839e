#include "report/junit.hpp"

#include <algorithm>
#include <ostream>

#include "report/text.hpp"

namespace loopsim {
namespace {

using Status = JunitCase::Status;

/// Safe in an attribute and in an element.
std::string xml_line(std::string_view line) {
  std::string xml;
  for (const char byte : printable(line)) {
    if (byte == '<' || byte == '>' || byte == '&' || byte == '"') {
      xml += "&#" + std::to_string(int{byte}) + ";";
    } else {
      xml += byte;
    }
  }
  return xml;
}

void write_counts(std::span<const JunitSuite> suites, std::ostream& out) {
  const auto count = [suites](Status status) {
    std::ptrdiff_t total = 0;
    for (const JunitSuite& suite : suites) {
      total += std::count_if(suite.cases.begin(), suite.cases.end(),
                             [status](const JunitCase& test) { return test.status == status; });
    }
    return total;
  };
  out << " tests=\"" << count(Status::Passed) + count(Status::Failed) + count(Status::Error) + count(Status::Skipped)
      << "\" failures=\"" << count(Status::Failed) << "\" errors=\"" << count(Status::Error) << "\" skipped=\""
      << count(Status::Skipped) << "\"";
}

std::string_view element_of(Status status) {
  switch (status) {
    case Status::Failed:
      return "failure";
    case Status::Error:
      return "error";
    case Status::Skipped:
      return "skipped";
    case Status::Passed:
      break;
  }
  return "system-out";
}

void write_case(const JunitCase& test, const JunitSuite& suite, std::ostream& out) {
  out << "    <testcase name=\"" << xml_line(test.name) << "\" classname=\"" << xml_line(suite.name) << "\"";
  if (test.status == Status::Passed && test.details.empty()) {
    out << "/>\n";
    return;
  }
  out << ">\n      <" << element_of(test.status);
  if (test.status != Status::Passed) out << " message=\"" << xml_line(test.message) << "\"";
  out << ">";
  for (const std::string_view line : lines_of(test.details)) out << xml_line(line) << "\n";
  out << "</" << element_of(test.status) << ">\n    </testcase>\n";
}

}  // namespace

void write_junit(std::span<const JunitSuite> suites, std::ostream& out) {
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"loopsim\"";
  write_counts(suites, out);
  out << ">\n";
  for (const JunitSuite& suite : suites) {
    out << "  <testsuite name=\"" << xml_line(suite.name) << "\"";
    write_counts({&suite, 1}, out);
    out << ">\n";
    for (const JunitCase& test : suite.cases) write_case(test, suite, out);
    out << "  </testsuite>\n";
  }
  out << "</testsuites>\n";
}

}  // namespace loopsim
