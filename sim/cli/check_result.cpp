#include "cli/check_result.hpp"

#include <utility>

#include "report/text.hpp"

namespace loopsim {

void CheckResult::note(CheckStatus severity, const std::string& finding) {
  if (severity > status) {
    status = severity;
    message = finding;
  }
  explain(finding);
}

void CheckResult::explain(const std::string& paragraph) {
  for (std::string& line : wrapped(printable(paragraph), kPageWidth - 4)) details.push_back(std::move(line));
}

}  // namespace loopsim
