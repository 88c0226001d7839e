#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "report/recorder.hpp"

namespace loopsim {

/// Why a run that was cut did not end.
struct CutStory {
  std::string limit;
  bool starved = false;
  std::string why;
  std::string repeats;  ///< The callback that ran most; empty if none ran often.
  std::uint64_t repeat_count = 0;
  std::vector<std::string> keep_alive;
};

/// `recorder` has recorded the run that was cut.
CutStory tell_cut(const Cut& cut, const Recorder& recorder);

/// Replays a run that is known to be cut.
CutStory tell_cut(const Cut& cut, Subject& subject, const Settings& settings, const Schedule& schedule);

}  // namespace loopsim
