#pragma once

#include <memory>
#include <utility>

#include "host/hosted_run.hpp"

namespace loopsim {

/// A JavaScript program, on the real files. Its process starts when a run first needs one.
class HostedSubject final : public Subject {
 public:
  explicit HostedSubject(HostOptions options, bool is_module = false)
      : host_{Session(std::move(options))}, is_module_(is_module) {}

  /// Starts it now, to learn about the runtime and the entry file.
  Greeting start_process() {
    Greeting greeting = host_.session.start();
    is_module_ = greeting.is_module;
    return greeting;
  }

  std::unique_ptr<Program> start(Purpose purpose) override { return std::make_unique<HostedRun>(host_, purpose); }
  [[nodiscard]] bool is_module() const override { return is_module_; }
  [[nodiscard]] const Disk& disk() const override { return disk_; }
  [[nodiscard]] std::unique_ptr<Subject> fork() const override {
    return std::make_unique<HostedSubject>(host_.session.options(), is_module_);
  }

 private:
  Host host_;
  Disk disk_ = Disk::over_real_files();
  bool is_module_;
};

}  // namespace loopsim
