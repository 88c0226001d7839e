#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "timing/schedule.hpp"

namespace loopsim {

/// The largest whole number that a JSON report can hand to JavaScript exactly.
inline constexpr std::uint64_t kMaxCount = (std::uint64_t{1} << 53U) - 1;

// Each reads an option's value, or throws InputError with the cause.

std::uint64_t parse_count(std::string_view text, std::uint64_t low, std::uint64_t high = kMaxCount);
Nanos parse_ms(std::string_view text);
/// "5" or "1-20".
Latency parse_latency(std::string_view text);
/// "24", "10,18,24" or "all".
std::vector<NodeVersion> parse_nodes(std::string_view text);
/// White space, which copying from a log or a file adds, is left out.
Schedule parse_schedule(std::string text);
void require_choice(std::string_view text, const std::vector<std::string>& choices);

/// Such as `; did you mean "json"?`, or nothing if none is close.
std::string nearest_choice(std::string_view text, const std::vector<std::string>& choices);

}  // namespace loopsim
