#pragma once

#include <span>
#include <string_view>

namespace loopsim {

/// A file that the build put into the binary; sim/embed/meson.build says how.
struct EmbeddedFile {
  std::string_view name;  ///< Without its folder.
  std::string_view text;
};

using EmbeddedFiles = std::span<const EmbeddedFile>;

}  // namespace loopsim
