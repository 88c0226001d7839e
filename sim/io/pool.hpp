#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "io/file_operation.hpp"
#include "io/job.hpp"
#include "timing/timing.hpp"

namespace loopsim {

/// The thread pool and the disk that it works on. Jobs start in order and finish in any order. Each system call
/// takes effect at a moment of its own, and the trip ends at another.
///
/// The pool is lazy: it passes those moments only when somebody could tell, at a poll or a synchronous call.
class Pool {
 public:
  struct Completed {
    HandleId id = 0;
    std::string_view name;
    FileResult result;
    bool is_inner_trip = false;  ///< Only Node's library was called, and has sent the job on.
  };

  Pool(const Profile& profile, unsigned size, Latency disk_latency, Disk disk);

  /// Only for the concrete clock.
  void report_trips(std::function<void(const Trip&)> listener) { on_trip_ = std::move(listener); }

  /// Has no effect after `fix_size`.
  void set_size(unsigned size);
  /// libuv starts its threads on the first use of the pool. `submit` calls this.
  void fix_size() { is_size_fixed_ = true; }

  void submit(Job job, Timing& timing);
  /// Makes the whole call on the main thread, between the pool's own calls.
  FileResult call_now(std::shared_ptr<const FileCall> call, std::optional<Latency> latency, Timing& timing);

  [[nodiscard]] std::size_t outstanding() const { return outstanding_; }
  [[nodiscard]] std::size_t slot_count() const { return works_.size(); }
  [[nodiscard]] std::vector<HandleId> outstanding_ids() const;

  /// Adds each running job's next moment, and returns the index of one that nobody can observe, if any.
  std::optional<std::size_t> add_moments(std::vector<Instant>& moments) const;
  /// Passes the moment with that index, which must be the earliest.
  void pass_moment(std::size_t index, Timing& timing);
  /// Passes the earliest moment, unless it is after `limit`, or the batch can be left open until then.
  bool pass_moment_by(Instant limit, Timing& timing);

  /// Whether a finished trip has signalled the loop.
  [[nodiscard]] bool has_finished() const { return !finished_.empty(); }
  /// Those of the finished trips that end in a callback.
  [[nodiscard]] std::vector<HandleId> finished_ids() const;
  /// Poll takes all the finished trips at one instant; later ones wait for another iteration.
  void take_finished();
  /// Takes the next job of a batch that the search has left open, if there is one. `is_alone`: the loop has nothing
  /// but the pool's jobs.
  void extend_batch(bool is_alone, Timing& timing);
  /// Delivers the taken trips in order, sending chains on their way, until one ends in a callback. With
  /// `any_trip_shows`, the library's own callbacks count.
  std::optional<Completed> deliver(bool any_trip_shows, Timing& timing);
  /// Settles which jobs are in a batch that the search has left open, because the program could now tell.
  void close_batch(Timing& timing);

  /// Whether a job of several trips is under way.
  [[nodiscard]] bool has_chains() const;
  /// Somebody can now see when the inner trips of chains wake the loop.
  void expose_chains(Timing& timing) const;

  void fingerprint(Fingerprint& print) const;

 private:
  using Slot = std::uint32_t;

  /// The bulk of a job. Copies of the pool share it until one of them changes it.
  struct Detail {
    Job job;
    std::optional<FileOperation> operation;
    Footprint footprint;
    Trip trip;
    std::optional<std::uint64_t> operation_hash;  ///< Once a fingerprint has needed it.
  };

  struct Work {
    [[nodiscard]] const Job& job() const { return detail->job; }
    [[nodiscard]] const std::optional<FileOperation>& operation() const { return detail->operation; }
    [[nodiscard]] const Footprint& footprint() const { return detail->footprint; }
    Detail& change();
    [[nodiscard]] std::uint64_t operation_hash() const;

    std::shared_ptr<Detail> detail;  ///< Null in a free slot.
    std::uint32_t owner = 0;
    std::uint32_t steps = 0;
    std::uint32_t unused_stalls = 0;
    Instant submitted;
    Instant moment;
    bool moment_ends_trip = false;
    bool is_complete = false;
    bool is_private = false;
    bool is_unobservable = false;
    bool holds_thread = false;
  };

  /// When libuv's marker for lookups was last appended to the queue.
  struct Marker {
    bool has_moved = false;             ///< False: when the first queued lookup was submitted.
    std::optional<Instant> earliest{};  ///< None: before any queued job was submitted.
    std::optional<Instant> latest{};    ///< None: a lookup is still running.
  };

  [[nodiscard]] bool can_leave_batch_open(const Timing& timing) const;
  bool pass_earliest_by(Instant limit, Timing& timing, bool prefers_none = false);
  void catch_up(Instant now, Timing& timing);
  void enqueue(Slot slot, Instant at, Timing& timing);
  void start_queued(Instant freed_at, Timing& timing);
  void start(Slot slot, std::optional<Instant> freed_at, Timing& timing);
  void plan_trip_at_once(Work& work, IoStep step, Timing& timing);
  void end_trip(std::size_t index, Timing& timing);
  [[nodiscard]] bool can_start_lookup() const;
  [[nodiscard]] bool precedes_marker(const Work& work, Instant now, Timing& timing) const;
  void note_lookup_end(Instant at);
  [[nodiscard]] bool may_skip_next_moment(const Work& work, const Timing& timing) const;
  [[nodiscard]] bool shares_a_thread(const Work& work, bool was_queued) const;
  [[nodiscard]] Latency next_latency(const Work& work) const;
  [[nodiscard]] unsigned idle_thread() const;
  bool expose_conflicts(const Footprint& footprint, Timing& timing) const;

  const Profile* profile_;
  unsigned size_;
  Latency disk_latency_;
  Disk disk_;
  std::function<void(const Trip&)> on_trip_;

  std::vector<Work> works_;
  std::vector<Slot> free_slots_;
  std::vector<Slot> queued_;
  std::size_t first_queued_ = 0;
  std::vector<Slot> running_;
  std::vector<Slot> finished_;
  std::vector<Slot> batch_;  ///< Last to first.
  /// Jobs that end by then belong to the batch too. The search asks which they are only as it comes to them.
  std::optional<Instant> batch_open_until_;
  std::size_t outstanding_ = 0;
  unsigned threads_held_ = 0;
  unsigned lookups_running_ = 0;
  Marker marker_;
  std::uint32_t owners_ = 0;
  bool is_size_fixed_ = false;
  bool has_had_latency_ = false;
  bool is_cold_ = true;  ///< No trip has been delivered yet, so the threads may still be starting.
};

}  // namespace loopsim
