#include "host/history.hpp"

#include <utility>

namespace loopsim {

Step::~Step() {
  // Left to itself, the end of a long path would free it by recursion.
  while (parent && parent.use_count() == 1) parent = std::shared_ptr(std::move(parent->parent));
}

std::shared_ptr<Step> step_after(std::shared_ptr<Step> parent, std::uint64_t key, std::string input) {
  auto step = std::make_shared<Step>();
  step->identity = identity_after(parent.get(), key);
  step->parent = std::move(parent);
  step->input = std::move(input);
  return step;
}

void History::remember(const std::shared_ptr<Step>& step) {
  constexpr std::size_t kBookkeeping = 96;
  if (bytes_ > most_bytes_) forget();
  bytes_ +=
      sizeof(Step) + kBookkeeping + step->input.size() + step->frame_bytes + step->requests.size() * sizeof(Request);
  steps_[step->identity] = step;
}

void History::forget() {
  steps_ = {};
  bytes_ = 0;
}

}  // namespace loopsim
