#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <ctime>

#include "confirm/injector/injector.hpp"

namespace loopsim::injector {
namespace {

constexpr Nanos kLookEvery = 5 * kMillisecond;

std::atomic<std::uint32_t> changes;
std::atomic<std::uint32_t> sleepers;
std::atomic<std::uint32_t> main_progress;
std::atomic<std::uint32_t> threads;
std::atomic<std::uint32_t> threads_held;
std::atomic<std::uint32_t> submitted;
std::atomic<std::uint32_t> started;
std::atomic<bool> are_all_open;

thread_local std::uint32_t trip = kNoGate;
thread_local std::uint32_t first_closed = 0;

void announce() {
  ++changes;
  if (sleepers > 0) syscall(SYS_futex, &changes, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void await_change(std::uint32_t seen) {
  const timespec limit{0, kLookEvery};
  ++sleepers;
  syscall(SYS_futex, &changes, FUTEX_WAIT_PRIVATE, seen, &limit);
  --sleepers;
}

std::atomic_ref<std::uint32_t> passed(std::uint32_t gate) { return std::atomic_ref(plan.gates[gate].is_passed); }

std::uint32_t next_gate() {
  while (first_closed < plan.gates.size() && passed(first_closed) != 0) ++first_closed;
  return first_closed;
}

std::uint32_t gate_at(std::size_t point) { return trip < plan.trips.size() ? plan.trips[trip][point] : kNoGate; }

/// A gate counts as passed once the call behind it has returned.
void pass_gates_before(std::size_t point) {
  for (std::size_t earlier = 0; earlier < point; ++earlier) {
    if (gate_at(earlier) != kNoGate) passed(gate_at(earlier)) = 1;
  }
  announce();
}

/// The model lets chains of quick trips share threads. Here one of the held trips has to make room.
void free_a_thread() {
  for (std::uint32_t gate = next_gate(); gate < plan.gates.size(); ++gate) {
    if (plan.gates[gate].trip < started && passed(gate).exchange(1) == 0) break;
  }
  announce();
}

}  // namespace

void count_pool_thread() { ++threads; }
std::uint32_t count_submission() { return ++submitted; }
void take_trip() { trip = started++; }
bool holds_a_thread() { return threads_held > 0; }

void reach(TripPoint point) {
  const std::uint32_t gate = gate_at(static_cast<std::size_t>(point));
  pause_pool_thread();
  if (gate == kNoGate && point != TripPoint::End) return;
  pass_gates_before(static_cast<std::size_t>(point));
  if (gate == kNoGate) return;
  const Nanos limit = real_time() + plan.header->patience;
  ++threads_held;
  for (std::uint32_t seen = changes; !are_all_open && passed(gate) == 0; seen = changes) {
    if (next_gate() >= gate && main_progress >= plan.gates[gate].progress) break;
    if (real_time() > limit) open_all_gates();
    await_change(seen);
  }
  --threads_held;
}

void end_trip() {
  pass_gates_before(std::tuple_size_v<TripGates>);
  trip = kNoGate;
}

void report_progress(std::uint32_t progress) {
  if (progress <= main_progress) return;
  main_progress = progress;
  announce();
}

bool await_gates(std::uint32_t count) {
  for (std::uint32_t seen = changes, gate = 0; !are_all_open && (gate = next_gate()) < count; seen = changes) {
    if (plan.gates[gate].trip >= submitted || plan.gates[gate].progress > main_progress) return false;
    await_change(seen);
    if (changes == seen && plan.gates[gate].trip >= started && threads_held == threads) free_a_thread();
  }
  return true;
}

void open_all_gates() {
  are_all_open = true;
  announce();
}

}  // namespace loopsim::injector
