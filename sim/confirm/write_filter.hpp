#pragma once

#include <csignal>

namespace loopsim {

inline constexpr int kWriteFilterSignal = SIGSYS;

/// From now on, the kernel kills the calling process with kWriteFilterSignal in place of any system call that could
/// change a file. It needs no privilege. Throws std::system_error if the filter cannot be installed.
void install_write_filter();

}  // namespace loopsim
