#include "host/history.hpp"

#include <doctest/doctest.h>

#include <utility>

namespace loopsim {
namespace {

std::shared_ptr<Step> after(std::shared_ptr<Step> parent) {
  auto step = std::make_shared<Step>();
  step->identity = parent ? parent->identity + 1 : 0;
  step->parent = std::move(parent);
  return step;
}

TEST_CASE("a full history forgets its steps, but a run keeps its own path") {
  History history(10 * sizeof(Step));
  std::shared_ptr<Step> step;
  for (int count = 0; count < 100; ++count) history.remember(step = after(step));
  CHECK(history.find(0) == nullptr);
  CHECK(history.find(99) != nullptr);
  int length = 0;
  for (const Step* earlier = step.get(); earlier != nullptr; earlier = earlier->parent.get()) ++length;
  CHECK(length == 100);
}

TEST_CASE("a long path is freed without recursion, as far as nothing else holds it") {
  const std::shared_ptr<Step> shared = after(after(nullptr));
  std::shared_ptr<Step> step = after(shared);
  const std::weak_ptr<Step> first_unshared = step;
  for (int count = 0; count < 300'000; ++count) step = after(step);
  step.reset();
  CHECK(first_unshared.expired());
  CHECK(shared->parent != nullptr);
}

}  // namespace
}  // namespace loopsim
