#include "report/run_report.hpp"

#include "report/trace_json.hpp"
#include "report/trace_perfetto.hpp"
#include "report/trace_text.hpp"

namespace loopsim {

RunResult report_run(Subject& subject, const Settings& settings, const Schedule& schedule, const ReportContext& context,
                     TraceFormat format, std::ostream& out) {
  if (format == TraceFormat::Text) return write_trace_text(subject, settings, schedule, context, out);
  JsonWriter json(out);
  RunResult result = format == TraceFormat::Json ? write_trace_json(subject, settings, schedule, context, json)
                                                 : write_trace_perfetto(subject, settings, schedule, context, json);
  json.finish();
  return result;
}

}  // namespace loopsim
