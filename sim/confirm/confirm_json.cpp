#include "confirm/confirm_report.hpp"
#include "report/trace_json.hpp"

namespace loopsim {
namespace {

void write_counts(std::string_view key, const RealCounts& counts, JsonWriter& json) {
  json.key(key).open_object().key("plain").integer(counts.plain).key("paused").integer(counts.paused);
  json.key("steered").integer(counts.steered).close_object();
}

void write_outcome(const Outcome& outcome, const Reproduction& real, const ReportContext& context, JsonWriter& json) {
  json.line().open_object().key("stdout").string(outcome.output).key("exit_code").integer(outcome.exit_code);
  json.key("count").integer(outcome.count);
  write_needs(outcome.needs_stall, json);
  json.key("reproduced").boolean(real.is_real()).key("status").word(name_of(real.status));
  json.key("tries").integer(real.tries);
  write_counts("real_runs", real.counts, json);
  json.key("stderr").string(real.errors).key("schedule").string(encode(real.schedule));
  json.key("command").string(command_for(real, context)).close_object();
}

void write_surprise(const Surprise& surprise, JsonWriter& json) {
  json.line().open_object().key("stdout").string(surprise.output).key("exit_code").integer(surprise.exit_code);
  write_needs(surprise.needs_stall, json);
  write_counts("real_runs", surprise.counts, json);
  json.key("stderr").string(surprise.errors).close_object();
}

}  // namespace

void write_confirmation_json(const ConfirmReport& report, std::ostream& out) {
  const auto& [exploration, confirmation, profile, context] = report;
  JsonWriter json(out);
  json.open_object();
  write_heading("confirmation", context, json);
  write_profile(profile, context, json);
  json.line().key("verdict").word(name_of(verdict_of(report))).key("summary").string(summary_of(report));
  json.line().key("complete").boolean(exploration.complete).key("sampled").strings(exploration.sampled);
  json.key("seeds").integer(exploration.seeds);
  std::vector<std::string> limits = exploration.limits;
  limits.insert(limits.end(), confirmation.limits.begin(), confirmation.limits.end());
  json.key("limits").strings(limits);
  write_counts("real_runs", confirmation.runs, json);
  json.key("runs_out_of_bounds").integer(confirmation.runs_out_of_bounds).line().key("outcomes").open_array();
  for (std::size_t index = 0; index < exploration.outcomes.size(); ++index) {
    write_outcome(exploration.outcomes[index], confirmation.outcomes[index], context, json);
  }
  json.close_array().line().key("unlisted").open_array();
  for (const Surprise& surprise : confirmation.surprises) write_surprise(surprise, json);
  json.close_array().close_object().finish();
}

}  // namespace loopsim
