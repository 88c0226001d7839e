#include "timing/path.hpp"

#include <algorithm>

namespace loopsim {
namespace {

constexpr std::size_t kLongestStretch = 1024;

}  // namespace

/// One by one, since destructors that call each other would overflow the stack on a long path.
Path::Stretch::~Stretch() {
  while (earlier.use_count() == 1) earlier = std::shared_ptr(std::move(earlier->earlier));
}

void Path::add(const Fact& fact) {
  recent_.push_back(fact);
  ++size_;
  if (recent_.size() == kLongestStretch) share();
}

void Path::share() {
  if (recent_.empty()) return;
  shared_ = std::make_shared<Stretch>(std::move(shared_), recent_);
  recent_.clear();
}

std::vector<const Path::Fact*> Path::facts() const {
  std::vector<const Fact*> all(size_);
  auto next = all.rbegin();
  const auto take = [&next](const std::vector<Fact>& stretch) {
    next = std::transform(stretch.rbegin(), stretch.rend(), next, [](const Fact& fact) { return &fact; });
  };
  take(recent_);
  for (const Stretch* stretch = shared_.get(); stretch != nullptr; stretch = stretch->earlier.get()) {
    take(stretch->facts);
  }
  return all;
}

}  // namespace loopsim
