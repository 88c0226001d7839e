#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "io/file_call.hpp"

namespace loopsim {

/// The most that the simulated disk holds, the largest file on it, and the most that is read from the real one.
inline constexpr std::uint64_t kDiskLimitBytes = std::uint64_t{256} << 20U;

/// Throws LimitReached if `bytes` is more than that. `what` begins the message.
void check_disk_limit(std::uint64_t bytes, std::string_view what);

/// A directory's names, each with the type bits of its mode.
using Listing = std::map<std::string, std::uint32_t, std::less<>>;

/// Whom permissions are checked for.
struct User {
  std::uint32_t uid = 0;
  std::uint32_t gid = 0;
  std::vector<std::uint32_t> groups;

  [[nodiscard]] bool is_in(std::uint32_t group) const;
  [[nodiscard]] bool owns(const FileStatus& file) const { return uid == 0 || uid == file.uid; }
  /// `wanted` is made of R_OK, W_OK and X_OK.
  [[nodiscard]] bool may(int wanted, const FileStatus& file) const;
};

/// A file, directory or link of the real disk, as it was when first seen.
class RealFile {
 public:
  RealFile(std::string path, const FileStatus& status);

  [[nodiscard]] const std::string& path() const { return path_; }
  /// Hard links share one; a directory that is mounted twice has two, and two sets of children.
  [[nodiscard]] std::uint64_t id() const { return id_; }
  [[nodiscard]] const FileStatus& status() const { return status_; }

 private:
  friend class RealFiles;

  std::string path_;  ///< Empty for the root.
  FileStatus status_;
  std::uint64_t id_;
  mutable std::map<std::string, std::unique_ptr<RealFile>, std::less<>> children_;  ///< Null: known to be missing.
  mutable std::optional<Bytes> content_;
  mutable std::optional<Listing> listing_;
};

/// The only code that touches the real disk for a run, and it only reads. Each thing is read once, so all runs see
/// the same. Safe to share between threads; what it returns lasts as long as it does.
class RealFiles {
 public:
  RealFiles();

  [[nodiscard]] const User& user() const { return user_; }
  [[nodiscard]] const RealFile& root() const { return root_; }
  /// Null if there is none.
  const RealFile* find(const RealFile& directory, std::string_view name);
  /// A regular file's bytes, or what a link says.
  const Bytes& content(const RealFile& file);
  const Listing& list(const RealFile& directory);

  /// The absolute paths, sorted, of all that was found or listed.
  [[nodiscard]] std::vector<std::string> paths_seen() const;

 private:
  Bytes read(const RealFile& file);

  User user_;
  RealFile root_;
  mutable std::mutex mutex_;
  std::set<std::string> paths_seen_;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace loopsim
