#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/memo.hpp"
#include "io/file_call.hpp"
#include "io/file_tree.hpp"
#include "io/footprint.hpp"
#include "io/open_file.hpp"
#include "timing/instant.hpp"

namespace loopsim {

/// The simulated file system. A value: a new one is cheap to make, and to copy. Whatever adds to it throws
/// LimitReached past kDiskLimitBytes.
class Disk {
 public:
  /// Nothing but an empty root directory.
  Disk() = default;
  /// Reads see the real disk below; writes stay in memory. Copies share what has been read.
  static Disk over_real_files();

  /// Puts a file there before the run, with the directories that lead to it. `Bytes::zeros` makes a large one
  /// that takes no memory. Returns an errno value.
  [[nodiscard]] int add_file(std::string_view path, const Bytes& content);

  /// The real files, links and directories that any copy of this disk has found or listed so far: absolute paths,
  /// sorted, and so parents first.
  [[nodiscard]] std::vector<std::string> real_paths_seen() const;

  /// Holds for as long as nothing that conflicts with it takes effect.
  [[nodiscard]] Footprint footprint(const FileCall& call) const;
  void fingerprint(Fingerprint& print) const { print.add(tree_.digest() + descriptors_digest_); }

 private:
  friend class FileOperation;

  struct Descriptor {
    OpenFile file;
    std::uint64_t resource = 0;  ///< That of the call that opened it.
  };

  struct Found {
    int error = 0;
    Inode inode;
  };

  /// Real paths are long, and run after run walks the same ones.
  struct Walks {
    Memo<Footprint> footprints;
    Memo<Found> found;
  };

  /// Of the files, and of all that a call's walks depend on.
  [[nodiscard]] std::uint64_t hash_of_walks(const FileCall& call) const;
  /// For the operations that are one system call. Returns an errno value.
  int perform(const FileCall& call, FileResult& result);
  int open(const FileCall& call);
  int use_descriptor(const FileCall& call, FileResult& result);
  int use_path(const FileCall& call, FileResult& result);

  FileTree tree_;
  std::shared_ptr<Walks> walks_;  ///< Only over real files.
  std::map<int, Descriptor> descriptors_;
  std::uint64_t descriptors_digest_ = 0;
};

}  // namespace loopsim
