#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.hpp"
#include "io/bytes.hpp"

namespace loopsim {

/// Each names the members of FileCall that it uses besides `path`. "Or fd": an open file, when `fd` is given.
enum class FileOp : std::uint8_t {
  ReadFile,  ///< flags, promised. A chain: open, fstat, read, close. Gives data.
  ///< If the read fails, the value is 1 if that happened in the first trip.
  WriteFile,  ///< flags, mode, data, promised. A chain: open, write, close. Appending is a matter of flags.
  Stat,       ///< follow, or fd. Gives status.
  Open,       ///< flags, mode, fd. The program picks the number, so that opening unrelated files commutes.
  Close,      ///< fd
  Read,       ///< fd, position, length. Gives data.
  Write,      ///< fd, position, data. Gives the count as value.
  Sync,       ///< fd
  Access,     ///< mode
  Truncate,   ///< fd, length
  Chmod,      ///< mode, or fd
  Chown,      ///< uid, gid, follow, or fd
  Utimes,     ///< atime, mtime, follow, or fd
  Mkdir,      ///< mode
  MakePath,   ///< mode. Recursive mkdir, a chain. The value is the length of the first path made, or 0.
  Rmdir,
  Unlink,
  Rename,      ///< other: the new name.
  Link,        ///< other: the new name.
  Symlink,     ///< other: what the link at `path` says.
  Readlink,    ///< Gives data.
  Realpath,    ///< Gives data.
  Readdir,     ///< Or fd. Gives data: for each entry in order, its mode >> 12 as a byte, its name, and a zero.
  CopyFile,    ///< other: the copy; flags: O_EXCL or 0. Several calls in one trip.
  BindSocket,  ///< mode. Creates the file of a Unix socket. The value is its inode number.
  FindSocket,  ///< The path lookup of connect(2). The value is the socket file's inode number.
};
inline constexpr FileOp kLastFileOp = FileOp::FindSocket;

inline constexpr int kNoDescriptor = -1;
inline constexpr std::uint32_t kSameOwner = UINT32_MAX;

/// The open flags of fs.writeFile and fs.appendFile.
extern const int kWriteFlags;
extern const int kAppendFlags;

/// A file operation as the program asks for it: one system call, or a chain of them.
struct FileCall {
  FileOp op = FileOp::Stat;
  std::string path{};  ///< The disk has no current directory: a relative path starts at the root.
  int flags = 0;       ///< Linux's open flags.
  Bytes data{};
  bool promised = false;  ///< Made through fs.promises, whose chains differ.
  bool follow = true;     ///< Whether a symbolic link at the end of the path is followed.
  std::string other{};
  int fd = kNoDescriptor;
  std::uint32_t mode = 0644;   ///< With the umask already taken off.
  std::int64_t position = -1;  ///< Negative: the descriptor's own, which then moves.
  std::int64_t length = 0;
  std::uint32_t uid = kSameOwner;
  std::uint32_t gid = kSameOwner;
  Nanos atime = 0;
  Nanos mtime = 0;
  /// The time, since 1970, to stamp on what changes. It comes from the program so that it depends on the program's
  /// history alone, and not on the schedule.
  Nanos now = 0;

  bool operator==(const FileCall&) const = default;
};

/// The system call that `op` makes, or for a chain its first; in static storage.
std::string_view name_of(FileOp op);

/// What stat gives.
struct FileStatus {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::uint64_t size = 0;
  std::uint32_t mode = 0;
  std::uint32_t links = 0;
  std::uint32_t uid = 0;
  std::uint32_t gid = 0;
  Nanos atime = 0;
  Nanos mtime = 0;
  Nanos ctime = 0;
  Nanos birthtime = 0;

  [[nodiscard]] std::uint64_t hash() const {
    return hash_of(device, inode, size, mode, links, uid, gid, atime, mtime, ctime, birthtime);
  }
  bool operator==(const FileStatus&) const = default;
};

/// Cheap to copy, compare and hash, whatever the size of its data.
struct FileResult {
  int error = 0;          ///< An errno value.
  std::string syscall{};  ///< The call that failed, if one did.
  std::int64_t value = 0;
  Bytes data{};
  std::optional<FileStatus> status{};

  [[nodiscard]] std::uint64_t hash() const {
    return hash_of(error, syscall, value, data.hash(), status ? status->hash() : 0);
  }
  bool operator==(const FileResult&) const = default;
};

}  // namespace loopsim
