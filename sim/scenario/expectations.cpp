#include "scenario/expectations.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include "io/profile.hpp"
#include "scenario/json_text.hpp"

namespace loopsim {
namespace {

using Status = Judgement::Status;

/// A bare major also covers the minor that it resolved to, as in stored results.
bool speaks_of(const Expectation& expectation, NodeVersion node) {
  return expectation.nodes.empty() || std::ranges::any_of(expectation.nodes, [&](const NodeVersion& stated) {
           return has_same_profile(stated, node) ||
                  (!stated.minor && stated.major == node.major && node.is_minor_implied);
         });
}

std::string describe(const Output& output) {
  const std::string text = "the output " + quote_briefly(output.text);
  return output.exit_code == 0 ? text : text + " with exit code " + std::to_string(output.exit_code);
}

/// The index of the first of `outputs` that is not among `others`.
std::optional<std::size_t> first_absent(std::span<const Output> outputs, std::span<const Output> others) {
  std::set<std::pair<std::string_view, int>> known;
  for (const Output& other : others) known.emplace(other.text, other.exit_code);
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    if (!known.contains({outputs[index].text, outputs[index].exit_code})) return index;
  }
  return {};
}

void judge_outputs(const Expectation& expectation, std::span<const Output> outcomes, bool complete, Judgement& result) {
  const std::size_t count = expectation.outputs.size();
  result.claim = count == 1 ? "the listed output is the only one"
                            : "the outputs are exactly the " + std::to_string(count) + " listed";
  result.outcome = first_absent(outcomes, expectation.outputs);
  if (result.outcome) {
    result.reason = describe(outcomes[*result.outcome]) + " is not listed";
  } else if (const std::optional<std::size_t> missing = first_absent(expectation.outputs, outcomes);
             missing && complete) {
    result.reason = "no timing gives " + describe(expectation.outputs[*missing]);
  }
}

void judge_order(const Expectation& expectation, std::span<const Output> outcomes, bool complete, Judgement& result) {
  const std::string earlier = quote_briefly(expectation.earlier);
  const std::string later = quote_briefly(expectation.later);
  result.claim = earlier + " always precedes " + later;
  bool is_printed = false;
  for (std::size_t index = 0; index < outcomes.size() && !result.outcome; ++index) {
    const std::string text = '\n' + outcomes[index].text;
    const std::size_t later_at = text.find('\n' + expectation.later + '\n');
    if (later_at == std::string::npos) continue;
    is_printed = true;
    if (text.find('\n' + expectation.earlier + '\n') >= later_at) result.outcome = index;
  }
  if (result.outcome) {
    result.reason = later + " can be printed with no " + earlier + " before it";
  } else if (!is_printed && complete) {
    result.reason = later + " is never printed";
  }
}

}  // namespace

std::vector<Judgement> judge(std::span<const Expectation> expectations, NodeVersion node,
                             std::span<const Output> outcomes, bool complete) {
  std::vector<Judgement> judgements;
  for (const Expectation& expectation : expectations) {
    if (!speaks_of(expectation, node)) continue;
    Judgement& result = judgements.emplace_back();
    result.line = expectation.line;
    (expectation.kind == Expectation::Kind::Outputs ? judge_outputs : judge_order)(expectation, outcomes, complete,
                                                                                   result);
    result.status = !result.reason.empty() ? Status::Broken : complete ? Status::Holds : Status::Undecided;
  }
  return judgements;
}

}  // namespace loopsim
