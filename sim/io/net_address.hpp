#pragma once

#include <cstdint>
#include <string>

#include "io/net_call.hpp"

namespace loopsim {

/// A host and a port, or a path, written as NetOp::Listen describes.
struct NetAddress {
  std::string host;
  std::int64_t port = 0;

  bool operator==(const NetAddress&) const = default;

  [[nodiscard]] bool is_path() const { return port == kPathPort; }
  [[nodiscard]] bool is_ipv6() const { return host.contains(':'); }
  [[nodiscard]] bool is_wildcard() const { return host.empty() || host == "::" || host == "0.0.0.0"; }

  /// Whether a server here takes everything that is sent to `other`.
  [[nodiscard]] bool covers(const NetAddress& other) const {
    if (port != other.port) return false;
    if (host == other.host) return true;
    if (is_path() || other.host.empty()) return false;
    return host.empty() || host == (other.is_ipv6() ? "::" : "0.0.0.0");
  }

  [[nodiscard]] bool overlaps(const NetAddress& other) const { return covers(other) || other.covers(*this); }
};

}  // namespace loopsim
