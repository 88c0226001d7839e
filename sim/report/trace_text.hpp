#pragma once

#include <iosfwd>

#include "explore/run.hpp"
#include "report/context.hpp"

namespace loopsim {

/// Makes the run, and writes it as a table.
RunResult write_trace_text(Subject& subject, const Settings& settings, const Schedule& schedule,
                           const ReportContext& context, std::ostream& out);

}  // namespace loopsim
