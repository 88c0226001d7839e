#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "cli/options.hpp"

namespace loopsim {

/// Calls `work`, which must not throw, for each index below `count`, on as many threads as `--jobs` allows. Each call
/// gets the options with its share of the cores, and may borrow those of threads that have run out of work. `noun`
/// names what is counted in the line of progress, which is shown unless the options already report progress.
void share_out(std::size_t count, std::string_view noun, Options options,
               const std::function<void(std::size_t index, const Options& share)>& work);

}  // namespace loopsim
