#pragma once

#include <doctest/doctest.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "report/findings.hpp"
#include "report/run_report.hpp"
#include "scenario/scenario.hpp"

namespace loopsim::test {

/// A scenario, ready to be reported on.
struct Case {
  /// `steps` is the inside of "main".
  explicit Case(std::string_view steps, NodeVersion node = kDefaultNode);

  std::string trace(TraceFormat format, const Schedule& schedule = Schedule::nominal());
  /// With 200 seeds and the search.
  Findings explore();
  std::string explore_text();

  Scenario scenario;
  std::unique_ptr<Subject> subject;
  Settings settings;
  ReportContext context;
};

/// Steps that nest and race, and always end.
std::string random_steps(std::uint64_t seed);

/// Whether `text` has `part`, however it is wrapped and padded.
bool says(std::string_view text, std::string_view part);

/// Leaves out replay commands, which are never wrapped.
std::size_t widest_line(std::string_view text);

}  // namespace loopsim::test

#define CHECK_SAYS(text, part) CHECK_MESSAGE(loopsim::test::says(text, part), (text))
