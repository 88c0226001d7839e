#pragma once

#include <utility>

#include "loop/loop.hpp"
#include "timing/symbolic.hpp"

namespace loopsim {

/// A loop on the symbolic clock.
struct State {
  State(Subject& subject, const Settings& settings, SymbolicTiming clock)
      : timing(std::move(clock)), loop(subject, Subject::Purpose::Explore, settings, timing) {}
  State(const State& other) : timing(other.timing), loop(other.loop, timing) {}
  State& operator=(const State&) = delete;

  void become(const State& other) {
    timing = other.timing;
    loop.become(other.loop);
  }

  SymbolicTiming timing;
  Loop loop;
};

}  // namespace loopsim
