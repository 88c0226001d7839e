#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "io/disk.hpp"
#include "io/net_call.hpp"
#include "loop/observer.hpp"
#include "timing/instant.hpp"

namespace loopsim {

class System;

/// How a call into the program ended.
enum class Completion : std::uint8_t {
  Returned,
  Threw,   ///< An exception ended it early, and an uncaughtException handler took it.
  Exited,  ///< The process is over: the program has run its exit listeners, and called System::exit.
};

/// What the loop runs: a scenario, or JavaScript. It owns ticks and microtasks, and asks System for all else.
/// One object is the state of one run. After a throw, the loop decides when the next drain comes.
class Program {
 public:
  virtual ~Program() = default;

  /// An ES module's body is a microtask, so it runs within this call, along with the rest of that drain.
  virtual Completion run_main(System& system) = 0;
  /// An interval runs again unless it is cleared; any other timer is done with, unless it is started anew.
  virtual Completion run_timer(HandleId id, System& system) = 0;
  virtual Completion run_immediate(HandleId id, System& system) = 0;
  /// `result` is empty for work that is not on a file.
  virtual Completion run_job(HandleId id, const FileResult& result, System& system) = 0;
  virtual Completion run_net(const NetEvent& event, System& system) = 0;
  /// Ticks, microtasks, rejections. Only called if something has run since the last drain that returned.
  virtual Completion drain(System& system) = 0;
  virtual Completion run_before_exit(System& system) = 0;
  /// The loop has died: runs the exit listeners and their microtasks, then calls System::exit.
  virtual void run_exit(System& system) = 0;

  /// The search copies the state between calls, and may continue the copies in any order.
  [[nodiscard]] virtual std::unique_ptr<Program> clone() const = 0;
  /// About what a copy takes, beyond a few hundred.
  [[nodiscard]] virtual std::size_t bytes() const { return 0; }
  /// Names all that has happened, for a program that has to execute each new history from its start. Otherwise 0.
  [[nodiscard]] virtual std::uint64_t history() const { return 0; }
  /// Output so far is the loop's to add.
  virtual void fingerprint(Fingerprint& print) const = 0;

 protected:
  Program() = default;
  Program(const Program&) = default;
  Program(Program&&) = default;
  Program& operator=(const Program&) = default;
  Program& operator=(Program&&) = default;
};

/// Owns a program, and clones it when it is copied.
class ProgramValue {
 public:
  explicit ProgramValue(std::unique_ptr<Program> program) : program_(std::move(program)) {}
  ProgramValue(const ProgramValue& other) : program_(other->clone()) {}
  ProgramValue& operator=(const ProgramValue& other) {
    if (this != &other) program_ = other->clone();
    return *this;
  }

  Program* operator->() const { return program_.get(); }

 private:
  std::unique_ptr<Program> program_;
};

/// An input that can be run any number of times, from one thread.
class Subject {
 public:
  Subject() = default;
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;
  virtual ~Subject() = default;

  enum class Purpose : std::uint8_t {
    Explore,  ///< One of many runs: as cheap as possible.
    Replay,   ///< A run whose result is reported: no earlier run may have left a mark on it.
    Trace,    ///< The same, telling System about places, ticks and microtasks.
  };

  /// The program refers to this subject, which must outlive it.
  virtual std::unique_ptr<Program> start(Purpose purpose) = 0;
  [[nodiscard]] virtual bool is_module() const = 0;
  /// The files as each run finds them.
  [[nodiscard]] virtual const Disk& disk() const = 0;
  /// The same input, for another thread.
  [[nodiscard]] virtual std::unique_ptr<Subject> fork() const = 0;
};

}  // namespace loopsim
