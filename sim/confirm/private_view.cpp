// The view is one tmpfs, so that a rename works between any two copies. An overlay would not do: in a user namespace
// it cannot rename a directory, copy up a file of another owner, or cover a directory that has mounts below it.

#include "confirm/private_view.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>

#include "io/real_files.hpp"

namespace loopsim {
namespace {

namespace fs = std::filesystem;

using FileInfo = struct stat;

/// A write to any other device, such as a disk, could change files.
constexpr std::array<std::string_view, 5> kUsableDevices{"/dev/null", "/dev/zero", "/dev/full", "/dev/random",
                                                         "/dev/urandom"};
/// Their content depends on the reader, so a copy would be wrong.
constexpr std::array<std::string_view, 2> kKernelDirectories{"/proc", "/sys"};
/// What root keeps. Without CAP_SYS_PTRACE, /proc/PID/root of an outside process does not lead out of the view.
constexpr std::array kKeptCapabilities{CAP_CHOWN,  CAP_DAC_OVERRIDE, CAP_FOWNER,          CAP_FSETID,
                                       CAP_SETGID, CAP_SETUID,       CAP_NET_BIND_SERVICE};

void check_result(long result, const std::string& operation) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), operation);
}

void write_process_file(const std::string& name, const std::string& text) {
  const int fd = open(("/proc/self/" + name).c_str(), O_WRONLY | O_CLOEXEC);
  check_result(fd < 0 ? fd : write(fd, text.data(), text.size()), "write " + name);
  close(fd);
}

/// Root needs no user namespace, in which it would lose its access to other users' files.
void enter_mount_namespace() {
  if (unshare(CLONE_NEWNS) != 0) {
    const std::string uid = std::to_string(geteuid());
    const std::string gid = std::to_string(getegid());
    check_result(unshare(CLONE_NEWUSER | CLONE_NEWNS), "unshare");
    write_process_file("setgroups", "deny");
    write_process_file("uid_map", uid + ' ' + uid + " 1");
    write_process_file("gid_map", gid + ' ' + gid + " 1");
  }
  // Bind mounts inherit these attributes, and building the view cannot change a real file either.
  mount_attr attributes{};
  attributes.attr_set = MOUNT_ATTR_RDONLY | MOUNT_ATTR_NODEV | MOUNT_ATTR_NOSUID;
  attributes.propagation = MS_PRIVATE;
  check_result(mount_setattr(AT_FDCWD, "/", AT_RECURSIVE, &attributes, sizeof attributes), "mount_setattr");
}

void drop_capabilities() {
  for (int capability = 0; prctl(PR_CAPBSET_READ, capability) >= 0; ++capability) {
    if (std::ranges::contains(kKeptCapabilities, capability)) continue;
    check_result(prctl(PR_CAPBSET_DROP, capability), "drop capabilities");
  }
}

void insert_with_ancestors(std::set<std::string>& paths, fs::path path) {
  while (paths.insert(path).second) path = path.parent_path();
}

/// A user other than root owns every copy, so the owner's bits must give the access that the original gives.
mode_t compute_copy_mode(const std::string& path, mode_t mode) {
  if (geteuid() == 0) return mode & ALLPERMS;
  mode &= ALLPERMS & ~S_IRWXU;
  for (const auto& [access_mode, bit] : {std::pair(R_OK, S_IRUSR), {W_OK, S_IWUSR}, {X_OK, S_IXUSR}}) {
    if (access(path.c_str(), access_mode) == 0 || errno == EROFS) mode |= static_cast<mode_t>(bit);
  }
  return mode;
}

class ViewBuilder {
 public:
  explicit ViewBuilder(const PrivateView& view) : root_(view.mount_point), omitted_(view.mount_point.parent_path()) {
    insert_with_ancestors(copied_, "/dev");
    for (const std::string& path : view.copied_paths) insert_with_ancestors(copied_, path);
    for (const std::string_view path : kKernelDirectories) copied_.erase(std::string(path));
    required_ = copied_;
    for (const std::string& path : view.required_paths) insert_with_ancestors(required_, path);
  }

