#pragma once

#include <string_view>

namespace loopsim::native {

/// Has the kernel stop this process, and its copies, at any system call that could change a file, open a network socket
/// or start a program. The process then prints `message`, with the number of the call in place of its %d. It is
/// the second barrier, after the driver's manifest, and is left out where the kernel has no seccomp filters.
void install_barrier(std::string_view message);

}  // namespace loopsim::native
