#include "scenario/translate_helpers.hpp"

#include <algorithm>
#include <vector>

#include "base/embedded.hpp"

namespace loopsim {

EmbeddedFiles translation_helpers();

namespace {

struct Paragraph {
  std::string_view text;
  std::vector<std::string_view> words;  ///< Of its code, without the comment before it.
  bool is_needed = false;

  [[nodiscard]] bool defines(std::string_view name) const {
    return words.size() > 1 && (words[0] == "function" || words[0] == "const") && words[1] == name;
  }
};

std::vector<std::string_view> words_of(std::string_view code) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  std::vector<std::string_view> words;
  for (std::size_t start = code.find_first_of(kLetters); start != std::string_view::npos;) {
    const std::size_t end = code.find_first_not_of(kLetters, start);
    const bool is_name = start == 0 || (code[start - 1] != '.' && code[start - 1] != '\'');
    if (is_name) words.push_back(code.substr(start, end - start));
    start = code.find_first_of(kLetters, end);
  }
  return words;
}

std::vector<Paragraph> split(std::string_view source) {
  std::vector<Paragraph> paragraphs;
  for (std::size_t end = 0; (end = source.find("\n\n")) != std::string_view::npos; source.remove_prefix(end + 2)) {
    const std::string_view text = source.substr(0, end + 2);
    paragraphs.push_back({text, words_of(text.starts_with("/**") ? text.substr(text.find("*/")) : text)});
  }
  return paragraphs;
}

}  // namespace

std::string define_helpers(std::set<std::string_view> names) {
  std::vector<Paragraph> paragraphs = split(translation_helpers().front().text);
  while (!names.empty()) {
    const std::string_view name = names.extract(names.begin()).value();
    const auto found = std::ranges::find_if(paragraphs, [name](const Paragraph& one) { return one.defines(name); });
    if (found == paragraphs.end() || found->is_needed) continue;
    found->is_needed = true;
    names.insert(found->words.begin(), found->words.end());
  }
  std::string text;
  for (const Paragraph& paragraph : paragraphs) {
    if (paragraph.is_needed) text += paragraph.text;
  }
  return text;
}

}  // namespace loopsim
