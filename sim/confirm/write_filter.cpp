// A seccomp filter. Landlock would let chmod, chown and utimes through, and a denial would read as the program's error.

#include "confirm/write_filter.hpp"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/netlink.h>
#include <linux/seccomp.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <system_error>
#include <vector>

namespace loopsim {

#if defined(__x86_64__) || defined(__AARCH64EL__)
namespace {

using Filter = std::vector<sock_filter>;

constexpr std::uint32_t kWriteFlags = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC;
constexpr sock_filter kKill = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS);
constexpr sock_filter kAllow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
constexpr sock_filter kUnsupported = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS);

// clang-format off
constexpr std::initializer_list<std::uint32_t> kWritingCalls{
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_fremovexattr, SYS_fsetxattr, SYS_linkat, SYS_lremovexattr,
    SYS_lsetxattr, SYS_mkdirat, SYS_mknodat, SYS_open_by_handle_at, SYS_removexattr, SYS_renameat, SYS_renameat2,
    SYS_setxattr, SYS_symlinkat, SYS_truncate, SYS_unlinkat, SYS_utimensat,
#ifdef __x86_64__
    SYS_chmod, SYS_chown, SYS_creat, SYS_futimesat, SYS_lchown, SYS_link, SYS_mkdir, SYS_mknod, SYS_rename, SYS_rmdir,
    SYS_symlink, SYS_unlink, SYS_utime, SYS_utimes,
#endif
};
// clang-format on

sock_filter load_word(std::size_t offset) {
  return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<std::uint32_t>(offset));
}

/// The low half, on a little-endian machine.
sock_filter load_argument(std::size_t index) {
  return load_word(offsetof(seccomp_data, args) + index * sizeof(std::uint64_t));
}

/// Runs `body`, which must return, if the loaded word passes `comparison` with `operand`.
void append_branch(Filter& filter, std::uint16_t comparison, std::uint32_t operand, const Filter& body) {
  filter.push_back(BPF_JUMP(BPF_JMP | BPF_K | comparison, operand, 0, static_cast<std::uint8_t>(body.size())));
  filter.append_range(body);
}

Filter build_open_filter(std::size_t flags_index) {
  Filter filter{load_argument(flags_index)};
  append_branch(filter, BPF_JSET, kWriteFlags, {kKill});
  filter.push_back(kAllow);
  return filter;
}

/// Binding a Unix socket creates a file. A filter cannot read the address, but libuv passes a whole sockaddr_un.
Filter build_bind_filter() {
  Filter filter{load_argument(2)};
  for (const std::uint32_t size : {sizeof(sockaddr_in), sizeof(sockaddr_in6), sizeof(sockaddr_nl)}) {
    append_branch(filter, BPF_JEQ, size, {kAllow});
  }
  filter.push_back(kKill);
  return filter;
}

Filter build_native_filter() {
  Filter filter{load_word(offsetof(seccomp_data, nr))};
  // The operations of io_uring bypass the filter, and calls from openat2 on may write. Callers fall back on older ones.
  append_branch(filter, BPF_JEQ, SYS_io_uring_setup, {kUnsupported});
  append_branch(filter, BPF_JGE, SYS_openat2, {kUnsupported});
  for (const std::uint32_t call : kWritingCalls) append_branch(filter, BPF_JEQ, call, {kKill});
  append_branch(filter, BPF_JEQ, SYS_bind, build_bind_filter());
  append_branch(filter, BPF_JEQ, SYS_openat, build_open_filter(2));
#ifdef __x86_64__
  append_branch(filter, BPF_JEQ, SYS_open, build_open_filter(1));
#endif
  filter.push_back(kAllow);
  return filter;
}

}  // namespace

void install_write_filter() {
  Filter filter{load_word(offsetof(seccomp_data, arch))};
#ifdef __x86_64__
  append_branch(filter, BPF_JEQ, AUDIT_ARCH_X86_64, build_native_filter());
#else
  append_branch(filter, BPF_JEQ, AUDIT_ARCH_AARCH64, build_native_filter());
#endif
  filter.push_back(kKill);
  const sock_fprog program{static_cast<std::uint16_t>(filter.size()), filter.data()};
  // The signal would otherwise write a core file.
  const rlimit no_core_file{};
  if (setrlimit(RLIMIT_CORE, &no_core_file) != 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program) != 0) {
    throw std::system_error(errno, std::generic_category(), "seccomp");
  }
}
#else
void install_write_filter() { throw std::system_error(ENOSYS, std::generic_category(), "seccomp"); }
#endif

}  // namespace loopsim
