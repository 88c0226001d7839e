#pragma once

#include <atomic>
#include <chrono>
#include <string_view>

namespace loopsim {

/// False if NO_COLOR is set.
bool is_colour_terminal(int descriptor);

/// Writes an error or a notice to standard error, with control characters made visible.
void tell(std::string_view message);

/// From now on Ctrl-C sets the flag, and only a second one ends the process.
const std::atomic<bool>& catch_interrupts();
const std::atomic<bool>& interrupt_flag();

/// While it lives, SIGTERM and SIGHUP only set the same flag. They end the process when it goes, so that what was made
/// after it can be cleaned up first.
class DeferredTermination {
 public:
  DeferredTermination();
  DeferredTermination(const DeferredTermination&) = delete;
  DeferredTermination& operator=(const DeferredTermination&) = delete;
  ~DeferredTermination();
};

/// A status line on standard error, if that is a terminal and the work takes long enough to notice.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// Cheap, so ask it before composing the text.
  [[nodiscard]] bool due() const;
  void show(std::string_view text);

 private:
  bool on_terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace loopsim
