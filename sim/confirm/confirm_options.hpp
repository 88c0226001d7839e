#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "base/time.hpp"

namespace loopsim {

struct ConfirmOptions {
  std::uint64_t plain_runs = 20;
  std::uint64_t paused_runs = 10;
  std::uint64_t tries = 20;      ///< For each outcome.
  std::uint64_t max_runs = 500;  ///< Steered ones, in all.
  Nanos timeout = 10'000 * kMillisecond;
  bool faster_machine = false;   ///< Where delays alone fail, also hide the time that work takes.
  bool is_one_schedule = false;  ///< The exploration is of one schedule, so other outcomes are no surprise.
  /// If set, only the outcomes that it picks are steered toward, and only until some run gives them.
  std::function<bool(std::size_t outcome)> picks;
  std::function<void(std::uint64_t runs)> on_progress;
};

}  // namespace loopsim
