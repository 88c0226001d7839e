#include <fcntl.h>

#include "io/disk.hpp"
#include "io/file_path.hpp"

namespace loopsim {
namespace {

using Use = Footprint::Use;

/// The things that change independently of each other.
enum class Part : std::uint8_t {
  Entry,       ///< One name in one directory.
  Content,     ///< A file's bytes, or the set of a directory's names.
  Access,      ///< Mode and owner.
  Status,      ///< Times and the count of links: what only stat shows.
  Descriptor,  ///< Whether it is open, and on what.
  Position,
};

class Survey {
 public:
  Survey(const FileTree& tree, const FileCall& call, std::uint64_t resource)
      : tree_(tree), call_(call), footprint_(resource), name_(resource) {}

  Footprint of_paths() && {
    switch (call_.op) {
      case FileOp::ReadFile:
        touch(Part::Content, open(call_.path, call_.flags), Use::Reads);
        break;
      case FileOp::WriteFile:
        write(open(call_.path, call_.flags));
        break;
      case FileOp::Open:
        open(call_.path, call_.flags);
        footprint_.add(hash_of(Part::Descriptor, call_.fd), Use::Writes);
        break;
      case FileOp::CopyFile:
        copy();
        break;
      case FileOp::MakePath:
        make_path();
        break;
      case FileOp::Mkdir:
      case FileOp::Symlink:
      case FileOp::BindSocket:
        create(walk(call_.path, LastLink::Entry));
        break;
      case FileOp::Rename:
        replace(walk(call_.other, LastLink::Entry));
        [[fallthrough]];
      case FileOp::Rmdir:
      case FileOp::Unlink:
        replace(walk(call_.path, LastLink::Entry));
        break;
      case FileOp::Link:
        touch(Part::Status, walk(call_.path, LastLink::Keep).inode, Use::Adjusts);
        create(walk(call_.other, LastLink::Entry));
        break;
      default:
        use(inode_at(walk(call_.path, last_link_for(call_))));
    }
    return std::move(footprint_);
  }

  /// `inode` is empty if the descriptor is not open.
  Footprint of_descriptor(Inode inode) && {
    footprint_.add(hash_of(Part::Descriptor, call_.fd), call_.op == FileOp::Close ? Use::Writes : Use::Reads);
    if ((call_.op == FileOp::Read || call_.op == FileOp::Write) && call_.position < 0) {
      footprint_.add(hash_of(Part::Position, call_.fd), Use::Writes);
    }
    use(inode);
    return std::move(footprint_);
  }

 private:
  /// By its name as well, which a rename may give to another inode while the call is under way.
  void touch(Part part, Inode inode, Use use) {
    if (!inode) return;
    touch_inode(part, inode, use);
    footprint_.add(hash_of(part, name_), use);
  }

  void touch_inode(Part part, Inode inode, Use use) { footprint_.add(hash_of(part, inode.id), use); }

  void touch_entry(Inode directory, std::string_view name, Use use) {
    footprint_.add(hash_of(Part::Entry, directory.id, name), use);
  }

  Place walk(std::string_view path, LastLink last) {
    name_ = hash_of(path);
    lookups_.clear();
    Place place = resolve(tree_, path, last, &lookups_);
    for (const Place::Lookup& lookup : lookups_) {
      touch_inode(Part::Access, lookup.directory, Use::Reads);
      touch_entry(lookup.directory, lookup.name, Use::Reads);
    }
    if (place.error != 0) place.directory = place.inode = {};
    return place;
  }

  /// The inode that is there, or else the one that would be made there.
  [[nodiscard]] Inode inode_at(const Place& place) const {
    return place.inode || !place.directory ? place.inode : tree_.next_inode(place.directory, place.name);
  }

  void change_entry(Inode directory, std::string_view name) {
    touch_entry(directory, name, Use::Writes);
    touch_inode(Part::Content, directory, Use::Adjusts);
    touch_inode(Part::Status, directory, Use::Adjusts);
  }

  /// A name that is taken stays so, unless something that conflicts with the walk removes it.
  void create(const Place& place) {
    if (place.directory && !place.inode) change_entry(place.directory, place.name);
  }

  void replace(const Place& place) {
    if (!place.directory) return;
    change_entry(place.directory, place.name);
    const Inode inode = inode_at(place);
    touch(Part::Access, inode, Use::Reads);
    touch(Part::Status, inode, Use::Adjusts);
    if (!place.inode || tree_.is_directory(inode)) touch(Part::Content, inode, Use::Reads);
  }

  void make_path() {
    const Place owner_of_names = walk(call_.path, LastLink::Follow);
    for (const Place::Lookup& lookup : lookups_) {
      if (!tree_.find(lookup.directory, lookup.name)) change_entry(lookup.directory, lookup.name);
    }
  }

  Inode open(std::string_view path, int flags) {
    const Place place = walk(path, last_link_for_open(flags));
    const Inode inode = inode_at(place);
    touch(Part::Access, inode, Use::Reads);
    if ((flags & O_CREAT) != 0) create(place);
    if ((flags & O_TRUNC) != 0) write(inode);
    return inode;
  }

  void write(Inode inode) {
    touch(Part::Content, inode, Use::Writes);
    touch(Part::Status, inode, Use::Adjusts);
  }

  void copy() {
    touch(Part::Content, open(call_.path, O_RDONLY), Use::Reads);
    // The copy of a directory fails, and is removed.
    const Place source = walk(call_.path, LastLink::Follow);
    if (source.inode && tree_.is_directory(source.inode)) replace(walk(call_.other, LastLink::Entry));
    touch(Part::Access, open(call_.other, kWriteFlags | call_.flags), Use::Writes);
  }

  void use(Inode inode) {
    switch (call_.op) {
      case FileOp::Stat:
        touch(Part::Status, inode, Use::Reads);
        break;
      case FileOp::Readdir:
        touch(Part::Content, inode, Use::Reads);
        [[fallthrough]];
      case FileOp::Access:
      case FileOp::FindSocket:
        touch(Part::Access, inode, Use::Reads);
        break;
      case FileOp::Read:
        touch(Part::Content, inode, Use::Reads);
        break;
      case FileOp::Write:
      case FileOp::Truncate:
        write(inode);
        break;
      case FileOp::Chmod:
      case FileOp::Chown:
        touch(Part::Access, inode, Use::Writes);
        touch(Part::Status, inode, Use::Adjusts);
        break;
      case FileOp::Utimes:
        touch(Part::Access, inode, Use::Reads);
        touch(Part::Status, inode, Use::Writes);
        break;
      default:
        break;
    }
  }

  const FileTree& tree_;
  const FileCall& call_;
  Footprint footprint_;
  std::uint64_t name_;  ///< The hash of the path at hand.
  std::vector<Place::Lookup> lookups_;
};

}  // namespace

Footprint Disk::footprint(const FileCall& call) const {
  if (call.fd == kNoDescriptor || call.op == FileOp::Open) {
    const auto survey = [&] { return Survey(tree_, call, hash_of(call.path)).of_paths(); };
    return walks_ ? walks_->footprints.recall(hash_of_walks(call), survey) : survey();
  }
  const auto found = descriptors_.find(call.fd);
  if (found == descriptors_.end()) return Survey(tree_, call, hash_of(call.fd)).of_descriptor({});
  return Survey(tree_, call, found->second.resource).of_descriptor(found->second.file.inode);
}

}  // namespace loopsim
