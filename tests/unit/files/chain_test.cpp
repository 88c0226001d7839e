#include <doctest/doctest.h>

#include <cerrno>
#include <vector>

#include "support.hpp"

namespace loopsim::test {
namespace {

using Progress = FileOperation::Progress;
using Counts = std::vector<int>;

constexpr std::uint64_t kLargeBytes = std::uint64_t{1200} << 10U;

FileCall promised(FileCall call) {
  call.promised = true;
  return call;
}

/// On Node 10, 20 and 26.
Counts trips(const FileCall& call) {
  Counts counts;
  for (const int node : {10, 20, 26}) {
    Disk disk;
    REQUIRE(disk.add_file("small", std::string("text")) == 0);
    REQUIRE(disk.add_file("empty", {}) == 0);
    REQUIRE(disk.add_file("large", Bytes::zeros(kLargeBytes)) == 0);
    FileOperation operation = begin(call, node);
    counts.push_back(0);
    for (Progress progress = Progress::SameTrip; progress != Progress::Finished;) {
      progress = operation.advance(disk);
      if (progress != Progress::SameTrip) ++counts.back();
    }
  }
  return counts;
}

}  // namespace

TEST_CASE("reads take as many trips as in Node") {
  CHECK(trips(read_file("small")) == Counts{4, 4, 1});
  CHECK(trips(read_file("empty")) == Counts{4, 4, 1});
  CHECK(trips(read_file("missing")) == Counts{1, 1, 1});
  CHECK(trips(read_file("/")) == Counts{4, 4, 3});
  CHECK(trips(read_file("large")) == Counts{153, 6, 5});
  CHECK(trips(promised(read_file("small"))) == Counts{5, 4, 1});
  CHECK(trips(promised(read_file("empty"))) == Counts{4, 4, 1});
  CHECK(trips(promised(read_file("large"))) == Counts{79, 6, 5});
}

TEST_CASE("writes take as many trips as in Node") {
  CHECK(trips(write_text("new", "text")) == Counts{3, 3, 1});
  CHECK(trips(write_text("new", "")) == Counts{3, 3, 1});
  CHECK(trips(write_file("new", Bytes::zeros(kLargeBytes))) == Counts{3, 3, 1});
  CHECK(trips(promised(write_text("new", "text"))) == Counts{3, 3, 1});
  CHECK(trips(promised(write_text("new", ""))) == Counts{2, 2, 1});
  CHECK(trips(promised(write_file("new", Bytes::zeros(kLargeBytes)))) == Counts{77, 5, 5});
}

TEST_CASE("other calls take one trip, and recursive mkdir one for each attempt") {
  CHECK(trips({.op = FileOp::Stat, .path = "small"}) == Counts{1, 1, 1});
  CHECK(trips({.op = FileOp::CopyFile, .path = "small", .other = "copy"}) == Counts{1, 1, 1});
  CHECK(trips({.op = FileOp::MakePath, .path = "/a/b/c", .mode = 0755}) == Counts{5, 5, 5});
}

TEST_CASE("two writes tear when both open before either writes") {
  Disk disk;
  FileOperation longer = begin(write_text("f", "0123456789"));
  FileOperation shorter = begin(write_text("f", "abc"));
  longer.advance(disk);
  shorter.advance(disk);
  finish(disk, longer);
  finish(disk, shorter);
  CHECK(text_of(disk, "f") == "abc3456789");
}

TEST_CASE("a read stops at the size that it measured, and outlives the file's name") {
  Disk disk;
  perform(disk, write_text("f", "old"));
  FileOperation reading = begin(read_file("f"));
  reading.advance(disk);
  reading.advance(disk);
  perform(disk, write_text("f", "newer"));
  perform(disk, {.op = FileOp::Unlink, .path = "f"});
  CHECK(finish(disk, reading).data.text() == "new");
}

TEST_CASE("a failure names the system call that failed") {
  Disk disk;
  const FileResult missing = perform(disk, read_file("missing"));
  CHECK(missing.error == ENOENT);
  CHECK(missing.syscall == "open");
  const FileResult directory = perform(disk, read_file("/"));
  CHECK(directory.error == EISDIR);
  CHECK(directory.syscall == "read");
}

}  // namespace loopsim::test
