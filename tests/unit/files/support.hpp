#pragma once

#include <fcntl.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/random.hpp"
#include "io/file_operation.hpp"

namespace loopsim::test {

inline FileOperation begin(FileCall call, NodeVersion node = kDefaultNode) {
  return {std::make_shared<const FileCall>(std::move(call)), nearest_profile(node)};
}

inline FileResult finish(Disk& disk, FileOperation operation) {
  while (operation.advance(disk) != FileOperation::Progress::Finished) {
  }
  return operation.result();
}

inline FileResult perform(Disk& disk, FileCall call) { return finish(disk, begin(std::move(call))); }

inline FileCall read_file(std::string path) { return {.op = FileOp::ReadFile, .path = std::move(path)}; }

inline FileCall write_file(std::string path, Bytes data, int flags = kWriteFlags) {
  return {.op = FileOp::WriteFile, .path = std::move(path), .flags = flags, .data = std::move(data)};
}

inline FileCall write_text(std::string path, std::string text, int flags = kWriteFlags) {
  return write_file(std::move(path), Bytes(std::move(text)), flags);
}

inline std::string text_of(Disk& disk, std::string path) {
  return perform(disk, read_file(std::move(path))).data.text();
}

inline std::uint64_t print_of(const Disk& disk) {
  Fingerprint print;
  disk.fingerprint(print);
  return print.value();
}

/// A real folder that lasts as long as this does.
class TemporaryFolder {
 public:
  TemporaryFolder() : path_(std::filesystem::canonical(std::filesystem::temp_directory_path()) / "loopsim-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder(TemporaryFolder&&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(TemporaryFolder&&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// Draws calls over so few names and descriptors that they keep running into each other. None leaves `root`.
class CallSource {
 public:
  static constexpr int kDescriptors = 3;

  CallSource(std::uint64_t seed, std::string root) : random_(seed), root_(std::move(root)) {}

  FileCall next() {
    FileCall call{.op = static_cast<FileOp>(random_.below(static_cast<std::uint64_t>(kLastFileOp) + 1))};
    call.path = root_ + '/' + relative_path();
    call.other = call.op == FileOp::Symlink ? relative_path() : root_ + '/' + relative_path();
    call.data = std::string(random_.below(12), static_cast<char>('a' + random_.below(26)));
    call.flags = flags_for(call.op);
    call.mode = mode_for(call.op);
    call.position = random_.one_in(2) ? -1 : random_.between(0, 20);
    call.length = random_.between(1, 20);
    call.now = call.mtime = random_.between(1, 9) * kMillisecond;
    const bool may_keep_link = call.op == FileOp::Stat || call.op == FileOp::Chown || call.op == FileOp::Utimes;
    call.follow = !may_keep_link || random_.one_in(2);
    if (uses_descriptor(call.op)) call.fd = static_cast<int>(random_.below(kDescriptors));
    return call;
  }

 private:
  template <class Value, std::size_t Count>
  Value pick(const std::array<Value, Count>& values) {
    return values.at(random_.below(Count));
  }

  std::string relative_path() {
    constexpr std::array kNames{"a", "b", "c"};
    std::string path = pick(kNames);
    while (random_.one_in(3)) path += std::string(random_.one_in(8) ? "/./" : "/") + pick(kNames);
    return random_.one_in(12) ? path + '/' : path;
  }

  int flags_for(FileOp op) {
    if (op == FileOp::ReadFile) return O_RDONLY;
    if (op == FileOp::WriteFile) return pick(std::array{kWriteFlags, kAppendFlags, kWriteFlags | O_EXCL, O_RDWR});
    if (op == FileOp::CopyFile) return pick(std::array{0, O_EXCL});
    return pick(std::array{O_RDONLY, O_RDWR, O_RDWR | O_CREAT, kWriteFlags, kAppendFlags, O_RDWR | O_CREAT | O_EXCL,
                           O_DIRECTORY, O_NOFOLLOW});
  }

  /// The owner keeps every right, so that the folder can be removed.
  std::uint32_t mode_for(FileOp op) {
    return op == FileOp::Access ? pick(std::array{0U, 1U, 4U, 6U}) : pick(std::array{0700U, 0755U});
  }

  bool uses_descriptor(FileOp op) {
    if (op == FileOp::Stat || op == FileOp::Chmod) return random_.one_in(3);
    return op == FileOp::Open || op == FileOp::Close || op == FileOp::Read || op == FileOp::Write ||
           op == FileOp::Sync || op == FileOp::Truncate;
  }

  Random random_;
  std::string root_;
};

inline std::string describe(const FileCall& call) {
  return std::string(name_of(call.op)) + " (" + std::to_string(static_cast<int>(call.op)) + ") " + call.path + ' ' +
         call.other + " fd " + std::to_string(call.fd) + " flags " + std::to_string(call.flags);
}

}  // namespace loopsim::test
