#pragma once

#include <string>

namespace loopsim {

inline constexpr unsigned kDefaultPoolSize = 4;
inline constexpr unsigned kMaxPoolSize = 1024;
inline constexpr const char* kPoolSizeVariable = "UV_THREADPOOL_SIZE";

/// The number of threads that libuv starts when UV_THREADPOOL_SIZE is set to `value`.
unsigned parse_pool_size(const std::string& value);

}  // namespace loopsim
