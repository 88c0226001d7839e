#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <ctime>

#include "base/random.hpp"
#include "confirm/injector/injector.hpp"

namespace loopsim::injector {
namespace {

/// Waking from a sleep takes about this long, so a hold spins for its last part.
constexpr Nanos kSpin = 250 * kMicrosecond;
/// What the work between two readings takes on the faster machine, at most. V8 reads the clock hundreds of times
/// while it compiles.
constexpr Nanos kFastStep = 150;
constexpr Nanos kShortestPause = 300 * kMicrosecond;
constexpr std::uint64_t kPauseDoublings = 6;

Nanos last_real = 0;
Nanos hidden = 0;
Nanos wall_lead = 0;
std::atomic<std::uint64_t> draws;

struct Pauses {
  std::uint64_t odds = 1;
  std::atomic<Nanos> budget;

  Nanos draw() {
    if (budget <= 0) return 0;
    Random random(scramble(plan.header->seed) + ++draws);
    if (!random.one_in(odds)) return 0;
    const Nanos least = kShortestPause << random.below(kPauseDoublings);
    const Nanos pause = random.between(least, 2 * least);
    return std::clamp<Nanos>(budget.fetch_sub(pause), 0, pause);
  }
};
Pauses main_pauses;
Pauses pool_pauses;

Nanos read(clockid_t clock) {
  timespec time{};
  LOOPSIM_REAL(clock_gettime)(clock, &time);
  return time.tv_sec * kSecond + time.tv_nsec;
}

void sleep_for(Nanos duration) {
  if (duration <= 0) return;
  const timespec time{duration / kSecond, duration % kSecond};
  nanosleep(&time, nullptr);
}

/// From Linux 6.12, a thread that asks for a short time slice goes first when it wakes. Its share stays the same.
void wake_promptly() {
  prctl(PR_SET_TIMERSLACK, 1);
  struct {
    std::uint32_t size = sizeof(*this);
    std::uint32_t policy = SCHED_OTHER;
    std::uint64_t flags = 0;
    std::int32_t nice = getpriority(PRIO_PROCESS, 0);
    std::uint32_t priority = 0;
    std::uint64_t slice = 500 * kMicrosecond;
    std::uint64_t deadline = 0;
    std::uint64_t period = 0;
  } attributes;
  syscall(SYS_sched_setattr, 0, &attributes, 0);
}

}  // namespace

void start_clock() {
  wake_promptly();
  Random random(plan.header->seed);
  main_pauses.odds = std::uint64_t{3} << random.below(4);
  pool_pauses.odds = std::uint64_t{2} << random.below(4);
  main_pauses.budget = pool_pauses.budget = plan.header->pause_budget;
  last_real = real_time();
  wall_lead = read(CLOCK_REALTIME) - real_time();
  // Where the wall clock's milliseconds fall among the loop's differs between machines.
  if (plan.header->hides_work) wall_lead += random.between(0, kMillisecond);
}

Nanos real_time() { return read(CLOCK_MONOTONIC); }
Nanos wall_offset() { return wall_lead; }

void count_wait(Nanos most) {
  const Nanos real = real_time();
  if (plan.header->hides_work) hidden += std::max<Nanos>(real - last_real - most, 0);
  last_real = real;
}

Nanos now() {
  count_wait(kFastStep);
  return last_real - hidden;
}

void hold_until(Nanos time) {
  const Nanos wait = time - now();
  if (wait <= 0) return;
  const Nanos end = last_real + wait;
  for (Nanos left = wait; left > 0; left = end - real_time()) sleep_for(left - kSpin);
  count_wait(wait);
}

void pause_main_thread() {
  if (const Nanos pause = main_pauses.draw()) hold_until(now() + pause);
}

void pause_pool_thread() { sleep_for(pool_pauses.draw()); }

}  // namespace loopsim::injector
