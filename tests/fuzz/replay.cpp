// Runs a fuzz target once on each file of a corpus directory. The target must reject the files in its subdirectory
// `rejected` with an InputError, and accept all others.

#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <optional>
#include <string>

#include "target.hpp"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "Usage: " << argv[0] << " CORPUS_DIRECTORY\n";
    return 2;
  }
  int passed_count = 0;
  int failed_count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(argv[1])) {
    if (!entry.is_regular_file()) continue;
    std::cerr << entry.path() << ": ";
    std::ifstream file(entry.path(), std::ios::binary);
    const std::string input(std::istreambuf_iterator<char>(file), {});
    const std::optional<std::string> error = loopsim::fuzz::get_input_error(input);
    const bool is_expected = error.has_value() == (entry.path().parent_path().filename() == "rejected");
    std::cerr << (is_expected ? "" : "UNEXPECTEDLY ") << (error ? "rejected: " + *error : "accepted") << '\n';
    ++(is_expected ? passed_count : failed_count);
  }
  std::cout << passed_count << " passed, " << failed_count << " failed\n";
  return passed_count > 0 && failed_count == 0 ? 0 : 1;
}
