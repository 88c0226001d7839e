#include "host/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <system_error>
#include <utility>

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "host/host.hpp"
#include "host/wire.hpp"

namespace loopsim {

EmbeddedFiles driver_files();
EmbeddedFiles native_files();

namespace {

constexpr int kPollIntervalMs = 50;
constexpr int kMinBlockedTimeoutMs = 30'000;
constexpr std::size_t kReadBytes = 1U << 16U;
/// As much as the disk holds. A frame also has the small requests that came before.
constexpr std::uint32_t kMaxWriteMiB = 256;
constexpr std::uint32_t kMaxFrameBytes = (kMaxWriteMiB + 1) << 20U;

/// driver/wire.js writes this ahead of each frame.
struct FrameHeader {
  std::uint32_t size;
  std::uint32_t cpu_microseconds;
};

/// The line that best says why a process gave up.
std::string_view find_excerpt(std::string_view errors) {
  constexpr std::size_t kMaxLength = 300;
  std::size_t start = errors.find("FATAL ERROR");
  if (start == std::string_view::npos) start = errors.find_first_not_of(" \n#");
  if (start == std::string_view::npos) return {};
  return errors.substr(start, std::min(errors.find('\n', start) - start, kMaxLength));
}

[[noreturn]] void throw_fork_error(int error) {
  throw std::system_error(error, std::generic_category(), "cannot fork the node process for another run");
}

void send_descriptor(int channel, native::MessageHeader header, int fd) {
  iovec data{&header, sizeof header};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof fd)> control{};
  msghdr message{};
  message.msg_iov = &data;
  message.msg_iovlen = 1;
  message.msg_control = control.data();
  message.msg_controllen = control.size();
  cmsghdr* const rights = CMSG_FIRSTHDR(&message);
  *rights = {};
  rights->cmsg_len = CMSG_LEN(sizeof fd);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(rights), &fd, sizeof fd);
  while (sendmsg(channel, &message, MSG_NOSIGNAL) < 0 && errno == EINTR) continue;
}

}  // namespace

Child::Child(const std::string& runtime, const DriverCommand& command)
    : errors_(new const Descriptor(file_in_memory({}))) {
  std::string modules;
  for (const EmbeddedFile& file : driver_files().subspan(1)) {
    modules.append(file.name).append(1, '\0').append(file.text).append(1, '\0');
  }
  const Descriptor boot(file_in_memory(driver_files().front().text));
  const Descriptor sources(file_in_memory(modules));
  const Descriptor library(file_in_memory(native_files().front().text));
  const Descriptor null_device(open("/dev/null", O_RDWR | O_CLOEXEC));
  const Descriptor far_end = open_channel();

  // A fork copies only the calling thread, so V8 must work on that one. --single-threaded would say so too, but makes
  // V8 reject the code cache of Node's library.
  std::vector<std::string> words{runtime,
                                 "--single-threaded-gc",
                                 "--no-concurrent-recompilation",
                                 "--no-concurrent-sparkplug",
                                 "--v8-pool-size=1",
                                 "--expose-internals",
                                 "--no-warnings",
                                 "--preserve-symlinks-main",
                                 "/proc/self/fd/4"};
  words.append_range(command.arguments);
  origin_.pid = spawn(
      {words,
       {null_device.get(), null_device.get(), errors_->get(), far_end.get(), boot.get(), sources.get(), library.get()},
       command.variables});
}

Child::~Child() {
  if (origin_.pid > 0) kill_and_reap(origin_.pid);
}

Descriptor Child::open_channel() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw_fork_error(errno);
  channel_.emplace(ends[0]);
  return Descriptor(ends[1]);
}

std::unique_ptr<Child> Child::fork(native::MessageKind kind) {
  std::unique_ptr<Child> copy(new Child(errors_));
  send_descriptor(channel_->get(), {kind}, copy->open_channel().get());
  native::ForkReply reply;
  pollfd readable{copy->channel_->get(), POLLIN, 0};
  int ready_count = 0;
  while ((ready_count = poll(&readable, 1, kMinBlockedTimeoutMs)) < 0 && errno == EINTR) continue;
  if (ready_count <= 0) throw_fork_error(ETIMEDOUT);
  if (read(readable.fd, &reply, sizeof reply) != sizeof reply) throw_exited();
  if (reply.pid < 0) throw_fork_error(-reply.pid);
  copy->origin_ = reply;
  return copy;
}

