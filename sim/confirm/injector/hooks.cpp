// Recognises the loop's and the pool's steps by their calls into the C library, which need no symbols of Node's.

#include <pthread.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "confirm/injector/injector.hpp"

namespace loopsim::injector {

Plan plan;

namespace {

/// Longer than Linux delays an acknowledgement. A poll that sleeps this long is waiting for a held thread.
constexpr int kLongestPlannedSleepMs = 60;

/// Even a faster machine takes as long for a turn of the loop as the model says that any does.
constexpr Nanos kLeastIteration = kMicrosecond;

enum class Role : std::uint8_t { Other, Main, NewWorker, Worker };
thread_local Role role = Role::Other;
thread_local bool is_working = false;
thread_local bool has_transferred = false;

std::atomic<bool> is_starting_pool;
std::atomic<bool> is_steering;
std::atomic<const pthread_mutex_t*> pool_lock;
/// The only lock inside the loop's structure that the pool takes guards its finished trips.
std::span<const char> main_loop;

int readings_since_poll = 2;
std::int64_t bytes_printed = 0;

bool steers_main() { return role == Role::Main && is_steering; }
bool steers_worker() { return role == Role::Worker && is_steering; }
bool guards_finished_trips(const pthread_mutex_t* lock) {
  const auto* const address = reinterpret_cast<const char*>(lock);
  return address >= main_loop.data() && address < main_loop.data() + main_loop.size();
}

template <class Item>
std::span<Item> take(char*& next, std::size_t count) {
  const std::span items(reinterpret_cast<Item*>(next), count);
  next += items.size_bytes();
  return items;
}

[[gnu::constructor]] void load_plan() {
  const auto size = static_cast<std::size_t>(lseek(kPlanDescriptor, 0, SEEK_END));
  void* const memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, kPlanDescriptor, 0);
  if (memory == MAP_FAILED) return;
  close(kInjectorDescriptor);
  close(kPlanDescriptor);
  char* next = static_cast<char*>(memory);
  plan.header = take<PlanHeader>(next, 1).data();
  plan.waypoints = take<Waypoint>(next, plan.header->waypoints);
  plan.bounds = take<Bound>(next, plan.header->bounds);
  plan.gates = take<Gate>(next, plan.header->gates);
  plan.trips = take<TripGates>(next, plan.header->trips);
  role = Role::Main;
}

template <class Result, class... Arguments>
Result call_libuv(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_DEFAULT, name))(arguments...);
}

/// One job on a loop of our own shows which threads and which lock are the pool's, and spares the program's first
/// job the time that starting them takes.
void meet_the_pool() {
  constexpr std::size_t kRequestBytes = 1024;
  const auto loop_bytes = call_libuv<std::size_t>("uv_loop_size");
  main_loop = {call_libuv<const char*>("uv_default_loop"), loop_bytes};
  void* const loop = std::calloc(1, loop_bytes);
  void* const request = std::calloc(1, kRequestBytes);
  is_starting_pool = true;
  call_libuv<int>("uv_loop_init", loop);
  call_libuv<int>("uv_queue_work", loop, request, +[](void* /*request*/) {}, static_cast<void*>(nullptr));
  call_libuv<int>("uv_run", loop, 0);
  call_libuv<int>("uv_loop_close", loop);
  is_starting_pool = false;
  plan.header->is_loaded = true;
  std::free(request);
  std::free(loop);
}

void before_transfer() {
  if (!steers_worker() || !is_working || has_transferred) return;
  has_transferred = true;
  reach(TripPoint::Transfer);
}

Nanos read_main_clock(clockid_t clock) {
  if (clock == CLOCK_MONOTONIC) return now();
  if (clock == CLOCK_REALTIME) {
    before_date();
    return now() + wall_offset();
  }
  count_wait(kLeastIteration);
  // libuv reads the clock once after each call of epoll.
  return readings_since_poll++ == 0 ? now() : read_loop_clock();
}

int steered_poll(int epoll, epoll_event* events, int room, int timeout_ms, const sigset_t* mask) {
  const Nanos began = now();
  // A second call in one poll phase has only that one reading before it.
  if (readings_since_poll > 1) before_poll();
  readings_since_poll = 0;
  const auto poll_for = [&](int most_ms) {
    const auto left_ms = static_cast<int>(std::max<Nanos>(timeout_ms - (now() - began) / kMillisecond, 0));
    const int ms = timeout_ms < 0 ? most_ms : most_ms < 0 ? left_ms : std::min(left_ms, most_ms);
    const int ready = LOOPSIM_REAL(epoll_pwait)(epoll, events, room, ms, mask);
    count_wait(ms < 0 ? INT64_MAX / 2 : ms * kMillisecond);
    return ready;
  };
  int ready = poll_for(kLongestPlannedSleepMs);
  if (ready == 0 && (timeout_ms < 0 || now() - began < timeout_ms * kMillisecond)) {
    if (holds_a_thread()) open_all_gates();
    ready = poll_for(-1);
  }
  const int error = errno;
  after_poll(ready > 0);
  errno = error;
  return ready;
}

}  // namespace
}  // namespace loopsim::injector

