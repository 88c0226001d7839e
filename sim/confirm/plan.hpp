#pragma once

#include <string>

#include "confirm/course.hpp"

namespace loopsim {

/// What differs between two tries at one course.
struct Tactics {
  int margin_ms = 0;
  bool follows_dates = true;
  bool copies_pauses = false;  ///< Pause the main thread where the schedule did, if the course needs that.
  bool hides_work = false;
  std::uint64_t seed = 0;
};

// Each gives the bytes that the injector reads.

std::string plan_to_follow(const Course& course, const Tactics& tactics);
/// The pauses add up to less than `stall`.
std::string plan_random_pauses(std::uint64_t seed, Nanos stall, bool hides_work);

}  // namespace loopsim
