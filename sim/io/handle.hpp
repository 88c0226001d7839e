#pragma once

#include <cstdint>

namespace loopsim {

/// Names a timer, immediate, job, socket or port. The program picks it: a small number, unique among live handles
/// of all kinds. The loop indexes tables by it, so a long run should reuse those that are done with.
using HandleId = std::uint32_t;

}  // namespace loopsim
