#include "report/html_page.hpp"

#include <cstddef>
#include <ostream>
#include <string>

#include "base/embedded.hpp"

namespace loopsim {

EmbeddedFiles viewer_files();

namespace {

constexpr std::string_view kHeadSlot = "<!-- styles -->";
constexpr std::string_view kBodySlot = "<!-- scripts -->";

void open_json_element(std::string_view id, std::ostream& out) {
  out << R"(<script type="application/json" id=")" << id << "\">";
}

/// In JSON a `<` can only be inside a string, and without one nothing can end the element.
void write_escaped(std::string_view json, std::ostream& out) {
  for (std::size_t at = json.find('<'); at != std::string_view::npos; at = json.find('<')) {
    out << json.substr(0, at) << "\\u003c";
    json.remove_prefix(at + 1);
  }
  out << json;
}

/// Escapes only what would end the URL, the JSON string around it or the element around that.
std::string data_url(std::string_view script) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  constexpr std::string_view kSpecial = "%#?\"\\<";
  std::string url = "data:text/javascript,";
  for (const char character : script) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte < ' ' || kSpecial.find(character) != std::string_view::npos) {
      url += {'%', kDigits[byte >> 4U], kDigits[byte & 15U]};
    } else {
      url += character;
    }
  }
  return url;
}

/// An import map lets the modules stay as they are written, with no bundler in the build.
void write_modules(std::ostream& out) {
  out << R"(<script type="importmap">{"imports":{)";
  const char* separator = "\n";
  for (const EmbeddedFile& file : viewer_files()) {
    if (!file.name.ends_with(".js")) continue;
    out << separator << "\"viewer/" << file.name << "\":\"" << data_url(file.text) << '"';
    separator = ",\n";
  }
  out << "}}</script>\n<script type=\"module\">import 'viewer/main.js';</script>";
}

void write_files(std::string_view suffix, std::ostream& out) {
  for (const EmbeddedFile& file : viewer_files()) {
    if (file.name.ends_with(suffix)) out << file.text;
  }
}

std::string_view page_template() {
  for (const EmbeddedFile& file : viewer_files()) {
    if (file.name == "page.html") return file.text;
  }
  return {};
}

/// Writes the page up to a slot, and returns what follows the slot.
std::string_view write_until(std::string_view slot, std::string_view page, std::ostream& out) {
  const std::size_t at = page.find(slot);
  out << page.substr(0, at);
  return page.substr(at + slot.size());
}

}  // namespace

void open_page(std::ostream& out) {
  const std::string_view rest = write_until(kHeadSlot, page_template(), out);
  out << "<style>\n";
  write_files(".css", out);
  out << "</style>";
  write_until(kBodySlot, rest, out);
  write_modules(out);
  open_json_element("report", out);
}

void close_page(std::string_view extras, std::ostream& out) {
  out << "</script>\n";
  open_json_element("extras", out);
  write_escaped(extras, out);
  const std::string_view page = page_template();
  out << "</script>\n" << page.substr(page.find(kBodySlot) + kBodySlot.size());
}

}  // namespace loopsim
