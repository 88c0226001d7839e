#include "io/real_files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "base/error.hpp"

namespace loopsim {
namespace {

Nanos to_nanos(const timespec& time) {
  constexpr Nanos kMostSeconds = INT64_MAX / kSecond - 1;
  return std::clamp<Nanos>(time.tv_sec, -kMostSeconds, kMostSeconds) * kSecond + time.tv_nsec;
}

std::optional<FileStatus> real_status(const std::string& path) {
  struct stat found{};
  if (lstat(path.c_str(), &found) != 0) return {};
  // Reading a file moves its real access time, which would make one exploration differ from the next.
  const Nanos modified = to_nanos(found.st_mtim);
  return FileStatus{.device = found.st_dev,
                    .inode = found.st_ino,
                    .size = static_cast<std::uint64_t>(found.st_size),
                    .mode = found.st_mode,
                    .links = static_cast<std::uint32_t>(found.st_nlink),
                    .uid = found.st_uid,
                    .gid = found.st_gid,
                    .atime = modified,
                    .mtime = modified,
                    .ctime = to_nanos(found.st_ctim),
                    .birthtime = modified};
}

User real_user() {
  User user{geteuid(), getegid(), std::vector<std::uint32_t>(std::max(0, getgroups(0, nullptr)))};
  user.groups.resize(std::max(0, getgroups(static_cast<int>(user.groups.size()), user.groups.data())));
  return user;
}

}  // namespace

void check_disk_limit(std::uint64_t bytes, std::string_view what) {
  if (bytes <= kDiskLimitBytes) return;
  throw LimitReached(std::string(what) + " passed the simulated disk's limit of " +
                     std::to_string(kDiskLimitBytes >> 20U) + " MiB");
}

bool User::is_in(std::uint32_t group) const {
  return group == gid || std::find(groups.begin(), groups.end(), group) != groups.end();
}

bool User::may(int wanted, const FileStatus& file) const {
  if (uid == 0) return (wanted & X_OK) == 0 || S_ISDIR(file.mode) || (file.mode & 0111U) != 0;
  std::uint32_t granted = file.mode;
  if (uid == file.uid) {
    granted >>= 6U;
  } else if (is_in(file.gid)) {
    granted >>= 3U;
  }
  return (static_cast<std::uint32_t>(wanted) & ~granted) == 0;
}

RealFile::RealFile(std::string path, const FileStatus& status)
    : path_(std::move(path)),
      status_(status),
      id_(S_ISDIR(status.mode) ? hash_of(path_) : hash_of(status.device, status.inode)) {}

RealFiles::RealFiles() : user_(real_user()), root_("", real_status("/").value_or(FileStatus{})) {}

const RealFile* RealFiles::find(const RealFile& directory, std::string_view name) {
  const std::lock_guard lock(mutex_);
  auto child = directory.children_.find(name);
  if (child == directory.children_.end()) {
    const std::string path = directory.path_ + '/' + std::string(name);
    const auto status = real_status(path);
    if (status) paths_seen_.insert(path);
    child = directory.children_.emplace(name, status ? std::make_unique<RealFile>(path, *status) : nullptr).first;
  }
  return child->second.get();
}

const Bytes& RealFiles::content(const RealFile& file) {
  const std::lock_guard lock(mutex_);
  if (!file.content_) {
    std::error_code ignored;
    file.content_ =
        S_ISLNK(file.status_.mode) ? Bytes(std::filesystem::read_symlink(file.path_, ignored).string()) : read(file);
  }
  return *file.content_;
}

Bytes RealFiles::read(const RealFile& file) {
  const std::string what = "reading " + file.path_;
  check_disk_limit(bytes_read_ + file.status_.size, what);
  std::ifstream stream(file.path_, std::ios::binary);
  std::string bytes;
  bytes.reserve(file.status_.size);
  // The size is only a hint: files in /proc claim to be empty.
  std::array<char, 16384> chunk{};
  while (stream.read(chunk.data(), chunk.size()).gcount() > 0) {
    bytes.append(chunk.data(), static_cast<std::size_t>(stream.gcount()));
    check_disk_limit(bytes_read_ + bytes.size(), what);
  }
  if (!stream.eof()) throw InputError(file.path_ + ": the program reads this file, but it cannot be read");
  bytes_read_ += bytes.size();
  return bytes;
}

const Listing& RealFiles::list(const RealFile& directory) {
  const std::lock_guard lock(mutex_);
  if (!directory.listing_) {
    Listing& listing = directory.listing_.emplace();
    std::error_code error;
    for (std::filesystem::directory_iterator entry(directory.path_ + '/', error); !error && entry != end(entry);
         entry.increment(error)) {
      paths_seen_.insert(entry->path());
      listing[entry->path().filename()] = real_status(entry->path()).value_or(FileStatus{}).mode & S_IFMT;
    }
  }
  return *directory.listing_;
}

std::vector<std::string> RealFiles::paths_seen() const {
  const std::lock_guard lock(mutex_);
  return {paths_seen_.begin(), paths_seen_.end()};
}

}  // namespace loopsim
