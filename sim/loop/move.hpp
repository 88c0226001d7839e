#pragma once

#include <cstdint>

#include "io/handle.hpp"

namespace loopsim {

inline constexpr HandleId kNoHandle = UINT32_MAX;

/// What the timers or the immediates want the loop to do next.
struct Move {
  enum class Kind : std::uint8_t { Run, Drain, Done };

  Kind kind = Kind::Done;
  HandleId id = kNoHandle;

  static Move run(HandleId id) { return {Kind::Run, id}; }
  static Move drain() { return {Kind::Drain}; }
  static Move done() { return {}; }
};

}  // namespace loopsim