void Child::append_header(native::MessageHeader header) {
  outgoing_.append(reinterpret_cast<const char*>(&header), sizeof header);
}

void Child::send_inputs(std::string_view records) {
  append_header({native::MessageKind::Inputs, static_cast<std::uint32_t>(records.size())});
  outgoing_.append(records);
  // The driver reads all of this before it answers, so a blocking write cannot deadlock.
  for (std::string_view rest = outgoing_; !rest.empty();) {
    const ssize_t count = send(channel_->get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) break;
    rest.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  }
  outgoing_.clear();
}

std::optional<Frame> Child::receive_frame(Nanos cpu_timeout, const std::atomic<bool>* interrupted) {
  std::optional<Nanos> first_cpu_time;
  Nanos last_cpu_time = 0;
  Nanos blocked = 0;
  for (;;) {
    if (interrupted != nullptr && *interrupted) throw LimitReached(kInterrupt);
    if (const std::optional<Frame> frame = take_frame()) return frame;
    if (read_more()) continue;
    const Nanos cpu_time = read_cpu_time();
    if (!first_cpu_time) first_cpu_time = cpu_time;
    // On a busy machine it may wait long for a processor, which is no fault of its own. A timed wait uses a little.
    const bool is_idle = cpu_time - std::exchange(last_cpu_time, cpu_time) < kPollIntervalMs * kMillisecond / 100;
    blocked = is_idle ? blocked + kPollIntervalMs * kMillisecond : 0;
    if (cpu_time - *first_cpu_time > cpu_timeout) return {};
    if (blocked > std::max(kMinBlockedTimeoutMs * kMillisecond, cpu_timeout)) return {};
  }
}

std::optional<Frame> Child::take_frame() {
  FrameHeader header{};
  if (filled_ - taken_ < sizeof header) return {};
  std::memcpy(&header, &incoming_[taken_], sizeof header);
  if (header.size == 0) refuse_message("it is empty");
  if (header.size > kMaxFrameBytes) {
    throw LimitReached("the limit of " + std::to_string(kMaxWriteMiB) + " MiB in one write");
  }
  if (filled_ - taken_ < sizeof header + header.size) {
    incoming_.resize(std::max(incoming_.size(), sizeof header + header.size + kReadBytes));
    return {};
  }
  taken_ += sizeof header + header.size;
  return Frame{std::string_view(incoming_).substr(taken_ - header.size, header.size),
               header.cpu_microseconds * kMicrosecond};
}

bool Child::read_more() {
  if (taken_ > 0) {
    filled_ -= taken_;
    std::memmove(incoming_.data(), &incoming_[std::exchange(taken_, 0)], filled_);
  }
  if (incoming_.size() < filled_ + kReadBytes) incoming_.resize(2 * filled_ + kReadBytes);
  pollfd readable{channel_->get(), POLLIN, 0};
  if (poll(&readable, 1, kPollIntervalMs) <= 0) return false;
  const ssize_t count = read(readable.fd, &incoming_[filled_], incoming_.size() - filled_);
  if (count <= 0) throw_exited();
  filled_ += static_cast<std::size_t>(count);
  return true;
}

Nanos Child::read_cpu_time() const {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(origin_.pid, &clock) == 0) clock_gettime(clock, &time);
  return time.tv_sec * kSecond + time.tv_nsec;
}

void Child::throw_exited() {
  const int status = kill_and_reap(std::exchange(origin_.pid, 0));
  std::string errors(kReadBytes, '\0');
  errors.resize(static_cast<std::size_t>(std::max<ssize_t>(pread(errors_->get(), errors.data(), errors.size(), 0), 0)));
  if (WIFEXITED(status) && WEXITSTATUS(status) == native::kExitIncompatible) {
    throw InputError(errors.substr(0, errors.find('\n')));
  }
  std::string text = WIFSIGNALED(status) ? "it was killed by signal " + std::to_string(WTERMSIG(status))
                                         : "it ended with exit code " + std::to_string(WEXITSTATUS(status));
  if (const std::string_view excerpt = find_excerpt(errors); !excerpt.empty()) text.append(": ").append(excerpt);
  throw ChildExited{text};
}

}  // namespace loopsim
