#pragma once

#include <optional>
#include <string_view>

#include "loop/observer.hpp"
#include "timing/timing.hpp"

namespace loopsim {

/// Stamps events with the current time and passes them to the observer, if there is one.
class Tracer {
 public:
  Tracer(Observer* observer, const Timing* timing) : observer_(observer), timing_(timing) {}

  explicit operator bool() const { return observer_ != nullptr; }
  Observer* operator->() const { return observer_; }

  [[nodiscard]] Nanos now() const { return timing_->elapsed(); }

  void locate(const Origin& origin) const {
    if (observer_ != nullptr) observer_->located(origin);
  }
  void queue(Task task, std::optional<Nanos> due = {}) const {
    if (observer_ != nullptr) observer_->queued(task, now(), due);
  }
  void cancel(Task task) const {
    if (observer_ != nullptr) observer_->cancelled(task, now());
  }
  void begin(Task task, std::string_view detail = {}) const {
    if (observer_ != nullptr) observer_->began(task, now(), detail);
  }
  void end() const {
    if (observer_ != nullptr) observer_->ended(now());
  }

 private:
  Observer* observer_;
  const Timing* timing_;
};

}  // namespace loopsim
