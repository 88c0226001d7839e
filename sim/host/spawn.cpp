#include "host/spawn.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

namespace loopsim {
namespace {

constexpr int kExecFailed = 127;

std::vector<std::string> environment_with(std::vector<std::string> variables) {
  const std::size_t own = variables.size();
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::string_view(*entry).find('=') + 1);
    const auto is_same = [name](const std::string& variable) { return variable.starts_with(name); };
    if (std::none_of(variables.begin(), variables.begin() + static_cast<std::ptrdiff_t>(own), is_same)) {
      variables.emplace_back(*entry);
    }
  }
  return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::transform(words.begin(), words.end(), pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

}  // namespace

Descriptor::Descriptor(int fd) : fd_(fd) {
  if (fd < 0) refuse_start();
}

Descriptor::~Descriptor() { close(fd_); }

void refuse_start() { throw std::system_error(errno, std::generic_category(), "cannot start the runtime"); }

Descriptor file_in_memory(std::string_view bytes) {
  const int fd = memfd_create("loopsim", MFD_CLOEXEC);
  if (fd >= 0 && pwrite(fd, bytes.data(), bytes.size(), 0) != static_cast<ssize_t>(bytes.size())) refuse_start();
  return Descriptor(fd);
}

pid_t spawn(ChildSetup setup) {
  std::vector<std::string> variables = environment_with(std::move(setup.variables));
  const std::vector<char*> argv = pointers_to(setup.words);
  const std::vector<char*> envp = pointers_to(variables);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) refuse_start();
  if (child > 0) return child;

  // From here on, only calls that glibc makes safe in the child of a threaded process.
  setpgid(0, 0);
  if (setup.before_exec) setup.before_exec();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int& fd : setup.descriptors) fd = fcntl(fd, F_DUPFD_CLOEXEC, setup.descriptors.size());
  int target = 0;
  for (const int fd : setup.descriptors) dup2(fd, target++);
  if (getppid() == parent && (setup.folder == nullptr || chdir(setup.folder) == 0)) {
    execvpe(argv[0], argv.data(), envp.data());
  }
  _exit(kExecFailed);
}

int kill_and_reap(pid_t child) {
  kill(-child, SIGKILL);
  kill(child, SIGKILL);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

}  // namespace loopsim
