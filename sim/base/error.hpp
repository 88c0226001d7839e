#pragma once

#include <stdexcept>

namespace loopsim {

/// Bad usage, bad input or an API that is not simulated. The message names the place and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A run passed a stated limit. The message names the limit. The loop catches it and ends the run as cut short.
class LimitReached : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace loopsim
