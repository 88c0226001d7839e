#include "cli/test_list.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <span>
#include <utility>

#include "base/error.hpp"
#include "cli/input.hpp"
#include "report/text.hpp"

namespace loopsim {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kNamesShown = 10;

bool mentions_runner(std::string_view line) {
  constexpr std::array<std::string_view, 5> kGlobals{"describe", "it", "context", "specify", "suite"};
  if (line.find("node:test") != std::string_view::npos) return true;
  if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t")));
  return std::any_of(kGlobals.begin(), kGlobals.end(), [&](std::string_view global) {
    if (!line.starts_with(global)) return false;
    const std::string_view rest = line.substr(global.size());
    return rest.starts_with('(') || rest.starts_with(" (") || rest.starts_with(".only(") || rest.starts_with(".skip(");
  });
}

/// Takes the next field of a line that the driver's test_file.js printed.
std::string take_field(std::string_view& line) {
  const std::string_view field = line.substr(0, line.find('\t'));
  line.remove_prefix(std::min(line.size(), field.size() + 1));
  return std::string(field);
}

ListedTest read_test(std::string_view fields, const fs::path& folder) {
  ListedTest test;
  const std::string file = take_field(fields);
  const std::string line = take_field(fields);
  if (!file.empty()) test.place = (folder / file).lexically_normal().string() + ':' + line;
  test.skip = take_field(fields);
  test.name = take_field(fields);
  return test;
}

}  // namespace

bool is_named_as_test(const std::string& path) {
  constexpr std::array<std::string_view, 5> kEndings{".test", "-test", "_test", ".spec", "-spec"};
  const std::string stem = fs::path(path).stem();
  return stem == "test" || stem.starts_with("test-") ||
         std::any_of(kEndings.begin(), kEndings.end(), [&](std::string_view ending) { return stem.ends_with(ending); });
}

bool may_be_test_file(const std::string& path) {
  std::error_code unreadable;
  if (!is_program_path(path) || !fs::is_regular_file(path, unreadable)) return false;
  if (is_named_as_test(path)) return true;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (mentions_runner(line)) return true;
  }
  return false;
}

std::vector<std::string> test_files_under(const std::string& folder) {
  std::vector<std::string> files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "node_modules") {
      entry.disable_recursion_pending();
    } else if (may_be_test_file(entry->path())) {
      files.push_back(entry->path().lexically_normal());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::optional<std::vector<ListedTest>> list_tests(const std::string& path, const Options& options) {
  Options listing = options;
  listing.host.test = "";
  // A limit that is meant for a test's output must not cut the list.
  listing.limits.output_bytes = RunLimits{}.output_bytes;
  const Input input(path, listing);
  const RunResult result = run(input.subject(), input.machine(input.wanted_nodes().front()), Schedule::nominal());
  if (!result.output.starts_with("runner\n")) return {};
  if (result.ending.cut) throw LimitReached(result.ending.cut->limit + " while loading " + path);
  if (!result.output.ends_with("\nend\n")) throw InputError(path + " ended before its tests could be listed");
  std::vector<ListedTest> tests;
  for (std::string_view line : lines_of(result.output)) {
    if (take_field(line) == "test") tests.push_back(read_test(line, fs::path(path).parent_path()));
  }
  return tests;
}

std::optional<std::vector<ListedTest>> tests_if_any(const std::string& path, const Options& options) {
  const bool is_candidate = options.host.test ? is_program_path(path) : may_be_test_file(path);
  std::optional<std::vector<ListedTest>> tests = is_candidate ? list_tests(path, options) : std::nullopt;
  if (!tests && options.host.test) throw InputError("--test: " + name_in_messages(path) + " is not a test file");
  if (tests && tests->empty()) throw InputError(path + " defines no test");
  return tests;
}

std::vector<ListedTest> select_tests(std::vector<ListedTest> tests, const Options& options) {
  if (!options.host.test) return tests;
  const std::string& wanted = *options.host.test;
  const bool is_exact =
      std::any_of(tests.begin(), tests.end(), [&](const ListedTest& test) { return test.name == wanted; });
  std::erase_if(tests, [&](const ListedTest& test) {
    return is_exact ? test.name != wanted : !test.name || test.name->find(wanted) == std::string::npos;
  });
  return tests;
}

void refuse_selection(const std::string& cause, const std::vector<ListedTest>& tests) {
  std::string message = cause;
  for (const ListedTest& test : std::span(tests).first(std::min(tests.size(), kNamesShown))) {
    if (test.name) message += "\n  " + *test.name + (test.skip.empty() ? "" : " (" + test.skip + ")");
  }
  if (tests.size() > kNamesShown) message += "\n  and " + with_commas(tests.size() - kNamesShown) + " more";
  throw InputError(message);
}

Options with_one_test(const std::string& path, const Options& options) {
  const std::optional<std::vector<ListedTest>> tests = tests_if_any(path, options);
  if (!tests) return options;
  std::vector<ListedTest> selected = select_tests(*tests, options);
  std::erase_if(selected, [](const ListedTest& test) { return !test.skip.empty(); });
  if (selected.empty()) refuse_selection("no test of " + path + " is selected. It has:", *tests);
  if (selected.size() > 1) refuse_selection("name one test of " + path + " with --test:", selected);
  Options chosen = options;
  chosen.host.test = selected.front().name;
  return chosen;
}

}  // namespace loopsim
