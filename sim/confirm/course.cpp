#include "confirm/course.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "loop/loop.hpp"
#include "timing/concrete.hpp"

namespace loopsim {
namespace {

using Kind = Waypoint::Kind;

constexpr std::size_t kMostWaypoints = 200'000;

/// A concrete clock that takes notes. It ignores anchors, so each reading can carry its waypoint as one, and every
/// comparison then says which two readings it is about.
class Surveyor final : public ConcreteTiming, public Observer {
 public:
  explicit Surveyor(const Schedule& schedule)
      : ConcreteTiming(schedule, [this](Instant from, Instant until, const IoStep* step) {
          if (step == nullptr)
            course_.waypoints[last() - (pass_is_unread_ ? 1 : 0)].pause += until.offset - from.offset;
        }) {
    is_steady_ = false;
    course_.schedule = schedule;
    add(Kind::Begin);
  }

  [[nodiscard]] bool is_full() const { return course_.waypoints.size() >= kMostWaypoints; }

  Course finish_course() {
    course_.duration = elapsed();
    // The process may exit while trips are under way, and must not see them end.
    for (const auto& [job, trip] : trips_) course_.gates.push_back({trip.number, TripPoint::End, after_poll_});
    return std::move(course_);
  }

  Instant take_loop_reading() override {
    const Nanos time = ConcreteTiming::take_loop_reading().offset;
    const bool is_pass = std::exchange(pass_is_unread_, false);
    const std::uint32_t reading = is_pass ? last() : add(Kind::Reading);
    course_.waypoints[reading].value = time / kMillisecond;
    native_timer_is_next_ = is_pass;
    if (const auto due = std::exchange(awaited_timer_, std::nullopt)) note_order(*due, {time, reading});
    return {time, reading};
  }

  Instant take_poll(const std::optional<Wake>& wake) override {
    const Instant time = ConcreteTiming::take_poll(wake);
    previous_poll_ = std::exchange(poll_, add(Kind::Poll));
    poll_stage_ = PollStage::Collecting;
    if (wake && wake->is_timeout) {
      course_.waypoints[poll_].sleeps = true;
      course_.waypoints[poll_].pause = std::exchange(course_.waypoints[poll_ - 1].pause, 0);
      awaited_timer_ = wake->at;
    }
    return time;
  }

  Nanos read_program_clock(ClockKind kind) override {
    const Nanos value = ConcreteTiming::read_program_clock(kind);
    course_.needs_pauses = course_.needs_pauses || kind != ClockKind::Wall;
    if (kind != ClockKind::Wall) return value;
    const Nanos lead = floor_to_ms(value) - floor_to_ms(now().offset);
    if (date_ != 0 && lead < date_lead_) course_.waypoints[date_].aligns = true;
    date_ = add(Kind::Date, value / kMillisecond);
    date_lead_ = lead;
    return value;
  }

  Instant finish(const IoStep& step) override {
    if (step.owner >= kFirstNetworkOwner) {
      course_.needs_pauses = true;
    } else if (step.stalls > 0) {
      if (step.cost == Cost::SystemCall) {
        note_effect(trips_[step.handle]);
      } else {
        note_start(step);
      }
    }
    return ConcreteTiming::finish(step);
  }

  void phase_began(std::uint64_t /*iteration*/, Phase phase, Nanos /*at*/) override {
    close_poll();
    // libuv reads its clock for every timers pass, and once if it finds the loop dead.
    const bool is_stillborn = std::exchange(phase_, phase) == Phase::Main && phase == Phase::Exit;
    if (phase == Phase::Timers || is_stillborn) add(Kind::Reading);
    pass_is_unread_ = phase == Phase::Timers;
  }

  void became_ready(Task task, Nanos /*at*/) override {
    if (task.kind == TaskKind::Job) close_poll();
  }

  void began(Task task, Nanos /*at*/, std::string_view /*detail*/) override {
    if (task.kind == TaskKind::Main) {
      // What loads an ES module is no part of the course.
      course_.waypoints.resize(1);
      course_.declared.resize(1);
      poll_ = 0;
      poll_stage_ = PollStage::Closed;
    } else if (task.kind == TaskKind::Net && phase_ == Phase::Poll) {
      note_socket();
    }
  }

  void printed(std::string_view text, Nanos /*at*/) override {
    if (!text.empty()) add(Kind::Print, printed_ += static_cast<std::int64_t>(text.size()));
  }

  /// The injector cannot see a synchronous call, so the pool's calls go before the last waypoint or after the next.
  void blocked(std::string_view what, Nanos /*from*/, Nanos /*until*/) override {
    if (what == "busy") return;
    course_.waypoints.back().gates_after = gate_count();
    after_call_ = arrival_at(course_.waypoints.size());
  }

