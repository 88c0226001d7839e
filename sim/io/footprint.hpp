#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace loopsim {

/// What an operation may look at or change, over all of its system calls.
class Footprint {
 public:
  enum class Use : std::uint8_t {
    Reads,
    Adjusts,  ///< A change that commutes with others of its kind, as new entries of one directory do.
    Writes,
  };

  Footprint() = default;
  explicit Footprint(std::uint64_t resource) : resource_(resource) { touches_.reserve(kUsualTouches); }

  /// `part` names one thing that can change on its own: an entry, a file's contents, a descriptor.
  void add(std::uint64_t part, Use use) {
    touches_.push_back({part, use});
    const std::uint64_t bit = std::uint64_t{1} << (part % 64);
    touched_ |= bit;
    if (use != Use::Reads) changed_ |= bit;
  }

  /// The same for the same files, in every run.
  [[nodiscard]] std::uint64_t resource() const { return resource_; }

  /// False only if every order of the two operations' system calls gives the same results and the same files,
  /// but for the inode numbers of new ones.
  friend bool conflict(const Footprint& first, const Footprint& second) {
    if (((first.changed_ & second.touched_) | (first.touched_ & second.changed_)) == 0) return false;
    for (const Touch& one : first.touches_) {
      for (const Touch& other : second.touches_) {
        if (one.part == other.part && (one.use != other.use || one.use == Use::Writes)) return true;
      }
    }
    return false;
  }

 private:
  static constexpr std::size_t kUsualTouches = 16;

  struct Touch {
    std::uint64_t part;
    Use use;
  };

  std::vector<Touch> touches_;
  std::uint64_t resource_ = 0;
  // One bit for each part, by its hash: most pairs are told apart by these alone.
  std::uint64_t touched_ = 0;
  std::uint64_t changed_ = 0;
};

}  // namespace loopsim
