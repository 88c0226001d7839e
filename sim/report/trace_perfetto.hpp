#pragma once

#include "explore/run.hpp"
#include "report/context.hpp"
#include "report/json_writer.hpp"

namespace loopsim {

/// Makes the run, and writes it as Chrome trace-event JSON.
RunResult write_trace_perfetto(Subject& subject, const Settings& settings, const Schedule& schedule,
                               const ReportContext& context, JsonWriter& json);

}  // namespace loopsim
