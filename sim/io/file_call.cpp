#include "io/file_call.hpp"

#include <fcntl.h>

#include <array>
#include <cstddef>

namespace loopsim {

const int kWriteFlags = O_WRONLY | O_CREAT | O_TRUNC;
const int kAppendFlags = O_WRONLY | O_CREAT | O_APPEND;

std::string_view name_of(FileOp op) {
  static constexpr std::array<std::string_view, static_cast<std::size_t>(kLastFileOp) + 1> kNames = {
      "open",      "open",    "stat",     "open",     "close",   "read",     "write", "fsync",  "access",
      "ftruncate", "chmod",   "chown",    "utime",    "mkdir",   "mkdir",    "rmdir", "unlink", "rename",
      "link",      "symlink", "readlink", "realpath", "scandir", "copyfile", "bind",  "connect"};
  return kNames.at(static_cast<std::size_t>(op));
}

}  // namespace loopsim
