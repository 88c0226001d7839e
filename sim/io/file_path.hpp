#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/file_tree.hpp"

namespace loopsim {

/// What to do with a symbolic link at the end of a path.
enum class LastLink : std::uint8_t {
  Follow,
  Keep,    ///< As lstat does: a slash after it still follows it.
  Create,  ///< As O_CREAT does: a slash after it is an error, so it is followed only without one.
  Entry,   ///< The entry itself is to be made or removed.
};

/// Where a path leads. Its names are parts of that path, which must outlive it, or of its own `links`.
struct Place {
  /// One name that was looked up.
  struct Lookup {
    Inode directory;
    std::string_view name;
  };

  int error = 0;  ///< Why the last directory could not be reached. A missing last name is not an error here.
  Inode directory;
  std::string_view name;
  Inode inode;
  bool ends_in_slash = false;
  std::vector<Lookup> trail;                              ///< From the root to the place, without links or dots.
  std::vector<std::unique_ptr<const std::string>> links;  ///< What was left to walk after each that was followed.

  /// The root, "." and ".." are not entries that can be made or removed.
  [[nodiscard]] bool is_entry() const { return !name.empty() && name != "." && name != ".."; }
  [[nodiscard]] bool is_within(Inode ancestor) const;
  [[nodiscard]] std::string canonical_path() const;
};

/// Walks a path as Linux does. With `lookups`, records each name on the way, and carries on through missing
/// directories as if they had just been made.
Place resolve(const FileTree& tree, std::string_view path, LastLink last,
              std::vector<Place::Lookup>* lookups = nullptr);

/// The same, where something must be there already.
Place resolve_existing(const FileTree& tree, std::string_view path, LastLink last);

/// How open treats the end of its path.
LastLink last_link_for_open(int flags);
/// How a call that looks at an existing inode does.
LastLink last_link_for(const FileCall& call);

}  // namespace loopsim
