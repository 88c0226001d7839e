#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "host/host.hpp"

namespace loopsim {

/// A program in a file of its own, and the process that hosts it.
class Hosted {
 public:
  explicit Hosted(const std::string& source) {
    options_.program = std::filesystem::temp_directory_path() / ("loopsim-host-" + std::to_string(getpid()) + ".js");
    options_.hang_seconds = 1;
    std::ofstream(options_.program) << source;
    subject_ = open_program(options_).subject;
  }
  Hosted(const Hosted&) = delete;
  Hosted& operator=(const Hosted&) = delete;
  ~Hosted() { unlink(options_.program.c_str()); }

  Subject& subject() { return *subject_; }

 private:
  HostOptions options_;
  std::unique_ptr<Subject> subject_;
};

}  // namespace loopsim
