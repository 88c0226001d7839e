#pragma once

#include <functional>
#include <string>

namespace loopsim {

/// Takes steps out of a scenario, one at a time, for as long as what is left `still_fails`.
std::string shrink(const std::string& text, const std::function<bool(const std::string&)>& still_fails);

}  // namespace loopsim
