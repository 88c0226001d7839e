#include "io/file_tree.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <utility>

namespace loopsim {
namespace {

constexpr std::uint64_t kRootId = 2;
constexpr std::uint64_t kDirectoryBytes = 4096;
constexpr std::uint32_t kScenarioUser = 1000;
/// Counted against the limit for each inode, so that endless empty files reach it too.
constexpr std::uint64_t kInodeBytes = 512;

constexpr FileStatus kEmptyRoot{.device = 1,
                                .inode = kRootId,
                                .size = kDirectoryBytes,
                                .mode = S_IFDIR | 0755U,
                                .links = 2,
                                .uid = kScenarioUser,
                                .gid = kScenarioUser};

Inode inode_of(const RealFile* file) { return file == nullptr ? Inode() : Inode{file->id(), file}; }

}  // namespace

struct FileTree::Node {
  FileStatus status;
  std::optional<Bytes> content;  ///< None while it is the real file's.
  Nanos stamp = 0;               ///< The latest change. Taking the greatest makes changes commute.
  Nanos modified = 0;            ///< The same for the contents alone.

  void modify(Nanos now) { status.mtime = modified = std::max(modified, now); }
  [[nodiscard]] std::uint64_t hash() const {
    return hash_of(status.hash(), content ? content->hash() : 0, stamp, modified);
  }
  [[nodiscard]] std::uint64_t bytes() const { return kInodeBytes + (content ? content->stored().size() : 0); }
};

struct FileTree::Changes {
  std::map<std::uint64_t, Node> nodes;
  /// By directory and name. An empty Inode hides a real entry.
  std::map<std::pair<std::uint64_t, std::string>, Inode> entries;
  std::uint64_t digest = 0;  ///< A sum over both.
  std::uint64_t bytes = 0;

