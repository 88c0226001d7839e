#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/file_call.hpp"
#include "io/real_files.hpp"

namespace loopsim {

/// Names a file, directory or link, whatever its path.
struct Inode {
  std::uint64_t id = 0;            ///< 0: there is none.
  const RealFile* real = nullptr;  ///< Where it came from, unless a run made it.

  explicit operator bool() const { return id != 0; }
  bool operator==(const Inode& other) const { return id == other.id; }
};

/// Inodes and directory entries: those that a run has changed, over the real ones or over nothing. It keeps link
/// counts and times, and checks nothing but the limit on bytes. Copies share everything until one is changed.
class FileTree {
 public:
  FileTree() = default;
  explicit FileTree(std::shared_ptr<RealFiles> real) : real_(std::move(real)) {}

  [[nodiscard]] const RealFiles* real_files() const { return real_.get(); }
  [[nodiscard]] const User& user() const;
  [[nodiscard]] Inode root() const;
  [[nodiscard]] Inode find(Inode directory, std::string_view name) const;
  [[nodiscard]] Listing list(Inode directory) const;
  /// The references last until the next change.
  [[nodiscard]] const FileStatus& status(Inode inode) const;
  [[nodiscard]] const Bytes& content(Inode inode) const;
  [[nodiscard]] bool is_directory(Inode inode) const;
  [[nodiscard]] bool is_link(Inode inode) const;

  /// The inode that `create` would give. It depends on the place, not on the order in which files are made.
  [[nodiscard]] Inode next_inode(Inode directory, std::string_view name) const;
  Inode create(Inode directory, std::string_view name, std::uint32_t mode, Nanos now);
  /// The name must be free.
  void link(Inode directory, std::string_view name, Inode inode, Nanos now);
  void unlink(Inode directory, std::string_view name, Nanos now);

  void write(Inode inode, std::uint64_t offset, const Bytes& data, Nanos now);
  void resize(Inode inode, std::uint64_t size, Nanos now);
  /// For the mode, the owner and the times.
  void set_status(Inode inode, const FileStatus& status, Nanos now);

  /// An inode that has lost its last name lasts while it is held.
  void hold(Inode inode) { held_.push_back(inode.id); }
  void release(Inode inode);

  /// Equal for equal trees, however they were reached.
  [[nodiscard]] std::uint64_t digest() const;

 private:
  struct Node;
  struct Changes;

  [[nodiscard]] const Node* changed(Inode inode) const;
  [[nodiscard]] Inode find_real(Inode directory, std::string_view name) const;
  Changes& own();
  template <class Edit>
  void edit(Inode inode, Nanos now, const Edit& apply);
  void set_entry(Inode directory, std::string_view name, Inode inode);
  void count_link(Inode directory, Inode inode, bool added, Nanos now);
  void collect(Inode inode);

  std::shared_ptr<RealFiles> real_;
  std::shared_ptr<Changes> changes_;
  std::vector<std::uint64_t> held_;  ///< Kept apart so that opening a file does not copy the changes.
};

}  // namespace loopsim
