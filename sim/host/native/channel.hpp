#pragma once

// The process's end of the socket to loopsim. If loopsim has closed it, these exit.

#include <cstdint>
#include <span>

namespace loopsim::native {

void send_bytes(std::span<const char> bytes);
void receive_bytes(std::span<char> bytes);

/// Serves forks and restores until inputs for the driver arrive, and returns their size. It may return in a copy of
/// the process, and in a worker any number of times.
std::uint32_t wait_for_inputs();

}  // namespace loopsim::native
