#pragma once

#include <string_view>

#include "io/file_path.hpp"
#include "io/file_tree.hpp"

/// The system calls that add and remove directory entries. Each returns an errno value, having made its checks in
/// Linux's order.
namespace loopsim {

/// Whether the user may add an entry to the place's directory, or remove the one that is there.
int check_entry_change(const FileTree& tree, const Place& place);

int make_directory(FileTree& tree, std::string_view path, const FileCall& call);
int remove_directory(FileTree& tree, const FileCall& call);
int remove_file(FileTree& tree, const FileCall& call);
int rename_entry(FileTree& tree, const FileCall& call);
int make_hard_link(FileTree& tree, const FileCall& call);
int make_symbolic_link(FileTree& tree, const FileCall& call);
/// Sets `result.value` to the inode number, which no later file gets: it is the bound socket's address.
int make_socket_file(FileTree& tree, const FileCall& call, FileResult& result);

}  // namespace loopsim
