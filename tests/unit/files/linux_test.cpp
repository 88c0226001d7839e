#include <dirent.h>
#include <doctest/doctest.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <map>
#include <optional>

#include "support.hpp"

namespace loopsim::test {
namespace {

/// The parts of a status that do not depend on the kind of file system.
std::string summary(std::uint32_t mode, std::uint64_t size, std::uint64_t links) {
  return std::to_string(mode) + (S_ISDIR(mode) ? "" : ' ' + std::to_string(size) + ' ' + std::to_string(links));
}

/// Makes calls on the real file system.
class Linux {
 public:
  Linux() = default;
  Linux(const Linux&) = delete;
  Linux(Linux&&) = delete;
  Linux& operator=(const Linux&) = delete;
  Linux& operator=(Linux&&) = delete;
  ~Linux() { close_all(); }

  /// Node builds the others from several system calls; the end-to-end tests compare those.
  static bool knows(FileOp op) { return op != FileOp::MakePath && op != FileOp::CopyFile; }

  void close_all() {
    for (const auto& [number, fd] : descriptors_) close(fd);
    descriptors_.clear();
  }

  [[nodiscard]] bool is_open(int number) const { return descriptors_.contains(number); }

  /// What it gave, or its error.
  std::string perform(const FileCall& call) {
    data_.clear();
    const bool by_descriptor = call.fd != kNoDescriptor && call.op != FileOp::Open;
    const auto status = by_descriptor ? use(is_open(call.fd) ? descriptors_[call.fd] : -1, call) : use_path(call);
    return status < 0 ? "error " + std::to_string(errno) : data_;
  }

 private:
  ssize_t keep(ssize_t count) {
    if (count > 0) data_.assign(buffer_.data(), static_cast<std::size_t>(count));
    return count;
  }

  int keep(int status, const struct stat& found) {
    if (status == 0) data_ = summary(found.st_mode, static_cast<std::uint64_t>(found.st_size), found.st_nlink);
    return status;
  }

  ssize_t use(int fd, const FileCall& call) {
    const auto length = static_cast<std::size_t>(call.length);
    const std::string data = call.data.text();
    struct stat found{};
    switch (call.op) {
      case FileOp::Close:
        descriptors_.erase(call.fd);
        return close(fd);
      case FileOp::ReadFile:
        return keep(read(fd, buffer_.data(), buffer_.size()));
      case FileOp::WriteFile:
        return write(fd, data.data(), data.size());
      case FileOp::Read:
        return keep(call.position < 0 ? read(fd, buffer_.data(), length)
                                      : pread(fd, buffer_.data(), length, call.position));
      case FileOp::Write:
        return call.position < 0 ? write(fd, data.data(), data.size())
                                 : pwrite(fd, data.data(), data.size(), call.position);
      case FileOp::Truncate:
        return ftruncate(fd, call.length);
      case FileOp::Chmod:
        return fchmod(fd, call.mode);
      case FileOp::Stat:
        return keep(fstat(fd, &found), found);
      default:
        // A real fsync would only make the test slow.
        return fstat(fd, &found);
    }
  }

  ssize_t open_and_use(const FileCall& call) {
    const int fd = open(call.path.c_str(), call.flags, call.mode);  // NOLINT(*-vararg)
    if (fd < 0) return fd;
    if (call.op == FileOp::Open) return descriptors_[call.fd] = fd;
    const ssize_t status = use(fd, call);
    close(fd);
    return status;
  }

  /// Binds or connects a new datagram socket, and closes it.
  static int use_socket(const FileCall& call) {
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    REQUIRE(call.path.copy(&address.sun_path[0], sizeof address.sun_path - 1) == call.path.size());
    const int fd = socket(AF_UNIX, SOCK_DGRAM, 0);
    fchmod(fd, call.mode);
    const auto* generic = reinterpret_cast<const sockaddr*>(&address);  // NOLINT(*-reinterpret-cast)
    const int status = (call.op == FileOp::BindSocket ? bind : connect)(fd, generic, sizeof address);
    close(fd);
    return status;
  }

