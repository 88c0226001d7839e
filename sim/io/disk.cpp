#include "io/disk.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <memory>

#include "io/file_names.hpp"
#include "io/file_path.hpp"

namespace loopsim {
namespace {

int change_mode(const User& user, const FileCall& call, FileStatus& status) {
  if (!user.owns(status)) return EPERM;
  status.mode = (status.mode & S_IFMT) | (call.mode & 07777U);
  return 0;
}

int change_owner(const User& user, const FileCall& call, FileStatus& status) {
  if (user.uid != 0) {
    if (call.uid != kSameOwner && (call.uid != status.uid || !user.owns(status))) return EPERM;
    if (call.gid != kSameOwner && (!user.owns(status) || (call.gid != status.gid && !user.is_in(call.gid)))) {
      return EPERM;
    }
  }
  if (call.uid != kSameOwner) status.uid = call.uid;
  if (call.gid != kSameOwner) status.gid = call.gid;
  return 0;
}

int change_times(const User& user, const FileCall& call, FileStatus& status) {
  if (!user.owns(status)) return EPERM;
  status.atime = call.atime;
  status.mtime = call.mtime;
  return 0;
}

int change_status(FileTree& tree, Inode inode, const FileCall& call, decltype(change_mode)* change) {
  FileStatus status = tree.status(inode);
  if (const int error = change(tree.user(), call, status)) return error;
  tree.set_status(inode, status, call.now);
  return 0;
}

int read_directory(const FileTree& tree, Inode inode, Bytes& data) {
  if (!tree.is_directory(inode)) return ENOTDIR;
  if (!tree.user().may(R_OK, tree.status(inode))) return EACCES;
  std::string entries;
  for (const auto& [name, type] : tree.list(inode)) entries += static_cast<char>(type >> 12U) + name + '\0';
  data = std::move(entries);
  return 0;
}

int find_socket(const FileTree& tree, Inode inode, FileResult& result) {
  const FileStatus& status = tree.status(inode);
  if (!tree.user().may(W_OK, status)) return EACCES;
  // No socket of the simulated process is bound to a file of the real disk.
  if (!S_ISSOCK(status.mode) || inode.real != nullptr) return ECONNREFUSED;
  result.value = static_cast<std::int64_t>(status.inode);
  return 0;
}

/// The calls that do the same whether a path or a descriptor led to the inode.
int use_inode(FileTree& tree, Inode inode, const FileCall& call, FileResult& result) {
  switch (call.op) {
    case FileOp::Stat:
      result.status = tree.status(inode);
      return 0;
    case FileOp::Access:
      return tree.user().may(static_cast<int>(call.mode & 7U), tree.status(inode)) ? 0 : EACCES;
    case FileOp::Chmod:
      return change_status(tree, inode, call, change_mode);
    case FileOp::Chown:
      return change_status(tree, inode, call, change_owner);
    case FileOp::Utimes:
      return change_status(tree, inode, call, change_times);
    case FileOp::Readdir:
      return read_directory(tree, inode, result.data);
    case FileOp::Readlink:
      if (!tree.is_link(inode)) return EINVAL;
      result.data = tree.content(inode);
      return 0;
    case FileOp::FindSocket:
      return find_socket(tree, inode, result);
    case FileOp::Sync:
      return 0;
    default:
      return EBADF;
  }
}

int use_file(FileTree& tree, OpenFile& file, const FileCall& call, FileResult& result) {
  switch (call.op) {
    case FileOp::Close:
      file.close(tree);
      return 0;
    case FileOp::Read:
      return file.read(tree, call.position, static_cast<std::uint64_t>(call.length), result.data);
    case FileOp::Write:
      result.value = static_cast<std::int64_t>(call.data.size());
      return file.write(tree, call.position, call.data, call.now);
    case FileOp::Truncate:
      return file.truncate(tree, call.length, call.now);
    default:
      return use_inode(tree, file.inode, call, result);
  }
}

}  // namespace

Disk Disk::over_real_files() {
  Disk disk;
  disk.tree_ = FileTree(std::make_shared<RealFiles>());
  disk.walks_ = std::make_shared<Walks>();
  return disk;
}

int Disk::add_file(std::string_view path, const Bytes& content) {
  const FileCall directory{.mode = 0755};
  for (auto slash = path.find('/', 1); slash != std::string_view::npos; slash = path.find('/', slash + 1)) {
    const int error = make_directory(tree_, path.substr(0, slash), directory);
    if (error != 0 && error != EEXIST) return error;
  }
  OpenFile file;
  if (const int error = file.open(tree_, path, kWriteFlags, FileCall().mode, 0)) return error;
  const int error = file.write(tree_, 0, content, 0);
  file.close(tree_);
  return error;
}

std::vector<std::string> Disk::real_paths_seen() const {
  return tree_.real_files() == nullptr ? std::vector<std::string>() : tree_.real_files()->paths_seen();
}

std::uint64_t Disk::hash_of_walks(const FileCall& call) const {
  const std::hash<std::string> hash;
  return hash_of(tree_.digest(), call.op, hash(call.path), hash(call.other), call.flags, call.follow, call.fd);
}

int Disk::perform(const FileCall& call, FileResult& result) {
  switch (call.op) {
    case FileOp::Open:
      return open(call);
    case FileOp::Mkdir:
      return make_directory(tree_, call.path, call);
    case FileOp::Rmdir:
      return remove_directory(tree_, call);
    case FileOp::Unlink:
      return remove_file(tree_, call);
    case FileOp::Rename:
      return rename_entry(tree_, call);
    case FileOp::Link:
      return make_hard_link(tree_, call);
    case FileOp::Symlink:
      return make_symbolic_link(tree_, call);
    case FileOp::BindSocket:
      return make_socket_file(tree_, call, result);
    default:
      return call.fd == kNoDescriptor ? use_path(call, result) : use_descriptor(call, result);
  }
}

int Disk::open(const FileCall& call) {
  if (call.fd < 0 || descriptors_.contains(call.fd)) return EMFILE;
  OpenFile file;
  if (const int error = file.open(tree_, call.path, call.flags, call.mode, call.now)) return error;
  descriptors_[call.fd] = {file, hash_of(call.path)};
  descriptors_digest_ += hash_of(call.fd, file.hash());
  return 0;
}

int Disk::use_descriptor(const FileCall& call, FileResult& result) {
  const auto found = descriptors_.find(call.fd);
  if (found == descriptors_.end()) return EBADF;
  OpenFile& file = found->second.file;
  descriptors_digest_ -= hash_of(call.fd, file.hash());
  const int error = use_file(tree_, file, call, result);
  if (file.inode) {
    descriptors_digest_ += hash_of(call.fd, file.hash());
  } else {
    descriptors_.erase(found);
  }
  return error;
}

int Disk::use_path(const FileCall& call, FileResult& result) {
  const auto walk = [&] { return resolve_existing(tree_, call.path, last_link_for(call)); };
  if (call.op == FileOp::Realpath) {
    const Place place = walk();
    if (place.error == 0) result.data = place.canonical_path();
    return place.error;
  }
  const auto find = [&] {
    const Place place = walk();
    return Found{place.error, place.inode};
  };
  const auto [error, inode] = walks_ ? walks_->found.recall(hash_of_walks(call), find) : find();
  return error != 0 ? error : use_inode(tree_, inode, call, result);
}

}  // namespace loopsim
