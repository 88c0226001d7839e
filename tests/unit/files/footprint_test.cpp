#include <doctest/doctest.h>

#include <set>
#include <sstream>
#include <vector>

#include "support.hpp"

namespace loopsim::test {
namespace {

struct Racer {
  FileOperation operation;
  bool finished = false;
};

/// What a program can find out about a file, but for its inode number.
void add_file(Disk& disk, const std::string& path, int fd, Hasher& seen) {
  FileStatus status =
      perform(disk, {.op = FileOp::Stat, .path = path, .follow = false, .fd = fd}).status.value_or(FileStatus{});
  status.inode = 0;
  const FileOp read = fd == kNoDescriptor ? FileOp::ReadFile : FileOp::Read;
  seen.add_all(status.hash(), perform(disk, {.op = read, .path = path, .fd = fd, .length = 100}).hash());
}

std::uint64_t all_files(Disk disk) {
  Hasher seen;
  for (int fd = 0; fd < CallSource::kDescriptors; ++fd) add_file(disk, "", fd, seen);
  for (std::vector<std::string> paths{"/"}; !paths.empty();) {
    const std::string path = paths.back();
    paths.pop_back();
    add_file(disk, path, kNoDescriptor, seen);
    std::istringstream entries(perform(disk, {.op = FileOp::Readdir, .path = path, .follow = false}).data.text());
    for (std::string entry; std::getline(entries, entry, '\0');) paths.push_back(path + '/' + entry.substr(1));
    seen.add(path);
  }
  return seen.value();
}

/// Collects the ends of every interleaving of two operations.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the two chains are long
void interleave(const Disk& disk, const std::array<Racer, 2>& racers, std::set<std::uint64_t>& ends) {
  if (racers[0].finished && racers[1].finished) {
    ends.insert(hash_of(all_files(disk), racers[0].operation.result().hash(), racers[1].operation.result().hash()));
  }
  for (std::size_t index = 0; index < racers.size(); ++index) {
    if (racers.at(index).finished) continue;
    Disk next_disk = disk;
    std::array next = racers;
    next.at(index).finished = next.at(index).operation.advance(next_disk) == FileOperation::Progress::Finished;
    interleave(next_disk, next, ends);
  }
}

}  // namespace

TEST_CASE("calls that do not conflict commute") {
  int commuting = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    CallSource calls(seed, "");
    Disk disk;
    for (int step = 0; step < 80; ++step) {
      const FileCall first = calls.next();
      const FileCall second = calls.next();
      if (!conflict(disk.footprint(first), disk.footprint(second))) {
        INFO("seed ", seed, ": ", describe(first), " against ", describe(second));
        std::set<std::uint64_t> ends;
        interleave(disk, {Racer{begin(first)}, Racer{begin(second)}}, ends);
        REQUIRE(ends.size() == 1);
        ++commuting;
      }
      perform(disk, first);
    }
  }
  CHECK(commuting > 4000);
}

TEST_CASE("only calls that can tell each other apart conflict") {
  Disk disk;
  REQUIRE(disk.add_file("folder/file", std::string("text")) == 0);
  perform(disk, {.op = FileOp::Symlink, .path = "alias", .other = "folder/file"});
  const auto clash = [&](const FileCall& first, const FileCall& second) {
    return conflict(disk.footprint(first), disk.footprint(second));
  };
  CHECK_FALSE(clash(read_file("folder/file"), read_file("folder/file")));
  CHECK_FALSE(clash(write_text("folder/a", "1"), write_text("folder/b", "2")));
  CHECK_FALSE(clash(write_text("folder/file", "1"), {.op = FileOp::Readdir, .path = "folder"}));
  CHECK(clash(write_text("folder/a", "1"), {.op = FileOp::Readdir, .path = "folder"}));
  CHECK(clash(write_text("alias", "1"), read_file("folder/./file")));
  CHECK(clash(write_text("new/a", "1"), {.op = FileOp::Mkdir, .path = "new"}));
}

TEST_CASE("a footprint still holds after a rename has replaced the file") {
  Disk disk;
  perform(disk, write_text("file", "old"));
  perform(disk, write_text("draft", "new"));
  const Footprint under_way = disk.footprint(write_text("file", "late"));
  perform(disk, {.op = FileOp::Rename, .path = "draft", .other = "file"});
  CHECK(conflict(under_way, disk.footprint(read_file("file"))));
}

}  // namespace loopsim::test
