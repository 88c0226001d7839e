#include "support.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include "base/random.hpp"
#include "report/explore_report.hpp"
#include "report/text.hpp"

namespace loopsim::test {
namespace {

std::string squeezed(std::string_view text) {
  std::string words;
  for (const char byte : text) {
    const bool is_space = byte == ' ' || byte == '\n';
    if (!is_space || !words.ends_with(' ')) words += is_space ? ' ' : byte;
  }
  return words;
}

std::string draw_steps(Random& random, int depth, int& prints) {
  constexpr std::array<std::string_view, 8> kOps{R"("setTimeout","ms":1)",
                                                 R"("setTimeout","ms":3)",
                                                 R"("setImmediate")",
                                                 R"("nextTick")",
                                                 R"("promise")",
                                                 R"("stat")",
                                                 R"("readFile","latency":2)",
                                                 R"("setInterval","ms":2,"times":2)"};
  std::string steps = "\"line " + std::to_string(++prints) + "\"";
  if (random.one_in(5)) steps += R"(,{"op":"busy","ms":1.5})";
  for (std::uint64_t left = depth == 0 ? 2 : random.below(2); left > 0 && depth < 2; --left) {
    steps.append(",{\"op\":").append(kOps[random.below(kOps.size())]).append(",\"then\":[");
    steps.append(draw_steps(random, depth + 1, prints)).append("]}");
  }
  return steps;
}

}  // namespace

Case::Case(std::string_view steps, NodeVersion node)
    : scenario(parse_scenario("{\"main\":[" + std::string(steps) + "]}", "case.json")),
      subject(make_subject(scenario)) {
  settings.profile = nearest_profile(node);
  context.input = "case.json";
  context.replay = {"loopsim", "run", "case.json"};
}

std::string Case::trace(TraceFormat format, const Schedule& schedule) {
  std::ostringstream out;
  report_run(*subject, settings, schedule, context, format, out);
  return out.str();
}

Findings Case::explore() {
  ExploreOptions options;
  options.seeds = 200;
  return assess(*subject, settings, options.stall, loopsim::explore(*subject, settings, options));
}

std::string Case::explore_text() {
  const Findings findings = explore();
  std::ostringstream out;
  write_exploration_text({&findings, 1}, context, out);
  return out.str();
}

std::string random_steps(std::uint64_t seed) {
  Random random(seed);
  int prints = 0;
  return draw_steps(random, 0, prints);
}

bool says(std::string_view text, std::string_view part) {
  return squeezed(text).find(squeezed(part)) != std::string::npos;
}

std::size_t widest_line(std::string_view text) {
  std::size_t widest = 0;
  for (const std::string_view line : lines_of(text)) {
    if (!says(line, "Replay: ")) widest = std::max(widest, width_of(line));
  }
  return widest;
}

}  // namespace loopsim::test
