#include "report/html.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <nlohmann/json.hpp>
#include <set>
#include <streambuf>
#include <string>
#include <utility>
#include <vector>

#include "report/explore_report.hpp"
#include "report/html_page.hpp"
#include "report/run_report.hpp"

namespace loopsim {
namespace {

using nlohmann::json;

// A browser has to hold the whole page. docs/viewer.md states these limits.
constexpr std::uint64_t kMostCallbacks = 250'000;
constexpr std::uint64_t kMostCallbacksOfCutRun = 10'000;
constexpr std::size_t kMostTraces = 1'000;
constexpr std::size_t kTracesMeasured = 4;
constexpr std::size_t kMostTraceBytes = std::size_t{48} << 20U;
constexpr std::uintmax_t kMostSourceBytes = std::uintmax_t{4} << 20U;

/// A stream that only counts what it is given.
class ByteCounter final : std::streambuf {
 public:
  std::ostream stream{this};
  std::size_t bytes = 0;

 private:
  std::streamsize xsputn(const char* /*text*/, std::streamsize count) override {
    bytes += static_cast<std::size_t>(count);
    return count;
  }
};

RunResult trace_start(Subject& subject, Settings settings, const Schedule& schedule, const ReportContext& context,
                      std::uint64_t most_callbacks, std::ostream& out) {
  settings.limits.callbacks = std::min(settings.limits.callbacks, most_callbacks);
  return report_run(subject, settings, schedule, context, TraceFormat::Json, out);
}

json program_sources(const std::filesystem::path& entry, std::set<std::string> names) {
  names.insert(entry.filename());
  json sources = json::object();
  for (const std::string& name : names) {
    const std::filesystem::path path = entry.parent_path() / name;
    std::error_code error;  // Anything but a regular file has the largest size.
    if (std::filesystem::file_size(path, error) > kMostSourceBytes) continue;
    if (std::ifstream file(path, std::ios::binary); file) {
      sources[name] = std::string(std::istreambuf_iterator<char>(file), {});
    }
  }
  return sources;
}

/// `write_report` takes a context, and returns what the viewer needs to know of it besides the sources.
template <class WriteReport>
void write_page(ReportContext context, std::string_view scenario_text, std::ostream& out, WriteReport write_report) {
  std::set<std::string> files;
  if (scenario_text.empty()) context.files_named = &files;
  open_page(out);
  json extras = write_report(context);
  if (scenario_text.empty()) {
    // Node follows links, so a trace names files from where the entry really is.
    const std::filesystem::path entry = std::filesystem::weakly_canonical(context.input);
    extras["entry"] = entry.filename();
    extras["files"] = program_sources(entry, std::move(files));
  } else {
    extras["scenario"] = scenario_text;
  }
  close_page(extras.dump(-1, ' ', false, json::error_handler_t::replace), out);
}

/// Traces of one input are much alike in size, so a few of each version tell how many fit.
std::size_t traces_that_fit(std::span<const Findings> versions, const ReportContext& context) {
  std::size_t bytes = 1;
  for (const Findings& version : versions) {
    const std::vector<Outcome>& outcomes = version.exploration.outcomes;
    std::size_t largest = 0;
    for (std::size_t index = 0; index < outcomes.size(); index += 1 + outcomes.size() / kTracesMeasured) {
      ByteCounter size;
      const Schedule& schedule = outcomes[index].schedule;
      if (trace_start(*version.subject, version.settings, schedule, context, kMostCallbacks, size.stream).ending.cut) {
        return 0;
      }
      largest = std::max(largest, size.bytes);
    }
    bytes += largest;
  }
  return std::min(kMostTraceBytes / bytes, kMostTraces);
}

}  // namespace

RunResult write_run_html(Subject& subject, const Settings& settings, const Schedule& schedule,
                         const ReportContext& context, std::string_view scenario_text, std::ostream& out) {
  RunResult whole = run(subject, settings, schedule);
  const auto& cut = whole.ending.cut;
  write_page(context, scenario_text, out, [&](const ReportContext& own) {
    const std::uint64_t most_callbacks = cut ? kMostCallbacksOfCutRun : kMostCallbacks;
    const auto shown_cut = trace_start(subject, settings, schedule, own, most_callbacks, out).ending.cut;
    json extras = json::object();
    if (shown_cut && !cut) {
      extras["rest"] = {{"exit_code", whole.ending.exit_code}};
    } else if (shown_cut && shown_cut->limit != cut->limit) {
      extras["rest"] = {{"limit", cut->limit}};
    }
    return extras;
  });
  return whole;
}

void write_exploration_html(std::span<const Findings> versions, const ReportContext& context,
                            std::string_view scenario_text, std::ostream& out) {
  JsonDetail detail;
  detail.traces = traces_that_fit(versions, context);
  detail.explanations = std::max(detail.explanations, detail.traces);
  write_page(context, scenario_text, out, [&](const ReportContext& own) {
    write_exploration_json(versions, own, out, detail);
    return json::object();
  });
}

}  // namespace loopsim
