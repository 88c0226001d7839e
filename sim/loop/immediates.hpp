#pragma once

#include <vector>

#include "io/profile.hpp"
#include "loop/move.hpp"
#include "timing/instant.hpp"

namespace loopsim {

/// The queue of immediates, and the batch that a check phase takes from it.
class Immediates {
 public:
  explicit Immediates(const Profile& profile) : profile_(&profile) {}

  /// With kNoHandle, an immediate that does nothing.
  void queue(HandleId id);
  /// False if it was done with already.
  bool clear(HandleId id);
  void reference(HandleId id, bool referenced);

  [[nodiscard]] std::size_t waiting_count() const { return waiting_count_; }
  [[nodiscard]] std::size_t id_count() const { return serial_of_.size(); }
  [[nodiscard]] bool keep_loop_alive() const { return referenced_count_ > 0; }
  [[nodiscard]] std::vector<HandleId> referenced_ids() const;
  /// Whether the next one queued starts the next batch.
  [[nodiscard]] bool next_batch_is_empty() const { return batch_end_ == entries_.size(); }

  /// The check phase: `begin_batch`, then `next` until it says Done.
  void begin_batch();
  Move next();
  /// After a handled throw Node enters its callback again: for the rest of the batch, or else for a new one.
  void restart();

  void fingerprint(Fingerprint& print) const;

 private:
  struct Entry {
    HandleId id = kNoHandle;
    bool is_waiting = true;
    bool is_referenced = true;
  };

  Entry* find(HandleId id);
  void retire(Entry& entry);

  const Profile* profile_;
  std::vector<Entry> entries_;
  std::vector<std::uint64_t> serial_of_;  ///< By id: its index in `entries_`, plus `dropped_`.
  std::uint64_t dropped_ = 0;
  std::size_t next_ = 0;
  std::size_t batch_end_ = 0;
  std::size_t waiting_count_ = 0;
  std::size_t referenced_count_ = 0;
  bool owes_drain_ = false;
  bool is_inside_callback_ = false;
  bool has_left_some_over_ = false;
};

}  // namespace loopsim
