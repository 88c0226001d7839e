#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace loopsim {

/// A queue that, unlike std::deque, costs nothing to make or copy while it is empty.
template <class Item>
class Fifo {
 public:
  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] std::size_t size() const { return items_.size() - head_; }
  [[nodiscard]] std::span<const Item> items() const { return std::span(items_).subspan(head_); }

  void push(Item item) { items_.push_back(std::move(item)); }

  Item pop() {
    Item item = std::move(items_[head_++]);
    if (head_ * 2 >= items_.size()) {
      items_.erase(items_.begin(), items_.begin() + static_cast<std::ptrdiff_t>(std::exchange(head_, 0)));
    }
    return item;
  }

 private:
  std::vector<Item> items_;
  std::size_t head_ = 0;
};

}  // namespace loopsim
