#include <doctest/doctest.h>

#include <cerrno>
#include <fstream>
#include <vector>

#include "base/error.hpp"
#include "support.hpp"

namespace loopsim::test {

TEST_CASE("writes stay in memory, and in the copy that made them") {
  const TemporaryFolder folder;
  const std::string file = folder.path() + "/file";
  std::ofstream(file) << "real";
  Disk first = Disk::over_real_files();
  Disk second = first;

  perform(second, write_text(file, " and more", kAppendFlags));
  perform(second, write_text(folder.path() + "/new", "text"));
  CHECK(text_of(second, file) == "real and more");
  CHECK(text_of(first, file) == "real");
  CHECK(perform(second, {.op = FileOp::Unlink, .path = file}).error == 0);
  CHECK(perform(second, read_file(file)).error == ENOENT);
  CHECK(std::filesystem::file_size(file) == 4);
  CHECK_FALSE(std::filesystem::exists(folder.path() + "/new"));
}

TEST_CASE("a real file is read once, and only what was seen is listed") {
  const TemporaryFolder folder;
  const std::string file = folder.path() + "/read";
  std::ofstream(file) << "before";
  std::ofstream(folder.path() + "/other") << "unseen";
  const Disk disk = Disk::over_real_files();
  Disk first = disk;
  CHECK(text_of(first, file) == "before");
  perform(first, write_text(folder.path() + "/new", "text"));

  std::ofstream(file) << "after";
  Disk second = disk;
  CHECK(text_of(second, file) == "before");
  const auto last_seen = [&] {
    const std::vector<std::string> seen = disk.real_paths_seen();
    return std::vector(seen.end() - 2, seen.end());
  };
  CHECK(last_seen() == std::vector{folder.path(), file});
  perform(second, {.op = FileOp::Readdir, .path = folder.path()});
  CHECK(last_seen() == std::vector{folder.path() + "/other", file});
}

TEST_CASE("the fingerprint follows the contents, not the way to them") {
  Disk first;
  perform(first, write_text("a", "12"));
  perform(first, write_text("b", "3"));
  Disk second;
  perform(second, write_text("b", "3"));
  perform(second, write_text("scratch", "x"));
  perform(second, write_text("a", "1"));
  perform(second, write_text("a", "2", kAppendFlags));
  CHECK(print_of(first) != print_of(second));
  perform(second, {.op = FileOp::Unlink, .path = "scratch"});
  CHECK(print_of(first) == print_of(second));
  perform(second, {.op = FileOp::Open, .path = "a", .fd = 3});
  CHECK(print_of(first) != print_of(second));
}

TEST_CASE("permissions bind a user who is not root") {
  Disk disk;
  REQUIRE(disk.add_file("folder/file", std::string("text")) == 0);
  perform(disk, {.op = FileOp::Chmod, .path = "folder/file", .mode = 0400});
  CHECK(perform(disk, write_text("folder/file", "x")).error == EACCES);
  perform(disk, {.op = FileOp::Chmod, .path = "folder", .mode = 0500});
  CHECK(perform(disk, {.op = FileOp::Unlink, .path = "folder/file"}).error == EACCES);
  CHECK(text_of(disk, "folder/../folder/file") == "text");
  perform(disk, {.op = FileOp::Chmod, .path = "folder", .mode = 0600});
  CHECK(perform(disk, read_file("folder/file")).error == EACCES);
  CHECK(perform(disk, {.op = FileOp::Chown, .path = "folder", .uid = 0}).error == EPERM);
}

TEST_CASE("limits and devices are refused") {
  Disk disk = Disk::over_real_files();
  const TemporaryFolder folder;
  CHECK_THROWS_WITH_AS(perform(disk, write_file(folder.path() + "/f", Bytes::zeros(kDiskLimitBytes + 1))),
                       doctest::Contains("256 MiB"), LimitReached);
  CHECK_THROWS_WITH_AS(perform(disk, read_file("/dev/zero")), doctest::Contains("/dev/zero"), InputError);
  CHECK(perform(disk, write_text("/dev/null", "text")).error == 0);
  CHECK(perform(disk, read_file(folder.path() + '/' + std::string(256, 'n'))).error == ENAMETOOLONG);
}

}  // namespace loopsim::test
