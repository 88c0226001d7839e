#pragma once

#include <deque>
#include <vector>

#include "scenario/script.hpp"

namespace loopsim {

/// Describes a script's sites for traces, each when it is first asked for.
class Origins {
 public:
  explicit Origins(const Script& script) : script_(&script) {}

  const Origin& operator[](Index site);

 private:
  const Script* script_;
  std::deque<Origin> known_;
  std::vector<const Origin*> by_site_;
};

/// The error that a step throws or rejects with.
Failure failure_at(const Script& script, const Step& step);

}  // namespace loopsim
