#include "host/native/channel.hpp"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "host/native/messages.hpp"
#include "host/native/snapshot.hpp"

namespace loopsim::native {
namespace {

/// A run that moves the program break faults on new pages, after which each restore has to scan.
constexpr std::size_t kSpareHeapBytes = std::size_t{4} << 20U;

/// Returns the descriptor that came with the header, if one did.
int receive_header(MessageHeader& header) {
  iovec data{&header, sizeof header};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{};
  message.msg_iov = &data;
  message.msg_iovlen = 1;
  message.msg_control = control.data();
  message.msg_controllen = control.size();
  if (recvmsg(kChannelDescriptor, &message, MSG_WAITALL) != sizeof header) _exit(0);
  int fd = -1;
  if (const cmsghdr* const rights = CMSG_FIRSTHDR(&message)) std::memcpy(&fd, CMSG_DATA(rights), sizeof fd);
  return fd;
}

/// Uses the system call alone. The C library's `fork` would run handlers that make the child differ from its parent.
void fork_process(int channel, bool is_worker) {
  const pid_t original = getpid();
  const pid_t parent = getppid();
  const int tracking_fd = get_tracking_descriptor();
  if (is_worker) {
    void* volatile spare = std::malloc(kSpareHeapBytes);
    std::free(spare);
    // Under Yama, only the descendants of the named process may read this one.
    prctl(PR_SET_PTRACER, parent);
  }
  errno = ENOTSUP;
  // Each copy is a child of loopsim, so it dies with loopsim, and not with the process that it was copied from.
  const long child = prepare_for_fork() ? syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0) : -1;
  if (child != 0) {
    const ForkReply failure{.pid = -errno};
    if (child < 0) send(channel, &failure, sizeof failure, MSG_NOSIGNAL);
    close(channel);
    return;
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent || dup2(channel, kChannelDescriptor) < 0) _exit(0);
  close(channel);
  close(tracking_fd);
  ForkReply reply{.pid = getpid()};
  if (is_worker) {
    reply.can_restore = begin_tracking(original, reinterpret_cast<Address>(&reply)) ? 1 : 0;
  } else {
    reply.resident_bytes = read_resident_bytes();
  }
  send_bytes({reinterpret_cast<const char*>(&reply), sizeof reply});
}

[[gnu::noinline]] std::uint32_t serve_messages() {
  for (;;) {
    MessageHeader header;
    const int fd = receive_header(header);
    if (header.kind == MessageKind::Inputs) return header.size;
    if (header.kind == MessageKind::Restore) restore_snapshot();
    fork_process(fd, header.kind == MessageKind::ForkWorker);
  }
}

}  // namespace

void send_bytes(std::span<const char> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = send(kChannelDescriptor, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count <= 0) _exit(0);
    bytes = bytes.subspan(static_cast<std::size_t>(count));
  }
}

void receive_bytes(std::span<char> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = recv(kChannelDescriptor, bytes.data(), bytes.size(), MSG_WAITALL);
    if (count <= 0) _exit(0);
    bytes = bytes.subspan(static_cast<std::size_t>(count));
  }
}

/// Nothing in this frame changes after the `_setjmp`, so the checkpoint's copy of it is the one to restore.
[[gnu::noinline]] std::uint32_t wait_for_inputs() {
  _setjmp(get_resume_point());
  return serve_messages();
}

}  // namespace loopsim::native
