#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "base/hash_table.hpp"
#include "base/time.hpp"
#include "host/request.hpp"

namespace loopsim {

/// One input to the driver, and the frame that answered it. What a program asks for depends only on the inputs so
/// far, so steps form a tree, and a path in it need not execute twice.
struct Step {
  Step() = default;
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  ~Step();

  std::uint64_t identity = 0;  ///< A hash of all inputs so far.
  std::shared_ptr<Step> parent;
  std::string input;
  std::vector<Request> requests;
  std::uint64_t digest = 0;  ///< Of the frame.
  std::uint32_t frame_bytes = 0;
  std::uint64_t weight = 0;  ///< Roughly the memory that it takes, leaving out what only a traced run has.
  Nanos cpu_time = 0;        ///< The least that executing it has taken.
  /// The CPU time that runs have spent on getting here from a checkpoint. Negative until it is first executed.
  Nanos repeated_time = -1;
};

inline std::uint64_t identity_after(const Step* parent, std::uint64_t key) {
  return hash_of(parent != nullptr ? parent->identity : 0, key);
}

/// A step that has yet to be executed. The first of a run has no parent.
std::shared_ptr<Step> step_after(std::shared_ptr<Step> parent, std::uint64_t key, std::string input);

/// The steps that are remembered. When it is full it starts afresh; a run keeps its own path alive.
class History {
 public:
  static constexpr std::size_t kDefaultBytes = std::size_t{128} << 20U;

  explicit History(std::size_t most_bytes = kDefaultBytes) : most_bytes_(most_bytes) {}

  [[nodiscard]] std::shared_ptr<Step> find(std::uint64_t identity) const { return steps_.find(identity); }
  void remember(const std::shared_ptr<Step>& step);
  void forget();

 private:
  HashTable<std::shared_ptr<Step>> steps_;
  std::size_t bytes_ = 0;
  std::size_t most_bytes_;
};

}  // namespace loopsim
