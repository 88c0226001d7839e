#include "host/checkpoints.hpp"

#include <system_error>
#include <utility>

namespace loopsim {

Checkpoints::Checkpoints(std::unique_ptr<Child> original) : original_(std::move(original)) {
  entries_.emplace(kRoot, Entry{original_->fork(native::MessageKind::ForkCheckpoint)});
}

Child& Checkpoints::acquire_worker(std::uint64_t identity, bool may_restore) {
  Entry& entry = entries_.at(current_ = identity);
  entry.last_use = ++use_count_;
  is_worker_reused_ = may_restore && entry.worker && entry.worker->can_restore();
  if (is_worker_reused_) {
    entry.worker->request_restore();
    return *entry.worker;
  }
  entry.worker.reset();
  for (;;) {
    try {
      return *(entry.worker = entry.process->fork(native::MessageKind::ForkWorker));
    } catch (const std::system_error&) {
      // Other checkpoints may hold the memory, the processes or the descriptors that the fork needs.
      if (!evict_oldest()) throw;
    }
  }
}

void Checkpoints::discard_worker() { entries_.at(current_).worker.reset(); }

void Checkpoints::add(std::uint64_t identity) {
  std::unique_ptr<Child> process;
  try {
    process = entries_.at(current_).worker->fork(native::MessageKind::ForkCheckpoint);
  } catch (const std::system_error&) {
    return;  // A checkpoint only saves time.
  }
  const std::uint64_t bytes = process->get_resident_bytes();
  if (bytes > kMaxBytes) return;
  while (entries_.size() >= kMaxCount || resident_bytes_ + bytes > kMaxBytes) {
    if (!evict_oldest()) return;
  }
  resident_bytes_ += bytes;
  entries_.emplace(identity, Entry{.process = std::move(process), .last_use = ++use_count_});
}

bool Checkpoints::evict_oldest() {
  auto oldest = entries_.end();
  for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
    if (entry->first == kRoot || entry->first == current_) continue;
    if (oldest == entries_.end() || entry->second.last_use < oldest->second.last_use) oldest = entry;
  }
  if (oldest == entries_.end()) return false;
  resident_bytes_ -= oldest->second.process->get_resident_bytes();
  entries_.erase(oldest);
  return true;
}

Child& Checkpoints::reduce_to_root() {
  current_ = kRoot;
  while (evict_oldest()) continue;
  discard_worker();
  return *entries_.at(kRoot).process;
}

}  // namespace loopsim
