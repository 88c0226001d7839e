#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace loopsim {

/// A temporary directory that is removed with this object.
class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  /// Returns the file's path.
  std::string save_file(const std::string& name, std::string_view text);

  /// Makes an empty subdirectory in place of the previous one, and returns its path.
  std::filesystem::path reset_run_directory();

 private:
  std::filesystem::path top_;
};

}  // namespace loopsim
