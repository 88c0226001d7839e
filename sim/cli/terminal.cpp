#include "cli/terminal.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "report/text.hpp"

namespace loopsim {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kFirstProgress{300};
constexpr std::chrono::milliseconds kNextProgress{100};
/// Wrappers such as npx and timeout pass on a Ctrl-C that has already reached us.
constexpr std::chrono::milliseconds kSameInterrupt{500};
constexpr const char* kEraseLine = "\r\x1b[K";

std::atomic<bool> interrupted;
std::atomic<Clock::time_point> interrupted_at;
std::atomic<int> termination;

void on_interrupt(int signal) {
  if (!interrupted) {
    interrupted_at = Clock::now();
    interrupted = true;
  } else if (Clock::now() - interrupted_at.load() > kSameInterrupt) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

void on_termination(int signal) {
  termination = signal;
  interrupted = true;
}

/// A signal that is ignored, as under nohup, stays so.
void handle_terminations(void (*handler)(int)) {
  for (const int signal : {SIGTERM, SIGHUP}) {
    if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

std::string_view environment(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool takes_escapes(int descriptor) { return isatty(descriptor) == 1 && environment("TERM") != "dumb"; }

}  // namespace

bool is_colour_terminal(int descriptor) { return takes_escapes(descriptor) && environment("NO_COLOR").empty(); }

void tell(std::string_view message) {
  std::string text = "loopsim: ";
  for (const std::string_view line : lines_of(message)) text += printable(line) + '\n';
  std::fputs(text.c_str(), stderr);
}

const std::atomic<bool>& catch_interrupts() {
  std::signal(SIGINT, on_interrupt);
  return interrupted;
}

DeferredTermination::DeferredTermination() { handle_terminations(on_termination); }

DeferredTermination::~DeferredTermination() {
  handle_terminations(SIG_DFL);
  if (termination != 0) std::raise(termination);
}

const std::atomic<bool>& interrupt_flag() { return interrupted; }

ProgressLine::ProgressLine() : on_terminal_(takes_escapes(STDERR_FILENO)), next_(Clock::now() + kFirstProgress) {}

ProgressLine::~ProgressLine() {
  if (shown_) std::fputs(kEraseLine, stderr);
}

bool ProgressLine::due() const { return on_terminal_ && Clock::now() >= next_; }

void ProgressLine::show(std::string_view text) {
  std::fputs((kEraseLine + clipped(printable(text), kPageWidth - 1)).c_str(), stderr);
  shown_ = true;
  next_ = Clock::now() + kNextProgress;
}

}  // namespace loopsim
