#pragma once

#include <cstdint>
#include <string_view>

#include "io/file_tree.hpp"

namespace loopsim {

/// What a descriptor refers to. It holds its inode in the tree from a successful `open` until `close`.
/// Calls that can fail return an errno value.
struct OpenFile {
  Inode inode;
  int flags = 0;
  std::uint64_t position = 0;

  int open(FileTree& tree, std::string_view path, int open_flags, std::uint32_t mode, Nanos now);
  void close(FileTree& tree);

  /// Points `content` at all that the file holds, until the tree next changes.
  int view(const FileTree& tree, const Bytes*& content) const;
  /// A negative `at` means the file's own position, which then moves.
  int read(const FileTree& tree, std::int64_t at, std::uint64_t length, Bytes& data);
  int write(FileTree& tree, std::int64_t at, const Bytes& data, Nanos now);
  int truncate(FileTree& tree, std::int64_t length, Nanos now) const;

  [[nodiscard]] std::uint64_t hash() const { return hash_of(inode.id, flags, position); }
};

}  // namespace loopsim
