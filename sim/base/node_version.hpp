#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace loopsim {

inline constexpr int kMaxVersionPart = 999;

/// A version of Node, as requested (MAJOR or MAJOR.MINOR) or as simulated.
struct NodeVersion {
  int major = 0;  ///< 0 for no version.
  std::optional<int> minor;
  /// Only the major was requested, and `minor` is what it resolved to.
  bool is_minor_implied = false;

  // NOLINTNEXTLINE(google-explicit-constructor): a bare major is a version.
  constexpr NodeVersion(int major_part = 0, std::optional<int> minor_part = {}, bool is_implied = false)
      : major(major_part), minor(minor_part), is_minor_implied(is_implied) {}

  [[nodiscard]] constexpr bool has_explicit_minor() const { return minor && !is_minor_implied; }

  /// Sets `minor` if there is none.
  [[nodiscard]] constexpr NodeVersion with_default_minor(int default_minor) const {
    return minor ? *this : NodeVersion(major, default_minor, true);
  }

  auto operator<=>(const NodeVersion&) const = default;
};

/// As it was requested: "26" or "26.10".
std::string to_string(const NodeVersion& version);

/// Empty unless `text` is MAJOR or MAJOR.MINOR.
std::optional<NodeVersion> parse_node_version(std::string_view text);

}  // namespace loopsim
