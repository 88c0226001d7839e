#include "timing/witness.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>

#include "timing/zone.hpp"

namespace loopsim {
namespace {

constexpr std::size_t kMostLatenciesTried = 16;
constexpr Nanos kShortHold = 10 * kMicrosecond;

/// What is free to choose before the earliest times follow.
struct Plan {
  Nanos start = 0;
  bool is_in_microseconds = true;  ///< That makes a shorter schedule, and one that a trace can show.
  std::vector<std::pair<Anchor, Nanos>> least_shifts;
};

/// How far each anchor is from where its instants put it.
struct Solution {
  std::vector<Nanos> shifts;
  Nanos delay = 0;
  std::vector<Span> holds;

  [[nodiscard]] Nanos time(Instant instant) const { return shifts[instant.anchor] + instant.offset; }
  [[nodiscard]] Nanos natural(const Path::Step& step) const {
    return std::max(time(step.after), time(step.also_after));
  }
};

Nanos round_up(Nanos time, Nanos unit) { return time + (unit - time % unit) % unit; }

class Solver {
 public:
  explicit Solver(const Path& path) : start_(path.start()), facts_(path.facts()), bases_(start_.anchor + 1) {
    edges_.reserve(2 * facts_.size());
    steps_.reserve(facts_.size());
    bases_.reserve(facts_.size() + bases_.size());
    for (const Path::Fact* fact : facts_) {
      if (const auto* step = std::get_if<Path::Step>(fact)) {
        steps_.push_back(step);
        define(step->at);
        link(step->after, step->at, Rounding::None);
        if (step->also_after.anchor != step->after.anchor || step->also_after.offset > step->after.offset) {
          link(step->also_after, step->at, Rounding::None);
        }
      } else if (const auto* reading = std::get_if<Path::LoopReading>(fact)) {
        define(reading->value);
        link(reading->time + (1 - kMillisecond), reading->value, Rounding::Whole);
        link(reading->value, reading->time, Rounding::None);
      } else if (const auto* order = std::get_if<Path::Order>(fact)) {
        link(order->first, order->second, Rounding::Resolution);
      }
    }
    for (Edge& edge : edges_) edge.rounding = is_reading(edge.to) ? Rounding::Whole : edge.rounding;
    group_edges();
  }

  std::optional<Witness> best() {
    plan_.start = start_.offset;
    best_ = solve(plan_);
    if (!best_) {
      plan_.is_in_microseconds = false;
      best_ = solve(plan_);
    }
    if (!best_) return {};
    try_longer_latencies();
    try_other_starts();
    return Witness{schedule_of(*best_), best_->delay};
  }

 private:
  enum class Rounding : std::uint8_t { None, Resolution, Whole };
  struct Edge {
    Anchor from;
    Anchor to;
    Nanos lead;
    Rounding rounding;
  };

  void define(Instant instant) {
    bases_.resize(instant.anchor + 1);
    bases_[instant.anchor] = instant.offset;
  }
  void link(Instant first, Instant second, Rounding rounding) {
    edges_.push_back({first.anchor, second.anchor, first.offset - second.offset, rounding});
    if (rounding != Rounding::Whole) return;
    readings_.resize(second.anchor + 1);
    readings_[second.anchor] = true;
  }
  /// A counting sort by `from`, which keeps their order otherwise.
  void group_edges() {
    first_edge_.assign(bases_.size() + 2, 0);
    for (const Edge& edge : edges_) ++first_edge_[edge.from + 2];
    std::partial_sum(first_edge_.begin(), first_edge_.end(), first_edge_.begin());
    std::vector<Edge> grouped(edges_.size());
    for (const Edge& edge : edges_) grouped[first_edge_[edge.from + 1]++] = edge;
    edges_ = std::move(grouped);
  }
  [[nodiscard]] bool is_reading(Anchor anchor) const { return anchor < readings_.size() && readings_[anchor]; }

