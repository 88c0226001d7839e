#pragma once

namespace loopsim {

inline constexpr int kExitOk = 0;
inline constexpr int kExitFinding = 1;
inline constexpr int kExitBadInput = 2;
inline constexpr int kExitLimit = 3;

}  // namespace loopsim
