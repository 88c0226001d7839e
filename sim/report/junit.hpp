#pragma once

#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>
#include <vector>

namespace loopsim {

struct JunitCase {
  enum class Status : std::uint8_t { Passed, Failed, Error, Skipped };

  std::string name;
  Status status = Status::Passed;
  std::string message;  ///< One line on why it did not pass.
  std::string details;
};

struct JunitSuite {
  std::string name;
  std::vector<JunitCase> cases;
};

/// Any bytes may be given: what XML cannot hold is written as a visible escape.
void write_junit(std::span<const JunitSuite> suites, std::ostream& out);

}  // namespace loopsim
