#pragma once

#include <iosfwd>
#include <span>
#include <string_view>

#include "explore/run.hpp"
#include "report/context.hpp"
#include "report/findings.hpp"

namespace loopsim {

// Both write one self-contained page, and the caller checks `out` for errors. `scenario_text` is a scenario as it was
// read, since it may have come from standard input. It is empty for a program, whose files are read from the disk.

/// Makes one traced run.
RunResult write_run_html(Subject& subject, const Settings& settings, const Schedule& schedule,
                         const ReportContext& context, std::string_view scenario_text, std::ostream& out);

/// One element gives that version's report, and several give a comparison.
void write_exploration_html(std::span<const Findings> versions, const ReportContext& context,
                            std::string_view scenario_text, std::ostream& out);

}  // namespace loopsim
