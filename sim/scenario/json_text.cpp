// Reads JSON through nlohmann's event interface, noting where each value starts.

#include "scenario/json_text.hpp"

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.hpp"

namespace loopsim {
namespace {

constexpr std::size_t kMilestoneBytes = 64;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// An iterator whose position is kept outside it, which shows how far the library has read.
struct SharedCursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char** position;

  reference operator*() const { return **position; }
  SharedCursor& operator++() {
    ++*position;
    return *this;
  }
  bool operator==(const SharedCursor& other) const { return *position == *other.position; }
};

Place place_after(Place place, std::string_view text, std::size_t from, std::size_t until) {
  for (std::size_t index = from; index < until; ++index) {
    const char byte = text[index];
    if (byte == '\n' || (byte == '\r' && !text.substr(index).starts_with("\r\n"))) {
      place = {place.line + 1, 1};
    } else if ((static_cast<unsigned char>(byte) & 0xC0U) != 0x80U) {
      ++place.column;
    }
  }
  return place;
}

}  // namespace

class JsonText::Reader {
 public:
  Reader(JsonText& json, const JsonLimits& limits) : json_(json), text_(json.text_), limits_(limits) {}

  void read() {
    if (text_.starts_with("#!")) read_until_ = std::min(text_.find_first_of("\r\n"), text_.size());
    cursor_ = text_.data() + read_until_;
    const char* end = text_.data() + text_.size();
    nlohmann::json::sax_parse(SharedCursor{&cursor_}, SharedCursor{&end}, this, nlohmann::json::input_format_t::json,
                              /*strict=*/true, /*ignore_comments=*/true);
  }

  bool null() { return add(JsonType::Null); }
  bool boolean(bool value) { return add(JsonType::Boolean, value ? 1 : 0); }
  bool number_integer(std::int64_t value) { return add(JsonType::Number, static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) { return add(JsonType::Number, static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*spelling*/) { return add(JsonType::Number, value); }
  bool string(const std::string& value) { return add(JsonType::String, 0, keep(value)); }
  static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(JsonType::Object); }
  bool start_array(std::size_t /*size*/) { return open(JsonType::Array); }
  bool end_array() { return close(); }

  bool key(const std::string& name) {
    key_ = keep(name);
    key_offset_ = take_token();
    return true;
  }

  bool end_object() {
    keys_.clear();
    for (std::size_t index = open_.back() + 1; index < json_.nodes_.size(); index = json_.nodes_[index].next) {
      keys_.emplace_back(json_.view(json_.nodes_[index].key), json_.nodes_[index].key_offset);
    }
    std::sort(keys_.begin(), keys_.end());
    const auto first = std::adjacent_find(keys_.begin(), keys_.end(),
                                          [](const auto& one, const auto& other) { return one.first == other.first; });
    if (first != keys_.end()) {
      json_.refuse(std::next(first)->second, "duplicate key " + quote_briefly(first->first) + ", first given on line " +
                                                 std::to_string(json_.place_of(first->second).line));
    }
    return close();
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    const std::size_t gap = skip_blanks(read_until_);
    const bool after_comma = text_.substr(gap).starts_with(',');
    const std::size_t start = token_start();
    const std::string_view rest = text_.substr(start);
    if (message.find("number overflow") != std::string_view::npos) json_.refuse(start, "this number is too large");
    if (after_comma && (rest.empty() ? open_.empty() : rest[0] == ']' || rest[0] == '}')) {
      json_.refuse(gap, "trailing comma; JSON allows none after the last item");
    }
    if (rest.empty() && json_.nodes_.empty()) json_.refuse(start, "the file is empty; expected JSON");
    if (rest.empty() && !open_.empty()) {
      json_.refuse(start, "the file ends before the bracket on line " +
                              std::to_string(json_.place_of(json_.nodes_[open_.back()].offset).line) + " is closed");
    }
    if (rest.starts_with('\'') || rest.starts_with("“") || rest.starts_with("”")) {
      json_.refuse(start, "JSON strings need straight double quotes");
    }
    if (rest.starts_with("```")) json_.refuse(start, "this is a Markdown fence; remove the lines that start with ```");
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity", "undefined"}) {
      if (rest.starts_with(word)) json_.refuse(start, "JSON has no " + std::string(word));
    }
    if (rest.starts_with("\u00A0")) json_.refuse(start, "this is a no-break space, as web pages have; use a plain one");
    json_.refuse(start, syntax_cause(message, gap == start));
  }