  void count(const Node& node) {
    digest += node.hash();
    bytes += node.bytes();
  }
  void discount(const Node& node) {
    digest -= node.hash();
    bytes -= node.bytes();
  }
};

const User& FileTree::user() const {
  static const User scenario_user{kScenarioUser, kScenarioUser, {}};
  return real_ ? real_->user() : scenario_user;
}

Inode FileTree::root() const { return {kRootId, real_ ? &real_->root() : nullptr}; }

Inode FileTree::find(Inode directory, std::string_view name) const {
  if (changes_) {
    const auto entry = changes_->entries.find({directory.id, std::string(name)});
    if (entry != changes_->entries.end()) return entry->second;
  }
  return find_real(directory, name);
}

Inode FileTree::find_real(Inode directory, std::string_view name) const {
  return directory.real == nullptr ? Inode() : inode_of(real_->find(*directory.real, name));
}

Listing FileTree::list(Inode directory) const {
  Listing listing = directory.real == nullptr ? Listing() : real_->list(*directory.real);
  if (!changes_) return listing;
  const auto& entries = changes_->entries;
  for (auto entry = entries.lower_bound({directory.id, ""});
       entry != entries.end() && entry->first.first == directory.id; ++entry) {
    if (entry->second) {
      listing[entry->first.second] = status(entry->second).mode & S_IFMT;
    } else {
      listing.erase(entry->first.second);
    }
  }
  return listing;
}

const FileTree::Node* FileTree::changed(Inode inode) const {
  if (!changes_) return nullptr;
  const auto node = changes_->nodes.find(inode.id);
  return node == changes_->nodes.end() ? nullptr : &node->second;
}

const FileStatus& FileTree::status(Inode inode) const {
  if (const Node* node = changed(inode)) return node->status;
  return inode.real == nullptr ? kEmptyRoot : inode.real->status();
}

const Bytes& FileTree::content(Inode inode) const {
  const Node* node = changed(inode);
  return node != nullptr && node->content ? *node->content : real_->content(*inode.real);
}

bool FileTree::is_directory(Inode inode) const { return S_ISDIR(status(inode).mode); }
bool FileTree::is_link(Inode inode) const { return S_ISLNK(status(inode).mode); }

std::uint64_t FileTree::digest() const { return changes_ ? changes_->digest : 0; }

FileTree::Changes& FileTree::own() {
  if (changes_.use_count() != 1) changes_ = std::make_shared<Changes>(changes_ ? *changes_ : Changes());
  return *changes_;
}

template <class Edit>
void FileTree::edit(Inode inode, Nanos now, const Edit& apply) {
  Changes& changes = own();
  auto found = changes.nodes.find(inode.id);
  if (found == changes.nodes.end()) {
    found = changes.nodes.emplace(inode.id, Node{status(inode), {}, 0, 0}).first;
  } else {
    changes.discount(found->second);
  }
  Node& node = found->second;
  node.stamp = std::max(node.stamp, now);
  apply(node);
  node.status.ctime = node.stamp;
  changes.count(node);
  // An empty root that is as it began must look untouched.
  if (inode.real == nullptr && node.status == kEmptyRoot) {
    changes.discount(node);
    changes.nodes.erase(found);
  }
  check_disk_limit(changes.bytes, "the files written");
}

Inode FileTree::next_inode(Inode directory, std::string_view name) const {
  Inode inode{hash_of(directory.id, name), nullptr};
  while (changed(inode) != nullptr) inode.id = scramble(inode.id);
  return inode;
}

Inode FileTree::create(Inode directory, std::string_view name, std::uint32_t mode, Nanos now) {
  const Inode inode = next_inode(directory, name);
  const FileStatus parent = status(directory);
  const bool inherits_group = (parent.mode & S_ISGID) != 0;
  edit(inode, now, [&](Node& node) {
    node.content.emplace();
    node.status = {.device = parent.device,
                   .inode = inode.id >> 16U,  // JavaScript's numbers hold this exactly.
                   .size = S_ISDIR(mode) ? kDirectoryBytes : 0,
                   .mode = S_ISDIR(mode) && inherits_group ? mode | S_ISGID : mode,
                   .links = 0,
                   .uid = user().uid,
                   .gid = inherits_group ? parent.gid : user().gid,
                   .atime = now,
                   .birthtime = now};
    node.modify(now);
  });
  link(directory, name, inode, now);
  return inode;
}

void FileTree::link(Inode directory, std::string_view name, Inode inode, Nanos now) {
  set_entry(directory, name, inode);
  count_link(directory, inode, true, now);
}

void FileTree::unlink(Inode directory, std::string_view name, Nanos now) {
  const Inode inode = find(directory, name);
  set_entry(directory, name, {});
  count_link(directory, inode, false, now);
  collect(inode);
}

void FileTree::set_entry(Inode directory, std::string_view name, Inode inode) {
  Changes& changes = own();
  std::pair key(directory.id, std::string(name));
  if (const auto old = changes.entries.find(key); old != changes.entries.end()) {
    changes.digest -= hash_of(directory.id, name, old->second.id);
    changes.entries.erase(old);
  }
  if (inode == find_real(directory, name)) return;
  changes.digest += hash_of(directory.id, name, inode.id);
  changes.entries.emplace(std::move(key), inode);
}

void FileTree::count_link(Inode directory, Inode inode, bool added, Nanos now) {
  const bool nested = is_directory(inode);
  const auto step = [added](std::uint32_t& links, std::uint32_t count) {
    links = added ? links + count : links - std::min(links, count);
  };
  edit(inode, now, [&](Node& node) { step(node.status.links, nested ? 2 : 1); });
  edit(directory, now, [&](Node& node) {
    node.modify(now);
    step(node.status.links, nested ? 1 : 0);
  });
}

void FileTree::release(Inode inode) {
  held_.erase(std::find(held_.begin(), held_.end(), inode.id));
  collect(inode);
}

void FileTree::collect(Inode inode) {
  const Node* node = changed(inode);
  if (node == nullptr || node->status.links > 0) return;
  if (std::find(held_.begin(), held_.end(), inode.id) != held_.end()) return;
  Changes& changes = own();
  changes.discount(changes.nodes.at(inode.id));
  changes.nodes.erase(inode.id);
}

void FileTree::write(Inode inode, std::uint64_t offset, const Bytes& data, Nanos now) {
  check_disk_limit(offset + data.size(), "a file's size");
  edit(inode, now, [&](Node& node) {
    if (!node.content) node.content = real_->content(*inode.real);
    node.content->write(offset, data);
    node.status.size = node.content->size();
    node.modify(now);
  });
}

void FileTree::resize(Inode inode, std::uint64_t size, Nanos now) {
  check_disk_limit(size, "a file's size");
  edit(inode, now, [&](Node& node) {
    if (!node.content) node.content = size == 0 ? Bytes() : real_->content(*inode.real);
    node.content->resize(size);
    node.status.size = size;
    node.modify(now);
  });
}

void FileTree::set_status(Inode inode, const FileStatus& status, Nanos now) {
  edit(inode, now, [&](Node& node) { node.status = status; });
}

}  // namespace loopsim