using namespace loopsim;
using namespace loopsim::injector;

// The C library's headers give these parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

/// How preload.js speaks to this library.
int access(const char* path, int mode) noexcept {
  if (role == Role::Main && std::strcmp(path, "/dev/null/loopsim-prepare") == 0) meet_the_pool();
  if (role == Role::Main && std::strcmp(path, "/dev/null/loopsim-begin") == 0) {
    start_clock();
    is_steering = true;
  }
  return LOOPSIM_REAL(access)(path, mode);
}

/// libuv reads the coarse clock for the loop if it is fine enough, which tells those readings from all others.
int clock_getres(clockid_t clock, timespec* resolution) noexcept {
  return LOOPSIM_REAL(clock_getres)(clock == CLOCK_MONOTONIC_COARSE ? CLOCK_MONOTONIC : clock, resolution);
}

int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const clockid_t fine = clock == CLOCK_MONOTONIC_COARSE ? CLOCK_MONOTONIC : clock;
  if (!steers_main() || (fine != CLOCK_MONOTONIC && fine != CLOCK_REALTIME)) {
    return LOOPSIM_REAL(clock_gettime)(fine, time);
  }
  const Nanos reading = read_main_clock(clock);
  *time = {reading / kSecond, reading % kSecond};
  return 0;
}

int gettimeofday(timeval* time, void* zone) noexcept {
  if (!steers_main()) return LOOPSIM_REAL(gettimeofday)(time, zone);
  const Nanos reading = read_main_clock(CLOCK_REALTIME);
  *time = {reading / kSecond, reading % kSecond / kMicrosecond};
  return 0;
}

int epoll_pwait(int epoll, epoll_event* events, int room, int timeout_ms, const sigset_t* mask) {
  return (steers_main() ? steered_poll : LOOPSIM_REAL(epoll_pwait))(epoll, events, room, timeout_ms, mask);
}

int epoll_wait(int epoll, epoll_event* events, int room, int timeout_ms) {
  return epoll_pwait(epoll, events, room, timeout_ms, nullptr);
}

/// A pool thread first says that it has started, and then takes the pool's lock.
int sem_post(sem_t* semaphore) noexcept {
  if (is_starting_pool && role == Role::Other) {
    role = Role::NewWorker;
    count_pool_thread();
  }
  return LOOPSIM_REAL(sem_post)(semaphore);
}

int pthread_mutex_lock(pthread_mutex_t* lock) noexcept {
  if (role == Role::NewWorker) {
    role = Role::Worker;
    pool_lock = lock;
  } else if (steers_worker() && guards_finished_trips(lock)) {
    is_working = false;
    reach(TripPoint::End);
  } else if (steers_main() && guards_finished_trips(lock)) {
    before_taking();
  }
  return LOOPSIM_REAL(pthread_mutex_lock)(lock);
}

int pthread_mutex_unlock(pthread_mutex_t* lock) noexcept {
  const bool starts_trip = steers_worker() && lock == pool_lock;
  if (starts_trip) take_trip();
  const int result = LOOPSIM_REAL(pthread_mutex_unlock)(lock);
  if (starts_trip) {
    is_working = true;
    has_transferred = false;
    reach(TripPoint::Start);
  } else if (steers_worker() && guards_finished_trips(lock)) {
    end_trip();
  } else if (steers_main() && guards_finished_trips(lock)) {
    after_taking();
  } else if (steers_main() && lock == pool_lock) {
    after_count(Waypoint::Kind::Submit, count_submission());
  }
  return result;
}

/// Node waits for the pool's threads when it exits.
int pthread_join(pthread_t thread, void** result) {
  if (steers_main()) open_all_gates();
  return LOOPSIM_REAL(pthread_join)(thread, result);
}

ssize_t read(int descriptor, void* bytes, size_t count) {
  before_transfer();
  return LOOPSIM_REAL(read)(descriptor, bytes, count);
}

ssize_t write(int descriptor, const void* bytes, size_t count) {
  before_transfer();
  const ssize_t written = LOOPSIM_REAL(write)(descriptor, bytes, count);
  if (descriptor == STDOUT_FILENO && written > 0 && steers_main()) {
    after_count(Waypoint::Kind::Print, bytes_printed += written);
  }
  return written;
}

}  // extern "C"
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