 private:
  /// The library's account, without its position and its copy of the user's bytes.
  [[nodiscard]] std::string syntax_cause(std::string_view message, bool lacks_separator) const {
    std::string_view cause = message.substr(message.find(" - ") + 3);
    cause = cause.substr(0, cause.find("; last read"));
    if (cause == "invalid literal") return "not valid JSON here; text and keys need double quotes, numbers no unit";
    if (cause.find("ill-formed UTF-8") != std::string_view::npos) return "this string is not valid UTF-8";
    if (cause.find("U+000A") != std::string_view::npos || cause.find("U+000D") != std::string_view::npos) {
      return "this string is not closed on its line";
    }
    const bool wants_bracket = cause.ends_with("expected ']'") || cause.ends_with("expected '}'");
    if (wants_bracket && lacks_separator) return std::string(cause) + " or a comma before it";
    return std::string(cause);
  }

  [[nodiscard]] std::size_t skip_blanks(std::size_t offset) const {
    while (true) {
      offset = std::min(text_.find_first_not_of(" \t\r\n", offset), text_.size());
      const std::string_view rest = text_.substr(offset);
      if (rest.starts_with("//")) {
        offset = text_.find_first_of("\r\n", offset);
      } else if (const std::size_t end = rest.starts_with("/*") ? rest.find("*/", 2) : rest.npos; end != rest.npos) {
        offset += end + 2;
      } else {
        return offset;
      }
    }
  }

  /// The library reports no comments, commas or colons, so they lie between one token and the next.
  [[nodiscard]] std::size_t token_start() const {
    const std::size_t offset = skip_blanks(read_until_);
    const bool is_separator = offset < text_.size() && (text_[offset] == ',' || text_[offset] == ':');
    return is_separator ? skip_blanks(offset + 1) : offset;
  }

  std::uint32_t take_token() {
    const std::size_t start = token_start();
    read_until_ = static_cast<std::size_t>(cursor_ - text_.data());
    return static_cast<std::uint32_t>(start);
  }

  Slice keep(const std::string& text) {
    const Slice slice{static_cast<std::uint32_t>(json_.strings_.size()), static_cast<std::uint32_t>(text.size())};
    json_.strings_ += text;
    return slice;
  }

  bool add(JsonType type, double number = 0, Slice string = {0, 0}) {
    const std::uint32_t offset = take_token();
    // The library reads one character beyond a number.
    if (type == JsonType::Number && (text_[read_until_ - 1] < '0' || text_[read_until_ - 1] > '9')) --read_until_;
    if (json_.nodes_.size() == limits_.values) {
      json_.refuse(offset, "the file passes the limit of " + std::to_string(limits_.values) + " values");
    }
    if (!open_.empty()) ++json_.nodes_[open_.back()].number;
    const auto next = static_cast<std::uint32_t>(json_.nodes_.size() + 1);
    json_.nodes_.push_back({number, string, std::exchange(key_, {}), offset, key_offset_, next, type});
    return true;
  }

  bool open(JsonType type) {
    add(type);
    if (open_.size() == limits_.depth) {
      json_.refuse(json_.nodes_.back().offset,
                   "the nesting passes the limit of " + std::to_string(limits_.depth) + " brackets");
    }
    open_.push_back(json_.nodes_.size() - 1);
    return true;
  }

  bool close() {
    take_token();
    json_.nodes_[open_.back()].next = static_cast<std::uint32_t>(json_.nodes_.size());
    open_.pop_back();
    return true;
  }

  JsonText& json_;
  std::string_view text_;
  JsonLimits limits_;
  const char* cursor_ = nullptr;
  std::size_t read_until_ = 0;  ///< The end of the last token.
  std::vector<std::size_t> open_;
  Slice key_;
  std::uint32_t key_offset_ = 0;
  std::vector<std::pair<std::string_view, std::uint32_t>> keys_;
};

JsonText::JsonText(std::string_view text, std::string file, const JsonLimits& limits)
    : text_(text), file_(std::move(file)), milestones_{{1, 1}} {
  if (text_.size() > limits.bytes) {
    refuse(0, "the file passes the limit of " + std::to_string(limits.bytes >> 20U) + " MiB");
  }
  while (text_.starts_with(kByteOrderMark)) text_.remove_prefix(kByteOrderMark.size());
  for (std::size_t end = kMilestoneBytes; end <= text_.size(); end += kMilestoneBytes) {
    milestones_.push_back(place_after(milestones_.back(), text_, end - kMilestoneBytes, end));
  }
  // The library would take a zero byte for the end of the text.
  if (const std::size_t zero = text_.find('\0'); zero != std::string_view::npos) {
    refuse(zero, "the file has zero bytes, as UTF-16 has; save it as UTF-8");
  }
  Reader(*this, limits).read();
}

Place JsonText::place_of(std::size_t offset) const {
  return place_after(milestones_[offset / kMilestoneBytes], text_, offset - offset % kMilestoneBytes, offset);
}

void JsonText::refuse(std::size_t offset, std::string_view cause) const {
  const Place place = place_of(offset);
  throw InputError(file_ + ":" + std::to_string(place.line) + ":" + std::to_string(place.column) + ": " +
                   std::string(cause));
}

}  // namespace loopsim
