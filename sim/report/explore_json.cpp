#include <array>

#include "report/comparison.hpp"
#include "report/explain.hpp"
#include "report/explore_report.hpp"
#include "report/names.hpp"
#include "report/selection.hpp"
#include "report/trace_json.hpp"

namespace loopsim {
namespace {

class ExplorationJson {
 public:
  ExplorationJson(const Findings& findings, const ReportContext& context, JsonWriter& json, bool names_node)
      : findings_(&findings),
        context_(&context),
        json_(&json),
        node_(names_node ? findings.settings.profile.node : 0),
        explainer_(findings) {}

  void write(const JsonDetail& detail) {
    const Exploration& exploration = findings_->exploration;
    json_->open_object();
    write_heading("exploration", *context_, *json_);
    write_profile(findings_->settings.profile, *context_, *json_);
    json_->line().key("verdict").word(name_of(findings_->verdict)).key("summary").string(summary_of(*findings_));
    json_->line().key("complete").boolean(exploration.complete).key("searched").boolean(exploration.searched);
    json_->key("sampled").strings(exploration.sampled).key("seeds").integer(exploration.seeds);
    json_->key("states").integer(exploration.states).key("stall_ms").ms(findings_->stall);
    json_->key("limits").strings(exploration.limits);
    if (exploration.cut_run) write_cut_run(*exploration.cut_run);
    json_->line().key("expectations").open_array();
    for (const Judgement& judgement : findings_->judgements) write_judgement(judgement);
    json_->close_array().line().key("outcomes").open_array();
    write_outcomes(detail);
    json_->close_array().close_object();
  }

 private:
  void write_replay(const Schedule& schedule) {
    json_->key("schedule").string(encode(schedule)).key("replay").string(replay_command(*context_, schedule, node_));
  }

  void write_cut_run(const CutRun& run) {
    json_->line().key("cut").open_object();
    write_cut(tell_cut(run.cut, *findings_->subject, findings_->settings, run.schedule), *json_);
    json_->key("seed").integer_or_null(run.seed);
    write_replay(run.schedule);
    json_->close_object();
  }

  void write_judgement(const Judgement& judgement) {
    constexpr std::array<std::string_view, 3> kStatuses{"holds", "broken", "undecided"};
    json_->line().open_object().key("claim").string(judgement.claim);
    json_->key("status")
        .word(kStatuses[static_cast<std::size_t>(judgement.status)])
        .key("line")
        .integer(judgement.line);
    if (!judgement.reason.empty()) json_->key("reason").string(judgement.reason);
    if (judgement.outcome) json_->key("outcome").integer(*judgement.outcome);
    json_->close_object();
  }

  void write_outcomes(const JsonDetail& detail) {
    const std::vector<Outcome>& outcomes = findings_->exploration.outcomes;
    const std::vector<std::size_t> leaders = fold_printed_times(findings_->exploration);
    std::vector<std::size_t> ranks(outcomes.size());
    std::size_t next_rank = 0;
    for (const std::size_t index : rank_outcomes(*findings_, leaders).outcomes) ranks[index] = next_rank++;

    for (std::size_t index = 0; index < outcomes.size(); ++index) {
      const Outcome& outcome = outcomes[index];
      json_->line().open_object();
      write_outcome(outcome);
      if (leaders[index] != index) json_->key("same_order_as").integer(leaders[index]);
      if (ranks[index] < detail.explanations && !outcome.is_nominal && leaders[index] == index) {
        write_explanation(explainer_.explain(outcome));
      }
      if (ranks[index] < detail.traces) {
        write_trace_json(*findings_->subject, findings_->settings,
                         outcome.is_nominal ? Schedule::nominal() : outcome.schedule, *context_, json_->key("trace"),
                         true);
      }
      json_->close_object();
    }
  }

  void write_outcome(const Outcome& outcome) {
    const std::uint64_t seeds = findings_->exploration.seeds;
    json_->key("stdout").string(outcome.output).key("stderr").string(outcome.stderr_text);
    json_->key("exit_code").integer(outcome.exit_code);
    json_->key("count").integer(outcome.count).key("share");
    seeds == 0 ? json_->null() : json_->number(static_cast<double>(outcome.count) / static_cast<double>(seeds));
    json_->key("seed").integer_or_null(outcome.seed);
    write_replay(outcome.schedule);
    write_needs(outcome.needs_stall, *json_);
    json_->key("nominal").boolean(outcome.is_nominal).key("errors").open_array();
    for (const FailureWitness& witness : outcome.failures) {
      write_failure(witness.failure, json_->open_object());
      write_replay(witness.schedule);
      json_->close_object();
    }
    json_->close_array();
  }

  void write_explanation(const Explanation& explanation) {
    json_->key("explanation").open_object().key("race").string(explanation.race);
    json_->key("causes").strings(explanation.causes);
    if (explanation.nominal_parts_at || explanation.outcome_parts_at) {
      json_->key("parts_at").open_object().key("nominal").integer_or_null(explanation.nominal_parts_at);
      json_->key("outcome").integer_or_null(explanation.outcome_parts_at).close_object();
    }
    json_->close_object();
  }

  const Findings* findings_;
  const ReportContext* context_;
  JsonWriter* json_;
  NodeVersion node_;
  Explainer explainer_;
};

void write_comparison(std::span<const Findings> versions, const ReportContext& context, JsonWriter& json,
                      const JsonDetail& detail) {
  const Comparison comparison = compare(versions);
  bool complete = true;
  for (const Findings& findings : versions) complete = complete && findings.exploration.complete;
  write_heading("comparison", context, json.open_object());
  json.line().key("verdict").word(name_of(overall_verdict(versions))).key("summary").string(summary_of(versions));
  json.key("complete").boolean(complete).key("same").boolean(comparison.same());
  json.line().key("outcomes").open_array();
  for (const Comparison::Row& row : comparison.rows) {
    json.line().open_object().key("stdout").string(row.outcome->output);
    json.key("exit_code").integer(row.outcome->exit_code).key("versions").open_object();
    for (std::size_t version = 0; version < versions.size(); ++version) {
      json.key(to_string(versions[version].settings.profile.node)).integer_or_null(row.indexes[version]);
    }
    json.close_object().close_object();
  }
  json.close_array().line().key("versions").open_array();
  for (const Findings& findings : versions) ExplorationJson(findings, context, json.line(), true).write(detail);
  json.close_array().close_object();
}

}  // namespace

void write_exploration_json(std::span<const Findings> versions, const ReportContext& context, std::ostream& out,
                            const JsonDetail& detail) {
  JsonWriter json(out);
  if (versions.size() == 1) {
    ExplorationJson(versions.front(), context, json, false).write(detail);
  } else {
    write_comparison(versions, context, json, detail);
  }
  json.finish();
}

}  // namespace loopsim
