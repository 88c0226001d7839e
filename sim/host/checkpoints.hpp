#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "host/child.hpp"

namespace loopsim {

/// Sleeping copies of the driver's process, by the history that each has executed. No run executes in a checkpoint:
/// it gets a worker, which is a fork of one, so nothing that a run does can reach another.
class Checkpoints {
 public:
  /// The history of the first checkpoint, which has run none of the program.
  static constexpr std::uint64_t kRoot = 0;
  static constexpr std::size_t kMaxCount = 24;
  /// Of resident memory. Pages that checkpoints share count for each.
  static constexpr std::uint64_t kMaxBytes = std::uint64_t{1} << 30U;

  /// `original` is forked once, for the root. Its other threads could otherwise change a checkpoint's memory.
  explicit Checkpoints(std::unique_ptr<Child> original);

  [[nodiscard]] bool contains(std::uint64_t identity) const { return entries_.contains(identity); }

  /// Returns a process in the state of that checkpoint, valid until another is acquired: the last one, if it may be
  /// restored, and otherwise a new fork. Throws std::system_error if the fork fails, or ChildExited.
  Child& acquire_worker(std::uint64_t identity, bool may_restore);
  /// Whether the current worker has served an earlier run.
  [[nodiscard]] bool is_worker_reused() const { return is_worker_reused_; }
  /// For a worker that is not waiting for inputs.
  void discard_worker();

  /// Copies the current worker, if the limits allow, and evicts the checkpoints that were least recently used.
  void add(std::uint64_t identity);

  /// Ends every process but the root, which may then be changed.
  Child& reduce_to_root();

 private:
  struct Entry {
    std::unique_ptr<Child> process;
    std::unique_ptr<Child> worker{};
    std::uint64_t last_use = 0;
  };

  /// Returns false if only the root and the current one are left.
  bool evict_oldest();

  std::map<std::uint64_t, Entry> entries_;
  std::uint64_t current_ = kRoot;
  std::uint64_t use_count_ = 0;
  std::uint64_t resident_bytes_ = 0;
  bool is_worker_reused_ = false;
  std::unique_ptr<Child> original_;  ///< Destroyed first, which kills all the others at once.
};

}  // namespace loopsim
