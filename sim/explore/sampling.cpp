#include "explore/sampling.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

#include "explore/executions.hpp"

namespace loopsim {
namespace {

constexpr std::uint64_t kSeedsInBatch = 32;
/// In callbacks executed: a few seconds' worth.
constexpr std::uint64_t kMostWorkByDefault = 60'000;

/// Another thread needs its own subject, and for a program that means starting Node. The real clock only decides
/// whether that is worth it, once half of this has been spent.
constexpr std::chrono::microseconds kWorkWorthThread{5'000};
constexpr std::chrono::microseconds kWorkWorthNode{300'000};

struct Batch {
  struct Tally {
    EndingKey key;
    std::uint64_t first_seed;
    std::uint64_t count;
  };

  std::vector<Tally> tallies;
  std::vector<Execution> executions;
  std::uint64_t seeds = 0;
  bool is_hosted = false;
  unsigned sampled = 0;
  std::optional<CutRun> cut_run;
  std::exception_ptr error;
};

class Sampler {
 public:
  Sampler(const Settings& settings, const ExploreOptions& options, Sightings& sightings)
      : settings_(settings),
        options_(options),
        sightings_(sightings),
        batch_count_(options.seeds / kSeedsInBatch + (options.seeds % kSeedsInBatch == 0 ? 0 : 1)) {}

  ~Sampler() {
    if (borrowed_ > 0) *options_.idle_cores += borrowed_;
  }

  void run(Subject& subject) {
    try {
      while (run_next_batch(subject) && !look_for_help(subject)) continue;
      // A scenario lies in this thread's heap, so further allocations here would take its cache lines from the others.
      const auto finish = [&] {
        while (run_next_batch(subject)) look_for_help(subject);
      };
      std::async(threads_.empty() || is_hosted_ ? std::launch::deferred : std::launch::async, finish).get();
    } catch (...) {
      is_stopped_ = true;
      threads_.clear();
      throw;
    }
    threads_.clear();
    if (error_) std::rethrow_exception(error_);
  }

 private:
  /// After each of the first thread's batches: reports progress, and gives true if it has started more threads.
  bool look_for_help(const Subject& subject) {
    const auto now = std::chrono::steady_clock::now();
    const auto last_batch_time = now - std::exchange(last_batch_ended_, now);
    if (options_.on_progress) {
      const std::lock_guard lock(mutex_);
      sightings_.report_progress(options_);
    }
    const bool can_borrow = options_.idle_cores != nullptr && *options_.idle_cores > 0;
    if (!can_borrow && threads_.size() + 1 >= options_.jobs) return false;
    const std::chrono::duration<double> spent = now - began_;
    const double batches_left = static_cast<double>(batch_count_ - std::min(batch_count_, next_batch_.load()));
    const auto worthwhile = is_hosted_ ? kWorkWorthNode : kWorkWorthThread;
    // A program's first batches execute the histories that later ones only replay.
    if (spent < worthwhile / 2 || last_batch_time * batches_left < worthwhile) return false;
    if (can_borrow) borrowed_ += options_.idle_cores->exchange(0);
    while (threads_.size() + 1 < options_.jobs + borrowed_) {
      threads_.emplace_back([this, &fork = *forks_.emplace_back(subject.fork())] {
        while (run_next_batch(fork)) continue;
      });
    }
    return true;
  }

  bool run_next_batch(Subject& subject) {
    const std::uint64_t number = next_batch_++;
    if (number >= batch_count_ || is_stopped_) return false;
    Batch batch;
    try {
      fill(batch, subject, number * kSeedsInBatch);
    } catch (...) {
      batch.error = std::current_exception();
    }
    // Batches count in their order, so a limit stops at the same seed however they were shared out.
    const std::lock_guard lock(mutex_);
    if (batch.is_hosted) is_hosted_ = true;
    waiting_.emplace(number, std::move(batch));
    while (!is_stopped_ && !waiting_.empty() && waiting_.begin()->first == batches_counted_) {
      is_stopped_ = !count(waiting_.begin()->second);
      waiting_.erase(waiting_.begin());
      ++batches_counted_;
    }
    return true;
  }

  void fill(Batch& batch, Subject& subject, std::uint64_t skipped) const {
    Schedule schedule = options_.schedule(options_.first_seed, settings_);
    const std::uint64_t wanted = std::min(kSeedsInBatch, options_.seeds - skipped);
    for (; batch.seeds < wanted && !is_stopped_ && !options_.is_interrupted(); ++batch.seeds) {
      const std::uint64_t seed = options_.first_seed + skipped + batch.seeds;
      schedule.seed = seed;
      const Ending ending = run_for_ending(subject, settings_, schedule);
      batch.sampled |= sampled_by(ending);
      batch.is_hosted = ending.execution.history != 0;
      if (options_.may_spare_seeds && batch.is_hosted) batch.executions.push_back(ending.execution);
      if (ending.cut) {
        batch.cut_run = {*ending.cut, schedule, seed};
        return;
      }
      const EndingKey key(ending);
      const auto known = std::find_if(batch.tallies.begin(), batch.tallies.end(),
                                      [&key](const Batch::Tally& tally) { return tally.key == key; });
      if (known == batch.tallies.end()) {
        batch.tallies.push_back({key, seed, 1});
      } else {
        ++known->count;
      }
    }
  }

  /// False if no later batch is to count.
  bool count(Batch& batch) {
    sightings_.result.seeds += batch.seeds;
    sightings_.sampled |= batch.sampled;
    for (const Batch::Tally& tally : batch.tallies) {
      Sighting& sighting = sightings_.endings[tally.key];
      sighting.count += tally.count;
      sighting.seed = sighting.seed.value_or(tally.first_seed);
    }
    for (const Execution run : batch.executions) work_ += executions_.work_of(run);
    if (batch.cut_run) sightings_.note_cut(*batch.cut_run);
    error_ = batch.error;
    return !sightings_.must_stop(options_) && !batch.cut_run && !error_ && work_ < kMostWorkByDefault;
  }

  const Settings& settings_;
  const ExploreOptions& options_;
  Sightings& sightings_;
  const std::uint64_t batch_count_;
  const std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point last_batch_ended_ = began_;
  unsigned borrowed_ = 0;
  std::vector<std::unique_ptr<Subject>> forks_;
  std::vector<std::jthread> threads_;

  std::atomic<std::uint64_t> next_batch_ = 0;
  std::atomic<bool> is_stopped_ = false;
  std::atomic<bool> is_hosted_ = false;
  std::mutex mutex_;
  std::map<std::uint64_t, Batch> waiting_;
  std::uint64_t batches_counted_ = 0;
  Executions executions_;
  std::uint64_t work_ = 0;
  std::exception_ptr error_;
};

}  // namespace

void sample_seeds(Subject& subject, const Settings& settings, const ExploreOptions& options, Sightings& sightings) {
  Sampler(settings, options, sightings).run(subject);
}

}  // namespace loopsim