  /// The least solution, found by raising what is too early. Nearly all edges lead forward, so lowest goes first.
  [[nodiscard]] std::optional<Solution> solve(const Plan& plan) const {
    Solution solution;
    std::vector<Nanos>& shifts = solution.shifts;
    shifts.resize(bases_.size());
    std::transform(bases_.begin(), bases_.end(), shifts.begin(), std::negate());
    shifts[start_.anchor] = plan.start - start_.offset;
    for (const auto& [anchor, shift] : plan.least_shifts) shifts[anchor] = std::max(shifts[anchor], shift);

    std::priority_queue<Anchor, std::vector<Anchor>, std::greater<>> raised;
    std::vector<std::uint8_t> is_raised(bases_.size());
    Anchor unvisited = 0;
    // Only a contradiction keeps raising for ever.
    for (std::size_t patience = 200 * bases_.size() + 10'000; !raised.empty() || unvisited < bases_.size();) {
      if (--patience == 0) return {};
      const Anchor from = raised.empty() ? unvisited++ : raised.top();
      if (!raised.empty()) raised.pop();
      is_raised[from] = 0;
      for (std::size_t index = first_edge_[from]; index < first_edge_[from + 1]; ++index) {
        const Edge& edge = edges_[index];
        if (shifts[from] + edge.lead <= shifts[edge.to]) continue;
        Nanos time = shifts[from] + edge.lead + bases_[edge.to];
        if (edge.rounding == Rounding::Whole) time = round_up(time, kMillisecond);
        if (edge.rounding == Rounding::Resolution && plan.is_in_microseconds) time = round_up(time, kMicrosecond);
        shifts[edge.to] = time - bases_[edge.to];
        if (edge.to >= unvisited || is_raised[edge.to] != 0) continue;
        is_raised[edge.to] = 1;
        raised.push(edge.to);
      }
    }
    add_up_holds(solution);
    return solution;
  }

  void add_up_holds(Solution& solution) const {
    solution.holds.reserve(steps_.size());
    for (const Path::Step* step : steps_) {
      const Span hold{solution.natural(*step) + step->leeway, solution.time(step->at)};
      if (hold.length() > 0) solution.holds.push_back(hold);
    }
    std::sort(solution.holds.begin(), solution.holds.end(),
              [](Span one, Span two) { return std::pair(one.from, one.until) < std::pair(two.from, two.until); });
    Nanos covered = 0;
    for (const Span hold : solution.holds) {
      solution.delay += std::max(hold.until, covered) - std::max(hold.from, covered);
      covered = std::max(covered, hold.until);
    }
  }

  void consider(Plan plan) {
    std::optional<Solution> solution = solve(plan);
    if (!solution || solution->delay + kShortHold >= best_->delay) return;
    best_ = std::move(solution);
    plan_ = std::move(plan);
  }

  /// A latency nearer the top of its range costs nothing, and may spare a later hold.
  void try_longer_latencies() {
    std::size_t tried = 0;
    for (const Path::Step* step : steps_) {
      if (step->leeway == 0 || best_->delay < kShortHold || ++tried > kMostLatenciesTried) continue;
      const Nanos time = best_->time(step->at);
      const auto next = std::find_if(best_->holds.begin(), best_->holds.end(),
                                     [time](Span hold) { return hold.from >= time && hold.length() > kShortHold; });
      if (next == best_->holds.end()) continue;
      const Nanos latest = best_->natural(*step) + step->leeway;
      for (const Nanos extra : {next->length(), best_->delay}) {
        Plan plan = plan_;
        plan.least_shifts.emplace_back(step->at.anchor, std::min(time + extra, latest) - step->at.offset);
        consider(std::move(plan));
      }
    }
  }

  /// The first hold may only be there to reach the next millisecond, which another start does for nothing.
  void try_other_starts() {
    if (best_->delay < 2 * kShortHold) return;
    const Nanos nearer = plan_.start + best_->holds.front().length() - kShortHold;
    for (const Nanos start : {std::clamp<Nanos>(nearer, 0, kMillisecond - kShortHold), Nanos{0}}) {
      Plan plan = plan_;
      plan.start = start;
      consider(std::move(plan));
    }
  }

  [[nodiscard]] Schedule schedule_of(const Solution& solution) const {
    Schedule schedule;
    schedule.start = solution.time(start_);
    for (const Path::Step* step : steps_) {
      const Nanos time = solution.time(step->at);
      if (time > solution.natural(*step)) schedule.holds.push_back({step->owner, step->index, time});
    }
    std::sort(schedule.holds.begin(), schedule.holds.end());
    for (const Path::Fact* fact : facts_) {
      if (const auto* choice = std::get_if<Answer>(fact)) schedule.choices.push_back(*choice);
      const auto* reading = std::get_if<Path::ProgramReading>(fact);
      if (reading == nullptr) continue;
      const Nanos plain = std::max(plain_reading(reading->kind, solution.time(reading->time)), reading->least);
      if (reading->answer.value != plain) schedule.clock_readings.push_back(reading->answer);
    }
    return schedule;
  }

  Instant start_;
  std::vector<const Path::Fact*> facts_;
  std::vector<const Path::Step*> steps_;
  std::vector<Nanos> bases_;  ///< By anchor.
  std::vector<bool> readings_;
  std::vector<Edge> edges_;
  std::vector<std::size_t> first_edge_;
  Plan plan_;
  std::optional<Solution> best_;
};

}  // namespace

std::optional<Witness> find_witness(const Path& path) { return Solver(path).best(); }

}  // namespace loopsim
