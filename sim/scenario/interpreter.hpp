#pragma once

#include <map>
#include <optional>
#include <vector>

#include "loop/program.hpp"
#include "loop/system.hpp"
#include "scenario/fifo.hpp"
#include "scenario/handles.hpp"
#include "scenario/origins.hpp"

namespace loopsim {

/// One run of a scenario: what JavaScript and Node's library would keep. A plain value.
class Interpreter final : public Program {
 public:
  /// Both must outlive it. With no `origins`, nothing is traced.
  Interpreter(const Script& script, Origins* origins);

  Completion run_main(System& system) override;
  Completion run_timer(HandleId id, System& system) override;
  Completion run_immediate(HandleId id, System& system) override;
  Completion run_job(HandleId id, const FileResult& result, System& system) override;
  Completion run_net(const NetEvent& event, System& system) override;
  Completion drain(System& system) override;
  Completion run_before_exit(System& system) override;
  void run_exit(System& system) override;

  [[nodiscard]] std::unique_ptr<Program> clone() const override { return std::make_unique<Interpreter>(*this); }
  [[nodiscard]] std::size_t bytes() const override;
  void fingerprint(Fingerprint& print) const override;

 private:
  /// How some steps ended. After Threw, `thrown_` is the step that made the error.
  enum class Flow : std::uint8_t { Done, Threw, Exited, Suspended };

  /// What a function gave: an async one gives a promise, whose reference the caller holds.
  struct Returned {
    Flow flow = Flow::Done;
    PromiseId promise = kNone;
  };

  // interpreter.cpp: the loop's calls, and the handles that they name.
  void enter(System& system) {
    system_ = &system;
    unpaid_steps_ = 0;
  }
  Completion complete(Flow flow) { return flow == Flow::Done ? Completion::Returned : complete_abruptly(flow); }
  Flow run_handle(HandleId id);
  Flow call_back(Index body, PromiseId awaited);
  HandleId open_handle(const Step& step, Index slot);
  void name_handle(Index name, HandleId id);
  void close_if_done(HandleId id);
  void start_timer(const Step& step);
  void clear(HandleId id);
  void reference(HandleId id, bool referenced);
  void refresh(HandleId id);
  void submit(const Step& step);
  void print_result(const Step& step, const FileResult& result);

  // steps.cpp
  Flow call(Index body);
  Returned invoke(Index body, bool is_async);
  Flow execute(Index at, std::size_t base, PromiseId result);
  bool enters_block(const Step& step);
  Flow perform(const Step& step);
  Flow perform_on_name(const Step& step);
  Flow throw_at(const Step& step);
  void charge(Index steps);
  void locate(Index site) const {
    if (origins_ != nullptr) system_->tracer().locate((*origins_)[site]);
  }

  // microtasks.cpp: ticks, promises and async functions.
  void queue(TaskKind kind, Callback callback);
  Completion run_queues(System& system);
  Flow run_next(TaskKind kind);
  Flow run_callback(Callback& callback);
  Flow run_microtasks();
  Flow react(const Callback& callback);
  Flow run_finally(const Callback& callback);
  Flow resume(Callback& callback);
  Flow end_async(Flow flow, PromiseId result);
  void await(const Step& step, std::size_t base, PromiseId result);
  Flow make_promise(const Step& step);
  PromiseId promise_if_awaited(const Step& step);
  void name_promise(Index name, PromiseId id);
  PromiseId make_settled(Index error);
  void settle(PromiseId id, Index error);
  void adopt(PromiseId id, PromiseId inner, Index site);
  void subscribe(PromiseId id, Callback reaction);

  // process.cpp: its events, and its end.
  Completion complete_abruptly(Flow flow);
  Flow handle_uncaught(Index error);
  Flow report_rejections();
  Flow report_rejection(PromiseId id);
  [[nodiscard]] bool has_listener(ProcessEvent event) const;
  Flow emit(ProcessEvent event);
  Flow emit_as_handler(ProcessEvent event);
  Flow exit(const Step& step);
  Flow end_process(std::optional<Failure> failure = {});

  // sockets.cpp
  HandleId open_socket(const Step& step, Index slot);
  void start_socket(const Step& step);
  void use_socket(const Step& step, HandleId id);
  void queue_socket_tick(Callback::Kind kind, HandleId id);
  Flow run_socket_tick(Callback::Kind kind, HandleId id);
  Flow run_brief_socket(const NetEvent& event);
  Flow run_socket(const NetEvent& event);
  Flow emit_on_tick(Callback::Kind kind, HandleId id);
  Flow see_end(HandleId id);
  Flow finish(HandleId id);
  Flow accept(HandleId server);
  Flow finish_closing(HandleId id);
  Flow emit_on_socket(HandleId id, Key event);
  void end_socket(HandleId id, Index step);
  void destroy(HandleId id);
  void fail(HandleId id);
  void emit_close_if_drained(HandleId server);

  const Step& step_of(HandleId id) { return script_->steps[handles_[id].step]; }

  const Script* script_;
  Origins* origins_;
  System* system_ = nullptr;  ///< That of the current call.

  Handles handles_;
  std::map<HandleId, Socket> sockets_;
  Promises promises_;
  Fifo<Callback> ticks_;
  Fifo<Callback> microtasks_;
  Fifo<PromiseId> rejections_;    ///< Not handled when they happened, and not yet reported.
  Index late_handlers_ = 0;       ///< rejectionHandled events to emit.
  std::vector<Index> listeners_;  ///< The `on` steps in force, oldest first.
  std::vector<Index> named_;      ///< For each name, a handle or a promise.
  std::vector<Index> counters_;
  std::optional<Nanos> clock_start_;
  std::optional<int> exit_code_;
  bool is_exiting_ = false;
  bool is_in_module_body_ = false;  ///< The drain goes on with microtasks, not ticks.
  bool module_is_unsettled_ = false;

  // Of no meaning between the loop's calls.
  std::vector<Frame> frames_;
  PromiseId awaited_ = kNone;  ///< From an awaited step, for the `await` that follows it.
  Index thrown_ = kNone;
  Index depth_ = 0;
  Index unpaid_steps_ = 0;
  std::uint32_t trace_ids_ = 0;
};

}  // namespace loopsim
