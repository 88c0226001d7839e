#include "io/pool.hpp"

#include <algorithm>
#include <utility>

namespace loopsim {
namespace {

using Progress = FileOperation::Progress;

/// With more jobs than this, catching up is cheaper than finding out whether it matters.
constexpr std::size_t kMostJobsToCompare = 64;

/// Stands among the resources for the moments at which chains' inner trips end.
constexpr std::uint64_t kInnerTrips = UINT64_MAX;

IoStep step_after(Instant start, std::uint32_t owner, std::uint32_t index, HandleId handle) {
  IoStep step;
  step.owner = owner;
  step.index = index;
  step.handle = handle;
  step.after = start;
  return step;
}

}  // namespace

Pool::Detail& Pool::Work::change() {
  if (detail.use_count() > 1) detail = std::make_shared<Detail>(*detail);
  detail->operation_hash.reset();
  return *detail;
}

std::uint64_t Pool::Work::operation_hash() const {
  if (!detail->operation_hash) detail->operation_hash = operation() ? operation()->hash() : 0;
  return *detail->operation_hash;
}

Pool::Pool(const Profile& profile, unsigned size, Latency disk_latency, Disk disk)
    : profile_(&profile), size_(size), disk_latency_(disk_latency), disk_(std::move(disk)) {}

void Pool::submit(Job job, Timing& timing) {
  close_batch(timing);
  fix_size();
  Work work;
  work.owner = ++owners_;
  has_had_latency_ |= job.latency.value_or(job.file ? disk_latency_ : Latency{}).declared();
  work.detail = std::make_shared<Detail>();
  if (job.file) {
    work.detail->operation.emplace(job.file, *profile_);
    const Footprint& footprint = work.detail->footprint = disk_.footprint(*job.file);
    if (timing.tracks_races() && expose_conflicts(footprint, timing)) timing.expose(footprint.resource());
    work.is_private = timing.tracks_races() && timing.is_private(footprint.resource());
  }
  work.detail->job = std::move(job);
  auto slot = static_cast<Slot>(works_.size());
  if (free_slots_.empty()) {
    works_.push_back(std::move(work));
  } else {
    slot = free_slots_.back();
    free_slots_.pop_back();
    works_[slot] = std::move(work);
  }
  ++outstanding_;
  enqueue(slot, timing.observe(), timing);
}

bool Pool::expose_conflicts(const Footprint& footprint, Timing& timing) const {
  bool found = false;
  for (const Work& work : works_) {
    if (!work.detail || !work.operation() || !conflict(work.footprint(), footprint)) continue;
    found = true;
    if (work.is_private) timing.expose(work.footprint().resource());
  }
  return found;
}

bool Pool::has_chains() const {
  return std::any_of(works_.begin(), works_.end(),
                     [](const Work& work) { return work.detail && work.operation() && work.operation()->is_chain(); });
}

void Pool::expose_chains(Timing& timing) const {
  if (!timing.tracks_races()) return;
  for (const Work& work : works_) {
    if (!work.detail || !work.operation() || !work.operation()->is_chain()) continue;
    timing.expose(work.footprint().resource());
    timing.expose(kInnerTrips);
  }
}

FileResult Pool::call_now(std::shared_ptr<const FileCall> call, std::optional<Latency> latency, Timing& timing) {
  close_batch(timing);
  const bool too_many = works_.size() > kMostJobsToCompare;
  const bool compares = outstanding() > 0 && (!too_many || timing.tracks_races());
  const bool races = (compares && expose_conflicts(disk_.footprint(*call), timing)) || too_many;
  const Latency duration = latency.value_or(disk_latency_);
  FileOperation operation(std::move(call), *profile_);
  do {
    timing.work(Cost::SystemCall);
    if (operation.next_bears_latency() && duration.declared()) {
      IoStep step = step_after(timing.observe(), ++owners_, 0, 0);
      step.latency = duration;
      step.stalls = 0;
      timing.wait_for(timing.finish(step));
    }
    if (races && !operation.next_is_unseen()) catch_up(timing.observe(), timing);
  } while (operation.advance(disk_) != Progress::Finished);
  return operation.result();
}

/// Makes the system calls that are due. The end of a trip matters here only if a job waits for its thread.
void Pool::catch_up(Instant now, Timing& timing) {
  std::vector<Instant> moments;
  std::vector<std::size_t> indices;
  while (true) {
    moments.clear();
    indices.clear();
    for (std::size_t index = 0; index < running_.size(); ++index) {
      const Work& work = works_[running_[index]];
      if (work.moment_ends_trip && first_queued_ == queued_.size()) continue;
      moments.push_back(work.moment);
      indices.push_back(index);
    }
    moments.push_back(now);
    const std::size_t first = timing.earliest(moments, {});
    if (first == indices.size()) return;
    pass_moment(indices[first], timing);
  }
}

Latency Pool::next_latency(const Work& work) const {
  if (!work.operation()) return work.job().latency.value_or(Latency{});
  return work.operation()->next_bears_latency() ? work.job().latency.value_or(disk_latency_) : Latency{};
}

unsigned Pool::idle_thread() const {
  std::vector<unsigned> load(size_);
  for (const Slot slot : running_) load[works_[slot].detail->trip.thread] += works_[slot].holds_thread ? size_ * 4 : 1;
  return static_cast<unsigned>(std::min_element(load.begin(), load.end()) - load.begin());
}

void Pool::start(Slot slot, std::optional<Instant> freed_at, Timing& timing) {
  Work& work = works_[slot];
  if (on_trip_) {
    const Nanos submitted = timing.since_start(work.submitted);
    work.change().trip = {work.job().id, work.operation() ? work.operation()->next_name() : work.job().name,
                          idle_thread(), submitted,
                          std::max(submitted, timing.since_start(freed_at.value_or(work.submitted)))};
    work.change().trip.pool_size = size_;
  }
  work.holds_thread = !shares_a_thread(work, freed_at.has_value());
  threads_held_ += work.holds_thread ? 1 : 0;
  lookups_running_ += work.job().is_lookup ? 1 : 0;
  running_.push_back(slot);

  IoStep step = step_after(work.submitted, work.owner, work.steps++, work.job().id);
  step.also_after = freed_at;
  step.latency = next_latency(work);
  step.cost = is_cold_ ? Cost::FirstTrip : Cost::Trip;
  work.is_unobservable = false;
  const bool needs_one_moment = work.is_private || (work.operation() && may_skip_next_moment(work, timing));
  work.moment_ends_trip = !work.operation() || needs_one_moment;
  if (needs_one_moment) {
    plan_trip_at_once(work, step, timing);
    return;
  }
  if (!work.operation()) {
    work.is_complete = true;
    if (!work.job().latency) step.cost = Cost::Compute;
  }
  work.moment = timing.finish(step);
}

/// Nothing races with these calls, so only the trip's end needs a moment. An inner trip with no latency of its own
/// needs none at all: it ends at once, and leaves its stall to the next.
void Pool::plan_trip_at_once(Work& work, IoStep step, Timing& timing) {
  step.latency = {};
  Progress progress = Progress::SameTrip;
  while (progress == Progress::SameTrip) {
    const Latency latency = next_latency(work);
    step.latency = {step.latency.low + latency.low, step.latency.high + latency.high};
    progress = work.change().operation->advance(disk_);
    step.index = work.steps++;
    ++work.unused_stalls;
  }
  work.is_complete = progress == Progress::Finished;
  work.is_unobservable = !work.is_complete && !step.latency.declared() && !step.also_after && !work.holds_thread;
  if (work.is_unobservable) {
    work.moment = step.after;
  } else {
    step.stalls = std::exchange(work.unused_stalls, 0);
    work.moment = timing.finish(step);
  }
}

std::optional<std::size_t> Pool::add_moments(std::vector<Instant>& moments) const {
  std::optional<std::size_t> unobservable;
  for (const Slot slot : running_) {
    if (!unobservable && works_[slot].is_unobservable) unobservable = moments.size();
    moments.push_back(works_[slot].moment);
  }
  return unobservable;
}

bool Pool::pass_moment_by(Instant limit, Timing& timing) {
  batch_open_until_ = can_leave_batch_open(timing) ? std::optional(limit) : std::nullopt;
  return !batch_open_until_ && pass_earliest_by(limit, timing);
}

/// All that is left of each job is its callback, so until the program next uses the pool, nothing can tell.
bool Pool::can_leave_batch_open(const Timing& timing) const {
  const auto is_done = [this](Slot slot) { return works_[slot].is_complete && works_[slot].moment_ends_trip; };
  return timing.tracks_races() && !finished_.empty() && !running_.empty() && first_queued_ == queued_.size() &&
         std::all_of(finished_.begin(), finished_.end(), is_done) &&
         std::all_of(running_.begin(), running_.end(), is_done);
}

void Pool::close_batch(Timing& timing) {
  if (!batch_open_until_) return;
  const bool is_taken = finished_.empty();
  while (pass_earliest_by(*batch_open_until_, timing)) continue;
  batch_open_until_.reset();
  if (!is_taken) return;
  batch_.insert(batch_.begin(), finished_.rbegin(), finished_.rend());
  finished_.clear();
}

bool Pool::pass_earliest_by(Instant limit, Timing& timing, bool prefers_none) {
  if (running_.empty()) return false;
  thread_local std::vector<Instant> moments;
  moments.clear();
  const std::optional<std::size_t> unobservable = add_moments(moments);
  moments.push_back(limit);
  const std::size_t first = timing.earliest(moments, prefers_none ? running_.size() : unobservable);
  if (first == running_.size()) return false;
  pass_moment(first, timing);
  return true;
}

void Pool::pass_moment(std::size_t index, Timing& timing) {
  Work& work = works_[running_[index]];
  if (work.moment_ends_trip) {
    end_trip(index, timing);
    return;
  }
  if (on_trip_) work.change().trip.effect = timing.since_start(work.moment);
  Progress progress = work.change().operation->advance(disk_);
  for (; progress == Progress::SameTrip && may_skip_next_moment(work, timing); ++work.steps) {
    progress = work.change().operation->advance(disk_);
  }
  work.is_complete = progress == Progress::Finished;
  work.moment_ends_trip = progress != Progress::SameTrip;
  IoStep step = step_after(work.moment, work.owner, work.steps++, work.job().id);
  // An inner trip that is slow to end looks the same as a next trip that is slow to start.
  if (progress == Progress::TripEnded && timing.is_private(kInnerTrips)) return;
  if (!work.moment_ends_trip) step.latency = next_latency(work);
  work.moment = timing.finish(step);
}

bool Pool::may_skip_next_moment(const Work& work, const Timing& timing) const {
  return timing.tracks_races() && work.operation()->next_is_unseen() && !next_latency(work).declared();
}

void Pool::end_trip(std::size_t index, Timing& timing) {
  Work& work = works_[running_[index]];
  finished_.push_back(running_[index]);
  running_.erase(running_.begin() + static_cast<std::ptrdiff_t>(index));
  threads_held_ -= work.holds_thread ? 1 : 0;
  if (work.job().is_lookup) note_lookup_end(work.moment);
  if (on_trip_) {
    work.change().trip.finished = timing.since_start(work.moment);
    on_trip_(work.detail->trip);
  }
  start_queued(work.moment, timing);
}

std::vector<HandleId> Pool::finished_ids() const {
  std::vector<HandleId> ids;
  for (const Slot slot : finished_) {
    if (works_[slot].is_complete) ids.push_back(works_[slot].job().id);
  }
  return ids;
}

void Pool::take_finished() {
  is_cold_ = is_cold_ && finished_.empty();
  batch_.assign(finished_.rbegin(), finished_.rend());
  finished_.clear();
}

void Pool::extend_batch(bool is_alone, Timing& timing) {
  if (!batch_.empty() || !batch_open_until_) return;
  // If no time has passed and nothing else can run, the next poll can do all that the rest of this one can. It takes
  // microseconds more, which would show in the delay that an order of declared latencies needs.
  const Instant now = timing.now();
  const bool prefers_next_poll = is_alone && !has_had_latency_ && batch_open_until_->anchor == now.anchor &&
                                 batch_open_until_->offset == now.offset;
  if (pass_earliest_by(*batch_open_until_, timing, prefers_next_poll)) take_finished();
  if (batch_.empty() || running_.empty()) batch_open_until_.reset();
}

std::optional<Pool::Completed> Pool::deliver(bool any_trip_shows, Timing& timing) {
  while (!batch_.empty()) {
    const Slot slot = batch_.back();
    batch_.pop_back();
    Work& work = works_[slot];
    if (!work.is_complete) {
      timing.work(Cost::Callback);
      enqueue(slot, timing.mark(), timing);
      if (any_trip_shows && work.operation()->continues_in_javascript()) return Completed{work.job().id, {}, {}, true};
      continue;
    }
    Completed completed{work.job().id, work.job().name, work.operation() ? work.operation()->result() : FileResult{}};
    work.detail.reset();
    free_slots_.push_back(slot);
    --outstanding_;
    return completed;
  }
  return {};
}

std::vector<HandleId> Pool::outstanding_ids() const {
  std::vector<HandleId> ids;
  for (const Work& work : works_) {
    if (work.detail) ids.push_back(work.job().id);
  }
  return ids;
}

void Pool::fingerprint(Fingerprint& print) const {
  const auto add = [&](const Work& work) {
    print.add_all(work.job().id, work.is_complete, work.unused_stalls, work.operation_hash());
  };
  // The order in which the running jobs started only breaks ties, which a nanosecond's delay breaks as well.
  thread_local std::vector<Slot> running;
  running = running_;
  std::sort(running.begin(), running.end(),
            [&](Slot one, Slot other) { return works_[one].job().id < works_[other].job().id; });
  print.add_all(running.size(), queued_.size() - first_queued_, finished_.size(), batch_.size());
  for (const Slot slot : running) {
    const Work& work = works_[slot];
    add(work);
    print.add_all(work.moment_ends_trip, work.holds_thread, work.is_unobservable);
    print.add_instant(work.moment);
  }
  for (std::size_t index = first_queued_; index < queued_.size(); ++index) {
    add(works_[queued_[index]]);
    print.add_instant(works_[queued_[index]].submitted);
  }
  for (const Slot slot : finished_) add(works_[slot]);
  for (const Slot slot : batch_) add(works_[slot]);
  print.add_all(batch_open_until_.has_value(), marker_.has_moved, marker_.earliest.has_value(),
                marker_.latest.has_value());
  if (marker_.earliest) print.add_instant(*marker_.earliest);
  if (marker_.latest) print.add_instant(*marker_.latest);
  if (batch_open_until_) print.add_instant(*batch_open_until_);
  disk_.fingerprint(print);
}

}  // namespace loopsim