  void trip_finished(const Trip& trip) override {
    const RunningTrip running = trips_.extract(trip.job).mapped();
    // Of a trip's later calls, only the one before the close can be held.
    for (std::size_t call = 1; call < running.calls.size(); ++call) {
      course_.gates[running.calls[call]].is_passed = call + 2 == running.calls.size() ? 0 : 1;
    }
    course_.gates.push_back({running.number, TripPoint::End, after_poll_});
    has_untaken_trips_ = true;
  }

 private:
  enum class PollStage : std::uint8_t { Collecting, ServingSockets, Closed };
  struct RunningTrip {
    std::uint32_t number = 0;
    std::vector<std::uint32_t> calls;  ///< Their gates.
  };

  [[nodiscard]] std::uint32_t last() const { return static_cast<std::uint32_t>(course_.waypoints.size() - 1); }
  [[nodiscard]] std::uint32_t gate_count() const { return static_cast<std::uint32_t>(course_.gates.size()); }

  std::uint32_t add(Kind kind, std::int64_t value = 0) {
    course_.waypoints.push_back({.kind = kind, .value = value});
    course_.declared.push_back(declared_);
    return last();
  }

  bool decide_not_after(Instant first, Instant second) override {
    const bool holds = first.offset <= second.offset;
    note_order(holds ? first : second + 1, holds ? second : first);
    // Node reads the clock again when its native timer fires.
    if (std::exchange(native_timer_is_next_, false) && holds) add(Kind::Reading);
    return holds;
  }

  void note_order(Instant first, Instant second) {
    if (first.anchor == kOrigin || second.anchor == kOrigin || first.anchor == second.anchor) return;
    const auto past_reading = [this](Instant instant) {
      return instant.offset - course_.waypoints[instant.anchor].value * kMillisecond;
    };
    course_.gaps.push_back({static_cast<std::uint32_t>(first.anchor), static_cast<std::uint32_t>(second.anchor),
                            ceil_to_ms(past_reading(first) - past_reading(second)) / kMillisecond});
  }

  void note_start(const IoStep& step) {
    trips_[step.handle] = {course_.trips++, {}};
    if (step.also_after) return;
    if (poll_stage_ == PollStage::Collecting) close_poll();
    add(Kind::Submit, course_.trips);
  }

  void note_effect(RunningTrip& trip) {
    trip.calls.push_back(gate_count());
    course_.gates.push_back(
        {trip.number, trip.calls.size() == 1 ? TripPoint::Start : TripPoint::Transfer, after_call_});
  }

  /// The kernel lists descriptors as they become ready, so the pool must signal as late, or as early, as it can.
  void note_socket() {
    Waypoint& poll = course_.waypoints[poll_];
    if (poll_stage_ == PollStage::Collecting) {
      poll.gates_before = gate_count();
      poll_stage_ = PollStage::ServingSockets;
      for (std::uint32_t index = course_.waypoints[previous_poll_].gates_before_taking; index < gate_count(); ++index) {
        if (course_.gates[index].point == TripPoint::End) course_.gates[index].progress = arrival_at(poll_);
      }
      if (!has_untaken_trips_) close_poll();
    } else if (poll_stage_ == PollStage::Closed && poll.takes) {
      for (std::uint32_t index = previous_poll_; index < poll_; ++index) {
        course_.waypoints[index].gates_after = poll.gates_before;
      }
    }
  }

  void close_poll() {
    if (poll_stage_ == PollStage::Closed) return;
    Waypoint& poll = course_.waypoints[poll_];
    if (poll_stage_ == PollStage::Collecting) poll.gates_before = gate_count();
    poll.gates_before_taking = gate_count();
    poll.takes = std::exchange(has_untaken_trips_, false);
    poll_stage_ = PollStage::Closed;
    after_poll_ = departure_from(poll_);
  }

  Course course_;
  std::map<HandleId, RunningTrip> trips_;
  Phase phase_ = Phase::Main;
  PollStage poll_stage_ = PollStage::Closed;
  std::uint32_t poll_ = 0;
  std::uint32_t previous_poll_ = 0;
  std::uint32_t after_poll_ = 0;
  std::uint32_t after_call_ = 0;
  std::uint32_t date_ = 0;
  Nanos date_lead_ = 0;  ///< How far the wall clock was ahead of the loop's.
  std::int64_t printed_ = 0;
  std::optional<Instant> awaited_timer_;
  bool pass_is_unread_ = false;
  bool native_timer_is_next_ = false;
  bool has_untaken_trips_ = false;
};

}  // namespace

Course chart_course(Subject& subject, const Settings& settings, const Schedule& schedule) {
  Surveyor surveyor(schedule);
  Loop loop(subject, Subject::Purpose::Explore, settings, surveyor, &surveyor);
  while (!loop.is_over() && !surveyor.is_full()) loop.step();
  return surveyor.finish_course();
}

}  // namespace loopsim
