#include "explore/run.hpp"

#include "base/error.hpp"
#include "loop/loop.hpp"
#include "timing/concrete.hpp"

namespace loopsim {
namespace {

constexpr std::size_t kMostMarks = 16;

std::uint8_t mark_of(const Loop& loop) { return static_cast<std::uint8_t>(loop.order()); }
std::uint16_t checksum_of(const Loop& loop) { return static_cast<std::uint16_t>(loop.order() >> 8U); }

Trail run_leaving_trail(Loop& loop) {
  Trail trail;
  for (loop.run(1); !loop.is_over(); loop.run((trail.marks.size() + 1) * trail.stride)) {
    trail.marks.push_back(mark_of(loop));
    if (trail.marks.size() < kMostMarks) continue;
    for (std::size_t index = 0; index < kMostMarks / 2; ++index) trail.marks[index] = trail.marks[2 * index + 1];
    trail.marks.resize(kMostMarks / 2);
    trail.stride *= 2;
  }
  trail.callbacks = loop.callbacks();
  trail.checksum = checksum_of(loop);
  return trail;
}

[[noreturn]] void refuse_divergence(const Loop& loop, const Timing& timing, std::uint64_t matched,
                                    std::string_view how) {
  const std::string last = std::to_string(loop.callbacks());
  const std::string place = matched + 1 >= loop.callbacks()
                                ? "at callback " + last
                                : "between callbacks " + std::to_string(matched + 1) + " and " + last;
  throw InputError("the schedule does not fit this input: the run diverges " + place + " (iteration " +
                   std::to_string(loop.iteration()) + ", " + std::to_string(timing.elapsed() / kMillisecond) +
                   " ms), where " + std::string(how) + ". The input or the options have changed; explore it again");
}

void run_following_trail(Loop& loop, const Timing& timing, const Trail& trail) {
  std::uint64_t matched = 0;
  for (const std::uint8_t mark : trail.marks) {
    loop.run(matched + trail.stride);
    if (loop.is_over()) break;
    if (mark_of(loop) != mark) refuse_divergence(loop, timing, matched, "another callback runs");
    matched += trail.stride;
  }
  loop.run(trail.callbacks + 1);
  if (loop.ending().cut) return;
  if (loop.callbacks() != trail.callbacks) {
    refuse_divergence(loop, timing, matched,
                      loop.callbacks() < trail.callbacks ? "it ends too soon" : "it should have ended");
  }
  if (checksum_of(loop) != trail.checksum) refuse_divergence(loop, timing, matched, "another callback runs");
}

}  // namespace

RunResult run(Subject& subject, const Settings& settings, const Schedule& schedule, Observer* observer) {
  ConcreteTiming::DelayListener on_delay;
  Nanos start = 0;
  if (observer != nullptr) {
    on_delay = [observer, &start](Instant from, Instant until, const IoStep* step) {
      Delay delay{from.offset - start, until.offset - start, {}, step != nullptr && step->owner >= kFirstNetworkOwner};
      if (step != nullptr && !delay.on_network && step->stalls > 0) delay.job = step->handle;
      observer->delayed(delay);
    };
  }
  ConcreteTiming timing(schedule, std::move(on_delay));
  start = timing.now().offset;

  RunResult result;
  Loop loop(subject, observer != nullptr ? Subject::Purpose::Trace : Subject::Purpose::Replay, settings, timing,
            observer);
  loop.transcribe_to(result.output);
  loop.transcribe_stderr_to(result.stderr_text);
  result.schedule = schedule;
  result.schedule.node = settings.profile.node;
  if (schedule.trail) {
    run_following_trail(loop, timing, *schedule.trail);
  } else if (Trail trail = run_leaving_trail(loop); !loop.ending().cut) {
    result.schedule.trail = std::move(trail);
  }
  result.ending = loop.ending();
  result.duration = timing.elapsed();
  result.delay = timing.delay();
  result.order = loop.order();
  return result;
}

Ending run_for_ending(Subject& subject, const Settings& settings, const Schedule& schedule) {
  ConcreteTiming timing(schedule);
  Loop loop(subject, Subject::Purpose::Explore, settings, timing);
  loop.run();
  return loop.ending();
}

}  // namespace loopsim
