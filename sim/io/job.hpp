#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "base/time.hpp"
#include "io/file_call.hpp"
#include "io/handle.hpp"

namespace loopsim {

/// Work for the thread pool, with one callback at its end.
struct Job {
  HandleId id = 0;
  std::string_view name;                 ///< For traces, such as "readFile" or "pbkdf2". Must outlive the run.
  std::shared_ptr<const FileCall> file;  ///< Null for work that only takes time.
  std::optional<Latency> latency;        ///< For a file, the default is the disk's.
  bool is_lookup = false;                ///< Name lookups get at most half of the threads.
};

/// One trip through the pool, as a trace shows it.
struct Trip {
  HandleId job = 0;
  std::string_view name;  ///< The system call, or the job's name.
  unsigned thread = 0;
  Nanos submitted = 0;
  Nanos started = 0;
  Nanos finished = 0;
  Nanos effect = 0;  ///< When its last system call was made; 0 for work that is not on a file.
  unsigned pool_size = 0;
};

}  // namespace loopsim
