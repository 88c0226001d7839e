#include "host/native/barrier.hpp"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <algorithm>
#include <csignal>
#include <cstddef>
#include <cstdio>

#include "host/native/mappings.hpp"
#include "host/native/messages.hpp"

namespace loopsim::native {
namespace {

constexpr std::array kBlockedCalls{
    SYS_execve,   SYS_execveat, SYS_fchmod,    SYS_fchmodat,  SYS_fchown,   SYS_fchownat,  SYS_linkat,    SYS_mkdirat,
    SYS_mknodat,  SYS_truncate, SYS_renameat2, SYS_symlinkat, SYS_unlinkat, SYS_utimensat, SYS_ftruncate,
#ifdef SYS_rename  // Newer architectures have only the forms above.
    SYS_chmod,    SYS_chown,    SYS_creat,     SYS_lchown,    SYS_link,     SYS_mkdir,     SYS_mknod,     SYS_rename,
    SYS_renameat, SYS_rmdir,    SYS_symlink,   SYS_unlink,    SYS_utime,    SYS_utimes,
#endif
};
constexpr unsigned kWritingFlags = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC;
constexpr std::size_t kMaxInstructions = 128;
constexpr std::size_t kMaxMessageBytes = 512;

std::array<char, kMaxMessageBytes> message_template;

void report_blocked_call(int /*signal*/, siginfo_t* info, void* /*context*/) {
  dprintf(STDERR_FILENO, message_template.data(), info->si_syscall);
  _exit(kExitIncompatible);
}

class Filter {
 public:
  Filter() { instructions_.clear(); }

  void block_call(unsigned call) {
    load(offsetof(seccomp_data, nr));
    instructions_.push(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    instructions_.push(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP));
  }

  /// `test` is BPF_JEQ or BPF_JSET, and compares the argument with `value`.
  void block_call_if(unsigned call, std::size_t argument_index, std::uint16_t test, unsigned value) {
    load(offsetof(seccomp_data, nr));
    instructions_.push(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3));
    load(offsetof(seccomp_data, args) + argument_index * sizeof(std::uint64_t));
    instructions_.push({static_cast<std::uint16_t>(BPF_JMP | test | BPF_K), 0, 1, value});
    instructions_.push(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP));
  }

  void install() {
    instructions_.push(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
    const sock_fprog program{static_cast<std::uint16_t>(instructions_.items().size()), instructions_.items().data()};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    // Without this flag, older kernels also disable speculative stores, which slows JavaScript.
    syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program);
  }

 private:
  void load(std::size_t offset) {
    instructions_.push(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<std::uint32_t>(offset)));
  }

  FixedList<sock_filter, kMaxInstructions> instructions_;
};

}  // namespace

void install_barrier(std::string_view message) {
  std::copy_n(message.begin(), std::min(message.size(), kMaxMessageBytes - 1), message_template.begin());
  struct sigaction action{};
  action.sa_sigaction = report_blocked_call;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSYS, &action, nullptr);

  Filter filter;
  for (const int call : kBlockedCalls) filter.block_call(static_cast<unsigned>(call));
#ifdef SYS_open
  filter.block_call_if(SYS_open, 1, BPF_JSET, kWritingFlags);
#endif
  filter.block_call_if(SYS_openat, 2, BPF_JSET, kWritingFlags);
  filter.block_call_if(SYS_socket, 0, BPF_JEQ, AF_INET);
  filter.block_call_if(SYS_socket, 0, BPF_JEQ, AF_INET6);
  filter.install();
}

}  // namespace loopsim::native
