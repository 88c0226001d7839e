#include "io/open_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.hpp"
#include "io/file_names.hpp"
#include "io/file_path.hpp"

namespace loopsim {
namespace {

bool reads(int flags) { return (flags & O_ACCMODE) != O_WRONLY; }
bool writes(int flags) { return (flags & O_ACCMODE) != O_RDONLY; }
bool is_regular(const FileTree& tree, Inode inode) { return S_ISREG(tree.status(inode).mode); }

int check_existing(const FileTree& tree, const Place& place, int flags) {
  const bool is_directory = tree.is_directory(place.inode);
  const bool changes = writes(flags) || (flags & O_TRUNC) != 0;
  if ((flags & O_CREAT) != 0 && (flags & O_EXCL) != 0) return EEXIST;
  if (is_directory && (changes || (flags & O_CREAT) != 0)) return EISDIR;
  if (!is_directory && (place.ends_in_slash || (flags & O_DIRECTORY) != 0)) return ENOTDIR;
  if (tree.is_link(place.inode)) return ELOOP;
  if (!tree.user().may((reads(flags) ? R_OK : 0) | (changes ? W_OK : 0), tree.status(place.inode))) return EACCES;
  if (S_ISSOCK(tree.status(place.inode).mode)) return ENXIO;
  if (!is_directory && !is_regular(tree, place.inode) && place.inode.real->path() != "/dev/null") {
    throw InputError("opening " + place.inode.real->path() + " is not simulated: it is a device or a pipe");
  }
  return 0;
}

}  // namespace

int OpenFile::open(FileTree& tree, std::string_view path, int open_flags, std::uint32_t mode, Nanos now) {
  const Place place = resolve(tree, path, last_link_for_open(open_flags));
  const bool creates = (open_flags & O_CREAT) != 0;
  if (place.error != 0) return place.error;
  if (creates && place.ends_in_slash && place.is_entry()) return EISDIR;
  if (place.inode) {
    if (const int error = check_existing(tree, place, open_flags)) return error;
    inode = place.inode;
    if ((open_flags & O_TRUNC) != 0 && is_regular(tree, inode)) tree.resize(inode, 0, now);
  } else {
    if (const int error = creates ? check_entry_change(tree, place) : ENOENT) return error;
    inode = tree.create(place.directory, place.name, S_IFREG | (mode & 07777U), now);
  }
  flags = open_flags;
  tree.hold(inode);
  return 0;
}

void OpenFile::close(FileTree& tree) {
  if (inode) tree.release(inode);
  *this = {};
}

int OpenFile::view(const FileTree& tree, const Bytes*& content) const {
  static const Bytes nothing;
  if (!reads(flags)) return EBADF;
  if (tree.is_directory(inode)) return EISDIR;
  content = is_regular(tree, inode) ? &tree.content(inode) : &nothing;
  return 0;
}

int OpenFile::read(const FileTree& tree, std::int64_t at, std::uint64_t length, Bytes& data) {
  const Bytes* content = nullptr;
  if (const int error = view(tree, content)) return error;
  data = content->slice(at < 0 ? position : static_cast<std::uint64_t>(at), length);
  if (at < 0) position += data.size();
  return 0;
}

int OpenFile::write(FileTree& tree, std::int64_t at, const Bytes& data, Nanos now) {
  if (!writes(flags)) return EBADF;
  if (data.empty() || !is_regular(tree, inode)) return 0;
  std::uint64_t offset = at < 0 ? position : static_cast<std::uint64_t>(at);
  // Linux appends even when it is given a position.
  if ((flags & O_APPEND) != 0) offset = tree.status(inode).size;
  tree.write(inode, offset, data, now);
  if (at < 0) position = offset + data.size();
  return 0;
}

int OpenFile::truncate(FileTree& tree, std::int64_t length, Nanos now) const {
  if (length < 0 || !writes(flags) || !is_regular(tree, inode)) return EINVAL;
  tree.resize(inode, static_cast<std::uint64_t>(length), now);
  return 0;
}

}  // namespace loopsim
