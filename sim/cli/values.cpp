#include "cli/values.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>

#include "base/error.hpp"
#include "io/profile.hpp"
#include "report/text.hpp"
#include "scenario/json_text.hpp"

namespace loopsim {
namespace {

template <class Number>
std::optional<Number> number_in(std::string_view text, Number low, Number high) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc{} && end == text.data() + text.size() && number >= low && number <= high) return number;
  return std::nullopt;
}

std::optional<Nanos> duration_in(std::string_view text) {
  const auto ms = number_in(text, 0.0, kMaxDurationMs);
  return ms ? std::optional(from_ms(*ms)) : std::nullopt;
}

std::string milliseconds() {
  return "a number of milliseconds from 0 to " + std::to_string(static_cast<std::int64_t>(kMaxDurationMs)) +
         ", with no unit";
}

[[noreturn]] void refuse(std::string_view text, const std::string& wanted, const std::string& hint = "") {
  throw InputError("expected " + wanted + ", not " + json_quote(text) + hint);
}

}  // namespace

std::uint64_t parse_count(std::string_view text, std::uint64_t low, std::uint64_t high) {
  if (const auto count = number_in(text, low, high)) return *count;
  refuse(text, "a whole number from " + std::to_string(low) + " to " + std::to_string(high));
}

Nanos parse_ms(std::string_view text) {
  if (const auto duration = duration_in(text)) return *duration;
  refuse(text, milliseconds());
}

Latency parse_latency(std::string_view text) {
  if (const auto fixed = duration_in(text)) return {*fixed, *fixed};
  const std::size_t dash = text.find('-');
  const auto low = duration_in(text.substr(0, dash));
  const auto high = dash == std::string_view::npos ? std::nullopt : duration_in(text.substr(dash + 1));
  if (!low || !high) refuse(text, milliseconds() + ", or a range such as 1-20");
  if (*low > *high) refuse(text, "a range with its low end first");
  return {*low, *high};
}

std::vector<NodeVersion> parse_nodes(std::string_view text) {
  if (text == "all") return {std::from_range, list_simulated_majors()};
  std::vector<NodeVersion> nodes;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    const auto node = parse_node_version(text.substr(start, end - start));
    if (!node) refuse(text, "a version such as 24 or 26.10, a list such as 18,24, or all");
    nodes.push_back(*node);
    start = end + 1;
  }
  return nodes;
}

Schedule parse_schedule(std::string text) {
  std::erase_if(text, [](unsigned char byte) { return std::isspace(byte) != 0; });
  return decode_schedule(text);
}

void require_choice(std::string_view text, const std::vector<std::string>& choices) {
  if (std::find(choices.begin(), choices.end(), text) != choices.end()) return;
  refuse(text, listed(choices, "or"), nearest_choice(text, choices));
}

std::string nearest_choice(std::string_view text, const std::vector<std::string>& choices) {
  return suggestion(text, std::vector<std::string_view>(choices.begin(), choices.end()));
}

}  // namespace loopsim
