#include "base/node_version.hpp"

#include <charconv>

namespace loopsim {
namespace {

std::optional<int> parse_part(std::string_view text) {
  unsigned part = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), part);
  if (error != std::errc{} || end != text.end() || part > kMaxVersionPart) return std::nullopt;
  return part;
}

}  // namespace

std::string to_string(const NodeVersion& version) {
  const std::string major = std::to_string(version.major);
  return version.minor && !version.is_minor_implied ? major + '.' + std::to_string(*version.minor) : major;
}

std::optional<NodeVersion> parse_node_version(std::string_view text) {
  const std::size_t dot = text.find('.');
  const int major = parse_part(text.substr(0, dot)).value_or(0);
  if (major == 0) return std::nullopt;
  if (dot == std::string_view::npos) return major;
  return parse_part(text.substr(dot + 1)).transform([major](int minor) { return NodeVersion(major, minor); });
}

}  // namespace loopsim
