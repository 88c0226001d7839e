#include "confirm/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <optional>
#include <utility>

#include "host/spawn.hpp"

namespace loopsim {
namespace {

constexpr int kSignalled = 128;
constexpr int kPipeBytes = 1 << 20;
constexpr int kLookEveryMs = 20;
constexpr std::size_t kMostErrorBytes = 8192;

class Pipe {
 public:
  Pipe() {
    std::array<int, 2> ends{-1, -1};
    const bool is_made = pipe2(ends.data(), O_CLOEXEC) == 0;
    near_.emplace(is_made ? ends[0] : -1);
    far_.emplace(ends[1]);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    fcntl(ends[0], F_SETPIPE_SZ, kPipeBytes);
  }

  [[nodiscard]] int near_end() const { return near_->get(); }
  [[nodiscard]] int far_end() const { return far_->get(); }
  void close_far_end() { far_.reset(); }

  /// At most one pipeful, so that a flood cannot keep the caller from its limits.
  void drain_to(std::string& text) const {
    std::array<char, kPipeBytes / 16> chunk;
    for (int chunks = 0; chunks < 16; ++chunks) {
      const ssize_t count = read(near_end(), chunk.data(), chunk.size());
      if (count <= 0) return;
      text.append(chunk.data(), static_cast<std::size_t>(count));
    }
  }

 private:
  std::optional<Descriptor> near_;
  std::optional<Descriptor> far_;
};

/// The process is left unreaped, so that its number still names its group.
bool has_ended(pid_t child) {
  siginfo_t info{};
  return waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

/// Returns once `confine` has finished in the child. Throws ConfinementError.
pid_t spawn_confined(ChildSetup setup, const std::function<void()>& confine) {
  if (!confine) return spawn(std::move(setup));
  Pipe failure;
  setup.before_exec = [&] {
    try {
      // A descriptor that loopsim inherited could lead to a real file.
      for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
        fcntl(std::stoi(entry.path().filename()), F_SETFD, FD_CLOEXEC);
      }
      confine();
    } catch (const std::exception& error) {
      std::ignore = write(failure.far_end(), error.what(), std::strlen(error.what()));
      _exit(EXIT_FAILURE);
    }
  };
  const pid_t child = spawn(std::move(setup));
  failure.close_far_end();
  pollfd hang_up{failure.near_end(), 0, 0};
  while (poll(&hang_up, 1, -1) < 0 && errno == EINTR) continue;
  std::string message;
  failure.drain_to(message);
  if (message.empty()) return child;
  kill_and_reap(child);
  throw ConfinementError(message);
}

}  // namespace

ProcessEnd run_process(const Launch& launch) {
  const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  Pipe output;
  Pipe errors;
  std::vector<int> descriptors{nothing.get(), output.far_end(), errors.far_end()};
  descriptors.insert(descriptors.end(), launch.descriptors.begin(), launch.descriptors.end());
  const pid_t child =
      spawn_confined({launch.words, descriptors, launch.variables, launch.folder.c_str()}, launch.confine);
  const auto began = std::chrono::steady_clock::now();
  output.close_far_end();
  errors.close_far_end();

  ProcessEnd end;
  for (bool is_over = false; !is_over && !end.was_stopped;) {
    // Waking for each write would disturb the very timing that is being tried, so only a hang-up wakes this.
    pollfd hang_up{output.near_end(), 0, 0};
    if (poll(&hang_up, 1, kLookEveryMs) > 0) poll(nullptr, 0, 1);
    is_over = has_ended(child);
    output.drain_to(end.output);
    errors.drain_to(end.errors);
    end.errors.erase(0, end.errors.size() - std::min(end.errors.size(), kMostErrorBytes));
    end.duration = std::chrono::nanoseconds(std::chrono::steady_clock::now() - began).count();
    const bool is_interrupted = launch.interrupted != nullptr && *launch.interrupted;
    end.was_stopped =
        end.output.size() > launch.most_output_bytes || (!is_over && (is_interrupted || end.duration > launch.timeout));
  }
  const int status = kill_and_reap(child);
  end.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  end.exit_code = end.signal != 0 ? kSignalled + end.signal : WEXITSTATUS(status);
  return end;
}

}  // namespace loopsim
