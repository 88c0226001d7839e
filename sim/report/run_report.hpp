#pragma once

#include <cstdint>
#include <iosfwd>

#include "explore/run.hpp"
#include "report/context.hpp"

namespace loopsim {

enum class TraceFormat : std::uint8_t { Text, Json, Perfetto };

/// Makes one traced run, and writes its trace as it goes. The caller checks `out` for errors.
RunResult report_run(Subject& subject, const Settings& settings, const Schedule& schedule, const ReportContext& context,
                     TraceFormat format, std::ostream& out);

}  // namespace loopsim
