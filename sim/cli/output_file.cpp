#include "cli/output_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "base/error.hpp"
#include "cli/terminal.hpp"

namespace loopsim {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBufferBytes = std::size_t{64} << 10U;
constexpr mode_t kNewFileMode = 0666;
constexpr int kMostLinks = 40;

using Inode = struct stat;

bool same_file(const Inode& a, const Inode& b) { return a.st_dev == b.st_dev && a.st_ino == b.st_ino; }

bool is_open_as(int descriptor, const Inode& file) {
  Inode open{};
  return fstat(descriptor, &open) == 0 && same_file(open, file);
}

bool is_input(const std::string& input, const Inode& file) {
  if (input == "-") return is_open_as(STDIN_FILENO, file);
  Inode status{};
  return stat(input.c_str(), &status) == 0 && same_file(status, file);
}

/// `weakly_canonical` stops at a link to a file that does not exist yet.
fs::path without_links(const std::string& path) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(fs::absolute(path), error);
  std::error_code missing;
  for (int links = 0; !error && fs::is_symlink(target, missing); ++links) {
    if (links == kMostLinks) refuse_writing(path, ELOOP);
    target = fs::weakly_canonical(target.parent_path() / fs::read_symlink(target), error);
  }
  if (error) refuse_writing(path, error.value());
  return target;
}

std::string draft_name() {
  static std::atomic<unsigned> drafts;
  return ".loopsim-" + std::to_string(getpid()) + '-' + std::to_string(drafts++) + ".tmp";
}

}  // namespace

void refuse_overwriting(const std::string& path, std::span<const std::string> inputs) {
  Inode file{};
  if (stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) return;
  for (const std::string& input : inputs) {
    if (is_input(input, file)) throw InputError(path + " is an input, and will not be overwritten");
  }
}

OutputFile::OutputFile(std::string path, std::span<const std::string> inputs)
    : path_(std::move(path)), buffer_(kBufferBytes) {
  refuse_overwriting(path_, inputs);
  setp(buffer_.data(), buffer_.data() + buffer_.size());
  Inode old{};
  const bool exists = !path_.empty() && stat(path_.c_str(), &old) == 0;
  if (path_.empty() || (exists && is_open_as(STDOUT_FILENO, old))) {
    descriptor_ = STDOUT_FILENO;
  } else if (exists && !S_ISREG(old.st_mode)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (!exists || access(path_.c_str(), W_OK) == 0) {
    open_draft();
  }
  if (descriptor_ < 0) refuse_writing(path_, errno);
  if (exists && !target_.empty()) fchmod(descriptor_, old.st_mode & ACCESSPERMS);
}

OutputFile::~OutputFile() {
  if (descriptor_ != STDOUT_FILENO) close(descriptor_);
  if (draft_is_named_) unlink(draft_.c_str());
}

void OutputFile::open_draft() {
  const fs::path target = without_links(path_);
  target_ = target;
  draft_ = target.parent_path() / draft_name();
#ifdef O_TMPFILE
  // A file with no name leaves nothing behind, even after SIGKILL. Not every file system has them.
  if (access("/proc/self/fd", X_OK) == 0) {
    descriptor_ = open(target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kNewFileMode);
    if (descriptor_ >= 0) return;
  }
#endif
  descriptor_ = open(draft_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kNewFileMode);
  draft_is_named_ = descriptor_ >= 0;
}

bool OutputFile::is_terminal() const { return isatty(descriptor_) == 1; }

bool OutputFile::wants_colour() const { return is_colour_terminal(descriptor_); }

OutputFile::int_type OutputFile::overflow(int_type byte) {
  if (sync() != 0) return traits_type::eof();
  return byte == traits_type::eof() ? 0 : sputc(traits_type::to_char_type(byte));
}

int OutputFile::sync() {
  for (const char* next = pbase(); next < pptr() && error_ == 0;) {
    const ssize_t written = write(descriptor_, next, static_cast<std::size_t>(pptr() - next));
    if (written >= 0) {
      next += written;
    } else if (errno == EAGAIN) {
      // A pipe that is shared with Node may have been made non-blocking.
      pollfd writable{.fd = descriptor_, .events = POLLOUT, .revents = 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      error_ = errno;
    }
  }
  setp(pbase(), epptr());
  return error_ == 0 ? 0 : -1;
}

void OutputFile::commit() {
  if (sync() != 0 && error_ != EPIPE) refuse_writing(path_, error_);
  if (!target_.empty()) replace_target();
}

void OutputFile::replace_target() {
  if (fsync(descriptor_) != 0) refuse_writing(path_, errno);
  if (!draft_is_named_) {
    const std::string unnamed = "/proc/self/fd/" + std::to_string(descriptor_);
    if (linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) != 0)
      refuse_writing(path_, errno);
    draft_is_named_ = true;
  }
  if (rename(draft_.c_str(), target_.c_str()) != 0) refuse_writing(path_, errno);
  draft_is_named_ = false;
}

void refuse_writing(const std::string& path, int error) {
  throw InputError("cannot write " + (path.empty() ? "to standard output" : path) + ": " +
                   std::generic_category().message(error));
}

void write_whole(const std::string& path, std::string_view text) {
  OutputFile file(path);
  file.stream() << text;
  file.commit();
}

}  // namespace loopsim
