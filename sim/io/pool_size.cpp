#include "io/pool_size.hpp"

#include <algorithm>
#include <cstdlib>

namespace loopsim {

unsigned parse_pool_size(const std::string& value) {
  // libuv reads the variable into a buffer of 16 bytes, and ignores a value that does not fit.
  constexpr std::size_t kMaxValueLength = 15;
  if (value.size() > kMaxValueLength) return kDefaultPoolSize;
  // As with atoi, trailing text is ignored and no digits give 0. A negative number wraps around.
  return std::clamp(static_cast<unsigned>(std::strtoll(value.c_str(), nullptr, 10)), 1U, kMaxPoolSize);
}

}  // namespace loopsim
