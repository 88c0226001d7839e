#include "io/file_names.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace loopsim {
namespace {

/// For a new entry. Only a directory's name may end in a slash.
int check_free(const FileTree& tree, const Place& place, bool is_directory) {
  if (place.error != 0) return place.error;
  if (place.inode) return EEXIST;
  if (place.ends_in_slash && !is_directory) return ENOENT;
  return check_entry_change(tree, place);
}

/// For an entry that is to go, to make room for a directory or for something else.
int check_removable(const FileTree& tree, const Place& place, bool as_directory) {
  if (const int error = check_entry_change(tree, place)) return error;
  if (!tree.is_directory(place.inode)) return as_directory ? ENOTDIR : 0;
  if (!as_directory) return EISDIR;
  return tree.list(place.inode).empty() ? 0 : ENOTEMPTY;
}

bool on_one_device(const FileTree& tree, const Place& first, const Place& second) {
  return tree.status(first.directory).device == tree.status(second.directory).device;
}

int check_rename(const FileTree& tree, const Place& from, const Place& to) {
  if (from.error != 0) return from.error;
  if (to.error != 0) return to.error;
  if (!on_one_device(tree, from, to)) return EXDEV;
  if (!from.is_entry() || !to.is_entry()) return EBUSY;
  if (!from.inode) return ENOENT;
  const bool is_directory = tree.is_directory(from.inode);
  if (!is_directory && (from.ends_in_slash || to.ends_in_slash)) return ENOTDIR;
  if (to.is_within(from.inode)) return EINVAL;
  if (to.inode && from.is_within(to.inode)) return ENOTEMPTY;
  if (from.inode == to.inode) return 0;
  if (const int error = check_entry_change(tree, from)) return error;
  const int error = to.inode ? check_removable(tree, to, is_directory) : check_entry_change(tree, to);
  // A directory that gets a new parent has its ".." rewritten.
  const bool is_stuck =
      is_directory && from.directory != to.directory && !tree.user().may(W_OK, tree.status(from.inode));
  return is_stuck && (error == 0 || error == ENOTEMPTY) ? EACCES : error;
}

}  // namespace

int check_entry_change(const FileTree& tree, const Place& place) {
  const User& user = tree.user();
  const FileStatus& directory = tree.status(place.directory);
  if (!user.may(W_OK | X_OK, directory)) return EACCES;
  const bool is_guarded = place.inode && (directory.mode & S_ISVTX) != 0;
  return is_guarded && !user.owns(directory) && !user.owns(tree.status(place.inode)) ? EPERM : 0;
}

int make_directory(FileTree& tree, std::string_view path, const FileCall& call) {
  const Place place = resolve(tree, path, LastLink::Entry);
  if (const int error = check_free(tree, place, true)) return error;
  tree.create(place.directory, place.name, S_IFDIR | (call.mode & 01777U), call.now);
  return 0;
}

int remove_directory(FileTree& tree, const FileCall& call) {
  const Place place = resolve(tree, call.path, LastLink::Entry);
  if (place.error != 0) return place.error;
  if (place.name.empty()) return EBUSY;
  if (!place.is_entry()) return place.name == "." ? EINVAL : ENOTEMPTY;
  if (!place.inode) return ENOENT;
  if (const int error = check_removable(tree, place, true)) return error;
  tree.unlink(place.directory, place.name, call.now);
  return 0;
}

int remove_file(FileTree& tree, const FileCall& call) {
  const Place place = resolve_existing(tree, call.path, LastLink::Entry);
  if (place.error != 0) return place.error;
  if (!place.is_entry() || place.ends_in_slash) return EISDIR;
  if (const int error = check_removable(tree, place, false)) return error;
  tree.unlink(place.directory, place.name, call.now);
  return 0;
}

int rename_entry(FileTree& tree, const FileCall& call) {
  const Place from = resolve(tree, call.path, LastLink::Entry);
  const Place to = resolve(tree, call.other, LastLink::Entry);
  if (const int error = check_rename(tree, from, to)) return error;
  if (from.inode == to.inode) return 0;
  if (to.inode) tree.unlink(to.directory, to.name, call.now);
  tree.link(to.directory, to.name, from.inode, call.now);
  tree.unlink(from.directory, from.name, call.now);
  return 0;
}

int make_hard_link(FileTree& tree, const FileCall& call) {
  const Place from = resolve_existing(tree, call.path, LastLink::Keep);
  if (from.error != 0) return from.error;
  const Place to = resolve(tree, call.other, LastLink::Entry);
  if (const int error = check_free(tree, to, false)) return error;
  if (!on_one_device(tree, from, to)) return EXDEV;
  if (tree.is_directory(from.inode)) return EPERM;
  tree.link(to.directory, to.name, from.inode, call.now);
  return 0;
}

int make_symbolic_link(FileTree& tree, const FileCall& call) {
  if (call.other.empty()) return ENOENT;
  const Place place = resolve(tree, call.path, LastLink::Entry);
  if (const int error = check_free(tree, place, false)) return error;
  tree.write(tree.create(place.directory, place.name, S_IFLNK | 0777U, call.now), 0, call.other, call.now);
  return 0;
}

int make_socket_file(FileTree& tree, const FileCall& call, FileResult& result) {
  const Place place = resolve(tree, call.path, LastLink::Entry);
  if (const int error = check_free(tree, place, false)) return error == EEXIST ? EADDRINUSE : error;
  const Inode inode = tree.create(place.directory, place.name, S_IFSOCK | (call.mode & 0777U), call.now);
  tree.hold(inode);
  result.value = static_cast<std::int64_t>(tree.status(inode).inode);
  return 0;
}

}  // namespace loopsim
