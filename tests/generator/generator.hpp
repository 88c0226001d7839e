#pragma once

#include <cstdint>
#include <string>

namespace loopsim {

enum class Mix : std::uint8_t {
  Latencies,  ///< Timers, immediates, ticks, promises, busy-waits, throws and slow files.
  RealNode,   ///< No latency, which real Node can only imitate, but also sockets, rejections and the process's events.
};

/// The text of a small scenario that always ends. The same seed gives the same text.
std::string generate_scenario(std::uint64_t seed, Mix mix = Mix::Latencies);

}  // namespace loopsim
