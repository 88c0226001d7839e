#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace loopsim {

/// The file system as a real run sees it. Every file keeps its path. Some are copies in memory, which end with the
/// run, and all others are read-only.
struct PrivateView {
  /// An empty directory on which the view is built. The view omits its parent.
  std::filesystem::path mount_point;
  /// Absolute paths without symbolic links in their directories. Each is copied, with its ancestors.
  std::vector<std::string> copied_paths;
  /// These stay visible even if they are in a directory that the user may search but not list.
  std::vector<std::string> required_paths;
  /// Further files to copy: the source, by its path in the view.
  std::map<std::string, std::string> added_files;
};

/// Moves the calling process, which must have one thread, into `view`. Its working directory becomes the root.
/// Throws std::system_error, naming the operation that failed.
void enter_private_view(const PrivateView& view);

}  // namespace loopsim
