#include "confirm/workspace.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "base/error.hpp"

namespace loopsim {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const std::string& what, const std::error_code& error) {
  throw InputError("cannot make " + what + " for the real runs: " + error.message() + ". TMPDIR says where they go");
}

}  // namespace

Workspace::Workspace() {
  std::error_code error;
  std::string name = fs::canonical(fs::temp_directory_path(error), error) / "loopsim-XXXXXX";
  if (error || mkdtemp(name.data()) == nullptr) {
    refuse("a temporary folder", error ? error : std::error_code(errno, std::generic_category()));
  }
  top_ = name;
}

Workspace::~Workspace() {
  std::error_code error;
  fs::remove_all(top_, error);
}

std::string Workspace::save_file(const std::string& name, std::string_view text) {
  const fs::path path = top_ / name;
  if (!(std::ofstream(path, std::ios::binary) << text).flush()) refuse(path, {errno, std::generic_category()});
  return path;
}

fs::path Workspace::reset_run_directory() {
  const fs::path directory = top_ / "run";
  fs::remove_all(directory);
  fs::create_directory(directory);
  return directory;
}

}  // namespace loopsim
