#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace loopsim {

/// Closes a file descriptor.
class Descriptor {
 public:
  /// Throws std::system_error if `fd` is the -1 of a failed call.
  explicit Descriptor(int fd);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  [[nodiscard]] int get() const { return fd_; }

 private:
  int fd_;
};

/// Throws std::system_error, with errno as the cause.
[[noreturn]] void refuse_start();

/// A file with no name, for a child to inherit.
Descriptor file_in_memory(std::string_view bytes);

struct ChildSetup {
  std::vector<std::string> words;        ///< The first is looked up on PATH.
  std::vector<int> descriptors;          ///< They become 0, 1, 2 and so on.
  std::vector<std::string> variables{};  ///< NAME=VALUE, over those of loopsim itself.
  const char* folder = nullptr;          ///< By default, loopsim's own.
  std::function<void()> before_exec{};   ///< Runs in the child, and must not throw.
};

/// Starts a process that dies with this thread. It has a group of its own, which keeps Ctrl-C for loopsim.
pid_t spawn(ChildSetup setup);

/// Kills its whole group, and gives the status that `waitpid` does.
int kill_and_reap(pid_t child);

}  // namespace loopsim
