#include "io/file_path.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace loopsim {
namespace {

constexpr std::size_t kPathBytes = 4096;
constexpr std::size_t kNameBytes = 255;
constexpr std::size_t kMostLinks = 40;
constexpr std::size_t kUsualDepth = 12;

class Walk {
 public:
  Walk(const FileTree& tree, std::string_view path, std::vector<Place::Lookup>* lookups)
      : tree_(tree), rest_(path), lookups_(lookups) {
    place_.directory = place_.inode = tree.root();
    place_.trail.reserve(kUsualDepth);
  }

  Place run(LastLink last) {
    if (rest_.empty()) place_.error = ENOENT;
    if (rest_.size() >= kPathBytes) place_.error = ENAMETOOLONG;
    while (place_.error == 0 && skip_slashes()) {
      place_.error = step();
      if (place_.error != 0 || !place_.inode || !tree_.is_link(place_.inode)) continue;
      const bool is_last = rest_.find_first_not_of('/') == std::string_view::npos;
      if (!is_last || last == LastLink::Follow || last == (place_.ends_in_slash ? LastLink::Keep : LastLink::Create)) {
        follow();
      }
    }
    return std::move(place_);
  }

 private:
  bool skip_slashes() {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of('/')));
    return !rest_.empty();
  }

  int step() {
    if (!place_.inode) {
      if (lookups_ == nullptr) return ENOENT;
      place_.inode = tree_.next_inode(place_.directory, place_.name);
    }
    if (!tree_.is_directory(place_.inode)) return ENOTDIR;
    place_.directory = place_.inode;
    place_.name = rest_.substr(0, rest_.find('/'));
    rest_.remove_prefix(place_.name.size());
    place_.ends_in_slash = !rest_.empty();
    if (lookups_ != nullptr) {
      lookups_->push_back({place_.directory, place_.name});
    } else if (!tree_.user().may(X_OK, tree_.status(place_.directory))) {
      return EACCES;
    }
    if (place_.name.size() > kNameBytes) return ENAMETOOLONG;
    if (place_.name == "..") {
      go_up();
    } else if (place_.name != ".") {
      place_.inode = tree_.find(place_.directory, place_.name);
      place_.trail.push_back({place_.directory, place_.name});
    }
    return 0;
  }

  void go_up() {
    if (place_.trail.empty()) return;
    place_.inode = place_.trail.back().directory;
    place_.trail.pop_back();
  }

  void follow() {
    if (place_.links.size() == kMostLinks) {
      place_.error = ELOOP;
      return;
    }
    place_.links.push_back(std::make_unique<std::string>(tree_.content(place_.inode).text().append(rest_)));
    rest_ = *place_.links.back();
    go_up();
    place_.name = {};
    if (rest_.starts_with('/')) {
      place_.trail.clear();
      place_.inode = tree_.root();
    }
  }

  const FileTree& tree_;
  std::string_view rest_;
  std::vector<Place::Lookup>* lookups_;
  Place place_;
};

}  // namespace

bool Place::is_within(Inode ancestor) const {
  return std::any_of(trail.begin(), trail.end(), [&](const Lookup& lookup) { return lookup.directory == ancestor; });
}

std::string Place::canonical_path() const {
  std::string path;
  for (const Lookup& lookup : trail) path.append(1, '/').append(lookup.name);
  return path.empty() ? "/" : path;
}

Place resolve(const FileTree& tree, std::string_view path, LastLink last, std::vector<Place::Lookup>* lookups) {
  return Walk(tree, path, lookups).run(last);
}

Place resolve_existing(const FileTree& tree, std::string_view path, LastLink last) {
  Place place = resolve(tree, path, last);
  if (place.error != 0) return place;
  if (!place.inode) {
    place.error = ENOENT;
  } else if (place.ends_in_slash && !tree.is_directory(place.inode)) {
    place.error = ENOTDIR;
  }
  return place;
}

LastLink last_link_for(const FileCall& call) {
  return call.follow && call.op != FileOp::Readlink ? LastLink::Follow : LastLink::Keep;
}

LastLink last_link_for_open(int flags) {
  if ((flags & O_CREAT) != 0) return (flags & (O_EXCL | O_NOFOLLOW)) != 0 ? LastLink::Entry : LastLink::Create;
  return (flags & O_NOFOLLOW) != 0 ? LastLink::Keep : LastLink::Follow;
}

}  // namespace loopsim
