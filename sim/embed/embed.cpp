// A build tool: writes a C++ source whose one function returns the given files.
//   embed OUTPUT FUNCTION FILE...

#include <cstddef>
#include <cstdio>
#include <fstream>
#include <span>
#include <string_view>

namespace {

void write_literal(std::istream& input, std::ostream& output) {
  output << '"';
  for (char character = 0; input.get(character);) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte == '\n') {
      output << "\\n\"\n\"";
    } else if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\' || byte == '?') {
      output << '\\' << (byte >> 6U) << ((byte >> 3U) & 7U) << (byte & 7U);
    } else {
      output << character;
    }
  }
  output << "\"sv";
}

}  // namespace

int main(int argc, char** argv) {
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  if (arguments.size() < 4) {
    std::fputs("usage: embed OUTPUT FUNCTION FILE...\n", stderr);
    return 2;
  }
  std::ofstream output(arguments[1], std::ios::binary);
  output << "#include \"base/embedded.hpp\"\n"
            "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n"
            "namespace loopsim {\n"
            "EmbeddedFiles "
         << arguments[2]
         << "() {\n"
            "using namespace std::string_view_literals;\n"
            "static constexpr EmbeddedFile kFiles[] = {\n";
  for (const char* path : arguments.subspan(3)) {
    std::ifstream input(path, std::ios::binary);
    if (!input) {
      std::perror(path);
      return 1;
    }
    const std::string_view name(path);
    output << "{\"" << name.substr(name.rfind('/') + 1) << "\",\n";
    write_literal(input, output);
    output << "},\n";
  }
  output << "};\nreturn kFiles;\n}\n}\n";
  return output.flush() ? 0 : 1;
}