  int list(const char* path) {
    DIR* directory = opendir(path);
    if (directory == nullptr) return -1;
    std::map<std::string, char> entries;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread
    while (const dirent* entry = readdir(directory)) entries[&entry->d_name[0]] = static_cast<char>(entry->d_type);
    for (const auto& [name, type] : entries) {
      if (name != "." && name != "..") data_ += type + name + '\0';
    }
    return closedir(directory);
  }

  ssize_t use_path(const FileCall& call) {
    const char* path = call.path.c_str();
    const int at_flags = call.follow ? 0 : AT_SYMLINK_NOFOLLOW;
    struct stat found{};
    switch (call.op) {
      case FileOp::Stat:
        return keep(fstatat(AT_FDCWD, path, &found, at_flags), found);
      case FileOp::Access:
        return access(path, static_cast<int>(call.mode));
      case FileOp::Chmod:
        return chmod(path, call.mode);
      case FileOp::Chown:
        return fchownat(AT_FDCWD, path, call.uid, call.gid, at_flags);
      case FileOp::Utimes:
        return utimensat(AT_FDCWD, path, nullptr, at_flags);
      case FileOp::Mkdir:
        return mkdir(path, call.mode);
      case FileOp::Rmdir:
        return rmdir(path);
      case FileOp::Unlink:
        return unlink(path);
      case FileOp::Rename:
        return rename(path, call.other.c_str());
      case FileOp::Link:
        return link(path, call.other.c_str());
      case FileOp::Symlink:
        return symlink(call.other.c_str(), path);
      case FileOp::Readlink:
        return keep(readlink(path, buffer_.data(), buffer_.size()));
      case FileOp::Realpath:
        if (realpath(path, buffer_.data()) == nullptr) return -1;
        data_ = buffer_.data();
        return 0;
      case FileOp::Readdir:
        return list(path);
      case FileOp::BindSocket:
      case FileOp::FindSocket:
        return use_socket(call);
      default:
        return open_and_use(call);
    }
  }

  std::map<int, int> descriptors_;
  std::array<char, PATH_MAX> buffer_{};
  std::string data_;
};

std::string summary(const FileResult& result) {
  if (result.error != 0) return "error " + std::to_string(result.error);
  return result.status ? summary(result.status->mode, result.status->size, result.status->links) : result.data.text();
}

FileCall next_call(CallSource& calls, const Linux& real) {
  FileCall call = calls.next();
  while (!Linux::knows(call.op) || (call.op == FileOp::Open && real.is_open(call.fd))) call = calls.next();
  return call;
}

/// Fills the folder with the same files for the same seed.
void fill(Linux& real, CallSource& calls) {
  for (int step = 0; step < 60; ++step) real.perform(next_call(calls, real));
  real.close_all();
}

}  // namespace

TEST_CASE("the disk answers as Linux does, over real files and its own") {
  umask(022);
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    // Linux changes one folder; the disk lies over its twin.
    const TemporaryFolder changed;
    const TemporaryFolder twin;
    Linux real;
    CallSource real_calls(seed, changed.path());
    CallSource twin_calls(seed, twin.path());
    fill(real, real_calls);
    fill(real, twin_calls);

    Disk disk = Disk::over_real_files();
    for (int step = 0; step < 150; ++step) {
      const FileCall call = next_call(twin_calls, real);
      std::string expected = real.perform(next_call(real_calls, real));
      if (expected.starts_with(changed.path())) expected.replace(0, changed.path().size(), twin.path());
      INFO("seed ", seed, ", step ", step, ": ", describe(call));
      FileResult result = perform(disk, call);
      // No socket is bound to the file that was found.
      if (call.op == FileOp::FindSocket && result.error == 0) result.error = ECONNREFUSED;
      REQUIRE(summary(result) == expected);
    }
  }
}

}  // namespace loopsim::test
