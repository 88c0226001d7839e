#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.hpp"
#include "host/driver_command.hpp"
#include "host/native/messages.hpp"
#include "host/spawn.hpp"

namespace loopsim {

/// The driver's answer to one input.
struct Frame {
  std::string_view records;  ///< Valid until the next frame is received.
  Nanos cpu_time = 0;
};

/// The process has closed its socket.
struct ChildExited {
  std::string description;  ///< How it ended, with an excerpt of its stderr.
};

/// A `node` that runs the driver, or a copy of one. It is killed with this object, or with the thread that started the
/// original.
class Child {
 public:
  Child(const std::string& runtime, const DriverCommand& command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Copies the process, which must be waiting for inputs. Throws std::system_error if the fork fails, or ChildExited.
  std::unique_ptr<Child> fork(native::MessageKind kind);

  [[nodiscard]] bool can_restore() const { return origin_.can_restore != 0; }
  /// At the time of the fork that made a checkpoint.
  [[nodiscard]] std::uint64_t get_resident_bytes() const { return origin_.resident_bytes; }

  /// Takes effect ahead of the next inputs. A worker that cannot be restored exits instead.
  void request_restore() { append_header({native::MessageKind::Restore}); }

  /// If the process has exited, `receive_frame` says so.
  void send_inputs(std::string_view records);

  /// Returns nullopt after `cpu_timeout` of CPU time, or max(30 s, `cpu_timeout`) blocked. Throws ChildExited,
  /// LimitReached if the frame is too large or `*interrupted` is true, and InputError if the driver has found that it
  /// does not fit the runtime.
  std::optional<Frame> receive_frame(Nanos cpu_timeout, const std::atomic<bool>* interrupted);

 private:
  explicit Child(std::shared_ptr<const Descriptor> errors) : errors_(std::move(errors)) {}

  /// Returns the end for the process.
  Descriptor open_channel();
  void append_header(native::MessageHeader header);
  std::optional<Frame> take_frame();
  bool read_more();
  [[nodiscard]] Nanos read_cpu_time() const;
  [[noreturn]] void throw_exited();

  std::shared_ptr<const Descriptor> errors_;  ///< The stderr that all copies share.
  std::optional<Descriptor> channel_;
  native::ForkReply origin_;
  std::string outgoing_;
  std::string incoming_;
  std::size_t taken_ = 0;
  std::size_t filled_ = 0;
};

}  // namespace loopsim
