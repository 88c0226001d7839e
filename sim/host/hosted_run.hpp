#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "host/history.hpp"
#include "host/protocol.hpp"
#include "host/session.hpp"
#include "loop/program.hpp"

namespace loopsim {

/// What all runs of one subject share.
struct Host {
  Session session;
  History history{};
  bool is_verified = false;  ///< Some whole run has been executed twice.
};

/// A run of a JavaScript program: a place in its history. Steps that are remembered are played from there.
class HostedRun final : public Program {
 public:
  HostedRun(Host& host, Subject::Purpose purpose) : host_(&host), purpose_(purpose) {}

  Completion run_main(System& system) override;
  Completion run_timer(HandleId id, System& system) override;
  Completion run_immediate(HandleId id, System& system) override;
  Completion run_job(HandleId id, const FileResult& result, System& system) override;
  Completion run_net(const NetEvent& event, System& system) override;
  Completion drain(System& system) override;
  Completion run_before_exit(System& system) override;
  void run_exit(System& system) override;

  [[nodiscard]] std::unique_ptr<Program> clone() const override { return std::make_unique<HostedRun>(*this); }
  [[nodiscard]] std::uint64_t history() const override;
  void fingerprint(Fingerprint& print) const override;

 private:
  friend struct Player;

  /// Moves to the step for an input. `key` stands for its values; `write` adds them, and is called only on a miss.
  template <class Write>
  void give(Input input, std::uint64_t key, const Write& write);
  void give(Input input);
  void give(Input input, std::int64_t value);
  void execute(std::shared_ptr<Step> step);
  Completion play(System& system);
  void count_call(std::uint64_t calls_before_callback);
  void verify_once();

  Host* host_;
  Subject::Purpose purpose_;
  std::shared_ptr<Step> step_;
  std::size_t played_ = 0;    ///< How many of the step's requests have been made.
  std::uint64_t weight_ = 0;  ///< Of the steps so far.
  std::uint64_t calls_ = 0;
  bool is_exit_next_ = false;  ///< The rest of the step is the exit, which spares two steps.
  Nanos wall_fraction_ = 0;    ///< Matters only within one call.
};

}  // namespace loopsim