  void copy_entry(const std::string& source, const std::string& path) {
    FileInfo info{};
    if (lstat(source.c_str(), &info) != 0) return;
    const std::string target = root_ + path;
    if (S_ISLNK(info.st_mode)) {
      check_result(symlink(fs::read_symlink(source).c_str(), target.c_str()), "copy " + path);
    } else if (S_ISDIR(info.st_mode)) {
      if (path != "/") check_result(mkdir(target.c_str(), S_IRWXU), "copy " + path);
      add_children(path);
    } else if (S_ISREG(info.st_mode)) {
      copy_file(source, target, info);
    } else if (S_ISFIFO(info.st_mode) || S_ISSOCK(info.st_mode)) {
      check_result(mknod(target.c_str(), info.st_mode, 0), "copy " + path);
    } else {
      return bind_entry(path, false);
    }
    // Only root can keep another owner.
    std::ignore = lchown(target.c_str(), info.st_uid, info.st_gid);
    if (!S_ISLNK(info.st_mode)) chmod(target.c_str(), compute_copy_mode(source, info.st_mode));
    const std::array times{info.st_atim, info.st_mtim};
    utimensat(AT_FDCWD, target.c_str(), times.data(), AT_SYMLINK_NOFOLLOW);
  }

 private:
  void add_children(const std::string& directory) {
    std::error_code error;
    fs::directory_iterator entries(directory, error);
    if (error) {
      for (const fs::path path : required_) {
        if (path.parent_path() == directory && path != directory) add_entry(fs::directory_entry(path, error));
      }
    }
    for (; entries != end(entries); entries.increment(error)) add_entry(*entries);
  }

  void add_entry(const fs::directory_entry& entry) {
    const std::string& path = entry.path().native();
    std::error_code error;
    if (path == omitted_) return;
    if (copied_.contains(path) || entry.is_symlink(error)) return copy_entry(path, path);
    const bool is_device = entry.is_character_file(error) || entry.is_block_file(error);
    if (!is_device || std::ranges::contains(kUsableDevices, path)) bind_entry(path, entry.is_directory(error));
  }

  void bind_entry(const std::string& path, bool is_directory) const {
    const std::string target = root_ + path;
    check_result(is_directory ? mkdir(target.c_str(), 0) : mknod(target.c_str(), S_IFREG, 0), "create " + path);
    if (mount(path.c_str(), target.c_str(), nullptr, MS_BIND | MS_REC, nullptr) != 0) {
      // An entry that has just been removed, or that the user cannot reach, is left inaccessible.
      if (errno == ENOSPC || errno == ENOMEM) check_result(-1, "mount " + path);
    } else if (std::ranges::contains(kUsableDevices, path)) {
      mount_attr attributes{};
      attributes.attr_clr = MOUNT_ATTR_NODEV;
      check_result(mount_setattr(AT_FDCWD, target.c_str(), 0, &attributes, sizeof attributes), "mount " + path);
    }
  }

  void copy_file(const std::string& source, const std::string& target, const FileInfo& info) {
    const auto [first_link, is_first] = copies_by_inode_.try_emplace({info.st_dev, info.st_ino}, target);
    if (!is_first) return check_result(link(first_link->second.c_str(), target.c_str()), "copy " + source);
    const int output = open(target.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    check_result(output < 0 ? output : ftruncate(output, info.st_size), "copy " + source);
    // The simulation cannot have read a file that is larger, or unreadable, but it may have seen its size.
    const int input = std::cmp_greater(info.st_size, kDiskLimitBytes) ? -1 : open(source.c_str(), O_RDONLY | O_CLOEXEC);
    for (ssize_t byte_count = 1; input >= 0 && byte_count > 0;) {
      byte_count = sendfile(output, input, nullptr, kDiskLimitBytes);
      check_result(byte_count, "copy " + source);
    }
    if (input >= 0) close(input);
    close(output);
  }

  std::string root_;
  std::string omitted_;
  std::set<std::string> copied_;
  std::set<std::string> required_;
  std::map<std::pair<dev_t, ino_t>, std::string> copies_by_inode_;
};

}  // namespace

void enter_private_view(const PrivateView& view) {
  enter_mount_namespace();
  const char* const root = view.mount_point.c_str();
  check_result(mount("loopsim", root, "tmpfs", MS_NODEV | MS_NOSUID, nullptr), "mount tmpfs");
  // This keeps the view out of the recursive bind mounts within it.
  check_result(mount(nullptr, root, nullptr, MS_UNBINDABLE, nullptr), "mount tmpfs");
  ViewBuilder builder(view);
  builder.copy_entry("/", "/");
  for (const auto& [path, source] : view.added_files) builder.copy_entry(source, path);
  check_result(chdir(root), "chdir");
  check_result(syscall(SYS_pivot_root, ".", "."), "pivot_root");
  check_result(umount2(".", MNT_DETACH), "unmount the real root");
  drop_capabilities();
}

}  // namespace loopsim
