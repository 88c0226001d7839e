#pragma once

#include <set>
#include <string>
#include <string_view>

namespace loopsim {

/// The paragraphs of helpers.js that define these names and all that they use, in the order of that file.
std::string define_helpers(std::set<std::string_view> names);

}  // namespace loopsim
