#include "confirm/bounds.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

namespace loopsim {
namespace {

/// Thousands of timers that wait at once would imply a bound for each pair.
constexpr std::size_t kMostImpliedGaps = 1'000'000;
constexpr std::size_t kMostGapsWithMargins = 400;

/// Readings never fall, so of the gaps that share their earlier reading, few say anything new.
std::vector<Gap> essential(std::vector<Gap> gaps) {
  const auto key = [](const Gap& gap) {
    return gap.is_deadline() ? std::tuple(gap.to, true, ~gap.from, -gap.ms)
                             : std::tuple(gap.from, false, gap.to, -gap.ms);
  };
  std::sort(gaps.begin(), gaps.end(), [&](const Gap& one, const Gap& other) { return key(one) < key(other); });
  std::vector<Gap> kept;
  for (const Gap& gap : gaps) {
    const bool is_like_last = !kept.empty() && kept.back().is_deadline() == gap.is_deadline() &&
                              std::get<0>(key(kept.back())) == std::get<0>(key(gap));
    if (is_like_last ? gap.ms > kept.back().ms : gap.ms > 0 || gap.is_deadline()) kept.push_back(gap);
  }
  return kept;
}

/// Adds the order of the readings, and the declared work between them.
std::vector<Gap> with_work(std::vector<Gap> gaps, const Course& course) {
  const auto work = [&course](std::uint32_t from, std::uint32_t to) {
    return Gap{from, to, (course.declared[to] - course.declared[from]) / kMillisecond};
  };
  std::vector<std::uint32_t> readings;
  for (std::size_t index = 0, count = gaps.size(); index < count; ++index) {
    const Gap gap = gaps[index];
    readings.insert(readings.end(), {gap.from, gap.to});
    if (gap.is_deadline()) gaps.push_back(work(gap.to, gap.from));
  }
  std::sort(readings.begin(), readings.end());
  readings.erase(std::unique(readings.begin(), readings.end()), readings.end());
  for (std::size_t index = 1; index < readings.size(); ++index)
    gaps.push_back(work(readings[index - 1], readings[index]));
  return gaps;
}

/// The gaps between one reading and earlier ones, by the earlier.
struct Window {
  std::map<std::uint32_t, std::int64_t> after;
  std::map<std::uint32_t, std::int64_t> before;
};
using Windows = std::map<std::uint32_t, Window>;

void narrow(Windows& windows, const Gap& gap) {
  auto& side = gap.is_deadline() ? windows[gap.from].before : windows[gap.to].after;
  std::int64_t& ms = side.try_emplace(std::min(gap.from, gap.to), gap.ms).first->second;
  ms = std::max(ms, gap.ms);
}

/// Eliminates the readings from last to first. Nothing if the gaps contradict one another.
std::optional<Windows> solve(const std::vector<Gap>& gaps) {
  Windows windows;
  for (const Gap& gap : gaps) narrow(windows, gap);
  std::size_t implied = 0;
  for (auto window = windows.rbegin(); window != windows.rend() && implied < kMostImpliedGaps; ++window) {
    for (const auto& [from, least] : window->second.after) {
      for (const auto& [to, lead] : window->second.before) {
        if (from == to && least + lead > 0) return {};
        if (from != to) narrow(windows, {from, to, least + lead});
        ++implied;
      }
    }
  }
  return windows;
}

/// A millisecond at a time and in turns, so that deadlines share what room there is.
void add_margins(std::vector<Gap>& gaps, int margin_ms) {
  if (gaps.size() > kMostGapsWithMargins) return;
  for (int round = 0; round < margin_ms; ++round) {
    for (Gap& gap : gaps) {
      if (!gap.is_deadline()) continue;
      ++gap.ms;
      if (!solve(gaps)) --gap.ms;
    }
  }
}

}  // namespace

std::vector<std::vector<Bound>> bounds_of(const Course& course, int margin_ms) {
  std::vector<Gap> gaps = with_work(essential(course.gaps), course);
  add_margins(gaps, margin_ms);
  std::vector<std::vector<Bound>> bounds(course.waypoints.size());
  for (const auto& [reading, window] : solve(gaps).value_or(Windows{})) {
    for (const auto& [earlier, ms] : window.after) bounds[reading].push_back({earlier, false, ms});
    for (const auto& [earlier, ms] : window.before) bounds[reading].push_back({earlier, true, -ms});
  }
  return bounds;
}

double risk_of(const Course& course) {
  double risk = 0;
  for (const Gap& gap : essential(course.gaps)) {
    if (!gap.is_deadline()) continue;
    const double room_ms = static_cast<double>(1 - gap.ms) - to_ms(course.declared[gap.from] - course.declared[gap.to]);
    risk += (gap.from - gap.to) / std::max(room_ms * room_ms, 0.01);
  }
  return risk;
}

}  // namespace loopsim
