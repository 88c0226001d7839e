#include "cli/trace_steps.hpp"

#include <algorithm>

#include "report/names.hpp"
#include "report/recorder.hpp"
#include "report/text.hpp"
#include "scenario/json_text.hpp"

namespace loopsim {
namespace {

constexpr std::size_t kStepsBefore = 3;
constexpr std::size_t kStepsAfter = 2;
constexpr std::size_t kExcerptBytes = 56;
constexpr std::size_t kBytesBefore = 20;

std::string without_folder(std::string text, const std::string& folder) {
  const std::string prefix = folder + '/';
  for (std::size_t at = text.find(prefix); at != std::string::npos; at = text.find(prefix, at)) {
    text.erase(at, prefix.size());
  }
  return text;
}

class StepCollector final : public TraceSink {
 public:
  StepCollector(std::vector<TraceStep>& steps, std::string folder) : steps_(&steps), folder_(std::move(folder)) {}

  void phase(const PhaseStart& start) override { phase_ = start; }

  void poll(const PollWait& wait) override {
    if (wait.until > wait.from) add(wait.from, "wait for " + std::string(name_of(wait.reason))).end = wait.until;
  }

  void begin(const CallbackStart& start) override {
    const Ticket& ticket = start.ticket;
    is_library_drain_ = !is_users(ticket.site) && is_drained(ticket.kind);
    const Origin origin = is_users(ticket.site) ? ticket.site->origin : Origin{};
    TraceStep& step = add(start.at, origin.api.empty() ? std::string(name_of(ticket.kind)) : origin.api);
    if (!start.detail.empty() && start.detail != step.what) step.what.append(" ").append(start.detail);
    if (!origin.label.empty()) step.what += ' ' + origin.label;
    if (!is_users(ticket.site)) return;
    const bool by_line = ticket.site->where.ends_with(':' + std::to_string(origin.line));
    step.where = by_line ? origin.file : ticket.site->where;
    step.line = by_line ? origin.line : 0;
  }

  void action(const Action& action) override {
    TraceStep& step = steps_->back();
    if (action.kind == Action::Kind::Print) step.output += action.text;
    if (action.kind == Action::Kind::Throw) {
      step.error = without_folder(std::string(first_line(action.failure->message)), folder_);
    }
  }

  void end(Nanos at) override {
    TraceStep& step = steps_->back();
    step.end = at;
    // How many ticks Node's library takes for itself differs from release to release.
    if (is_library_drain_ && step.output.empty() && step.error.empty()) steps_->pop_back();
  }

 private:
  TraceStep& add(Nanos at, std::string what) {
    TraceStep& step = steps_->emplace_back();
    step.iteration = phase_.iteration;
    step.phase = name_of(phase_.phase);
    step.at = at;
    step.what = std::move(what);
    return step;
  }

  std::vector<TraceStep>* steps_;
  std::string folder_;
  PhaseStart phase_;
  bool is_library_drain_ = false;
};

/// Null if there is none.
const char* difference(const TraceStep& a, const TraceStep& b) {
  if (a.what != b.what || a.where != b.where) return "in what runs";
  if (a.output != b.output) return "in its output";
  if (a.error != b.error) return "in its error";
  if (a.phase != b.phase || a.iteration != b.iteration) return "in its turn of the loop";
  return a.at != b.at || a.end != b.end ? "in its time" : nullptr;
}

void show_step(std::vector<std::string>& lines, char mark, const TraceStep& step, const TraceStep& other) {
  std::string title = step.what;
  if (!step.where.empty()) title += " (" + step.where + (step.line == 0 ? "" : ':' + std::to_string(step.line)) + ')';
  const std::string margin{mark, ' '};
  const std::string start = margin + padded(std::to_string(step.iteration), 5) + ' ' + padded(printable(step.phase), 8);
  lines.push_back(start + padded(exact_ms(step.at) + '-' + exact_ms(step.end), 17) + ' ' + printable(title));
  if (!step.output.empty()) lines.push_back(margin + "      prints " + excerpt(step.output, other.output));
  if (!step.error.empty()) lines.push_back(margin + "      throws " + excerpt(step.error, other.error));
}

void show_rest(std::vector<std::string>& lines, char mark, std::span<const TraceStep> own,
               std::span<const TraceStep> other) {
  for (std::size_t index = 0; index < std::min(own.size(), kStepsAfter); ++index) {
    show_step(lines, mark, own[index], index < other.size() ? other[index] : TraceStep{});
  }
  if (own.size() < kStepsAfter) lines.push_back(mark + std::string(" the run ends"));
}

}  // namespace

StepsOfRun trace_steps(Subject& subject, const Settings& settings, const Schedule& schedule,
                       const std::string& folder) {
  StepsOfRun traced;
  StepCollector collector(traced.steps, folder);
  traced.result = Recorder(collector).record(subject, settings, schedule);
  return traced;
}

std::vector<std::string> show_divergence(const std::vector<TraceStep>& expected, const std::vector<TraceStep>& actual) {
  const auto [was, is] = std::mismatch(expected.begin(), expected.end(), actual.begin(), actual.end(),
                                       [](const auto& a, const auto& b) { return difference(a, b) == nullptr; });
  if (was == expected.end() && is == actual.end()) return {};
  const auto index = static_cast<std::size_t>(is - actual.begin());
  const char* const how = was == expected.end() || is == actual.end() ? "in its length" : difference(*was, *is);
  std::vector<std::string> lines{"first at entry " + with_commas(index + 1) + ", " + how + " (- expected, + actual):",
                                 "  iter  phase   ms                callback"};
  for (std::size_t before = index - std::min(index, kStepsBefore); before < index; ++before) {
    show_step(lines, ' ', actual[before], {});
  }
  show_rest(lines, '-', {was, expected.end()}, {is, actual.end()});
  show_rest(lines, '+', {is, actual.end()}, {was, expected.end()});
  return lines;
}

std::string excerpt(std::string_view text, std::string_view other) {
  if (text.size() <= kExcerptBytes) return json_quote(text);
  const std::size_t shared = shared_bytes(text, other);
  std::size_t start = 0;
  while (start + kBytesBefore < shared) start += first_character(text.substr(start)).bytes;
  std::size_t end = start;
  while (end < std::min(text.size(), start + kExcerptBytes)) end += first_character(text.substr(end)).bytes;
  return (start > 0 ? "..." : "") + json_quote(text.substr(start, end - start)) + (end < text.size() ? "..." : "");
}

}  // namespace loopsim
