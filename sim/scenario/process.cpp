// The events of `process`, and how it ends.

#include <algorithm>
#include <utility>

#include "scenario/interpreter.hpp"

namespace loopsim {
namespace {

constexpr int kUncaughtCode = 1;
constexpr int kHandlerThrewCode = 7;
constexpr int kUnsettledAwaitCode = 13;

}  // namespace

Completion Interpreter::run_before_exit(System& system) {
  enter(system);
  return complete(emit(ProcessEvent::BeforeExit));
}

void Interpreter::run_exit(System& system) {
  enter(system);
  is_exiting_ = true;
  if (module_is_unsettled_) exit_code_ = kUnsettledAwaitCode;
  Flow flow = emit(ProcessEvent::Exit);
  if (flow == Flow::Threw) flow = handle_uncaught(thrown_);
  if (flow == Flow::Exited || (flow == Flow::Done && drain(system) == Completion::Exited)) return;
  end_process();
}

Completion Interpreter::complete_abruptly(Flow flow) {
  if (flow == Flow::Threw) flow = handle_uncaught(thrown_);
  return flow == Flow::Exited ? Completion::Exited : Completion::Threw;
}

/// Gives Threw if a handler took the error and the process lives on.
Interpreter::Flow Interpreter::handle_uncaught(Index error) {
  const bool is_handled = has_listener(ProcessEvent::UncaughtException);
  const auto note = [this](Index step, bool handled) {
    Failure failure = failure_at(*script_, script_->steps[step]);
    locate(script_->steps[step].site);
    system_->note_exception(failure, handled);
    return failure;
  };
  if (!is_handled) {
    Failure failure = note(error, false);
    if (!exit_code_ || !is_exiting_) exit_code_ = kUncaughtCode;
    if (!std::exchange(is_exiting_, true)) emit_as_handler(ProcessEvent::Exit);
    return end_process(std::move(failure));
  }
  if (origins_ != nullptr) note(error, true);
  const Flow flow = emit_as_handler(ProcessEvent::UncaughtException);
  if (flow == Flow::Exited) return flow;
  if (flow == Flow::Threw) {
    exit_code_ = kHandlerThrewCode;
    return end_process(note(thrown_, false));
  }
  system_->exception_handled();
  return Flow::Threw;
}

Interpreter::Flow Interpreter::report_rejections() {
  Flow flow = Flow::Done;
  for (; late_handlers_ > 0 && flow == Flow::Done; flow = emit_as_handler(ProcessEvent::RejectionHandled)) {
    --late_handlers_;
  }
  if (flow == Flow::Done && system_->profile().late_handler_stops_rejection) {
    for (std::size_t count = rejections_.size(); count > 0 && flow == Flow::Done; --count) {
      const PromiseId id = rejections_.pop();
      if (!promises_[id].is_handled) flow = report_rejection(id);
      promises_.release(id);
    }
  } else if (flow == Flow::Done) {
    // The batch is fixed before its first event, and what remains of it after a throw is lost.
    std::vector<PromiseId> batch;
    while (!rejections_.empty()) {
      batch.push_back(rejections_.pop());
      if (!promises_[batch.back()].is_handled) continue;
      promises_.release(batch.back());
      batch.pop_back();
    }
    for (const PromiseId id : batch) {
      if (flow == Flow::Done) flow = report_rejection(id);
      promises_.release(id);
    }
  }
  return flow == Flow::Threw ? handle_uncaught(thrown_) : flow;
}

Interpreter::Flow Interpreter::report_rejection(PromiseId id) {
  system_->count_callbacks();
  promises_[id].is_reported = true;
  if (has_listener(ProcessEvent::UnhandledRejection)) return emit_as_handler(ProcessEvent::UnhandledRejection);
  if (!system_->profile().unhandled_rejection_is_fatal) return Flow::Done;
  return handle_uncaught(promises_[id].error) == Flow::Exited ? Flow::Exited : Flow::Done;
}

bool Interpreter::has_listener(ProcessEvent event) const {
  return std::ranges::any_of(listeners_, [&](Index step) { return script_->steps[step].event == event; });
}

/// Listeners that are added meanwhile wait for the next event.
Interpreter::Flow Interpreter::emit(ProcessEvent event) {
  if (listeners_.empty()) return Flow::Done;
  charge(static_cast<Index>(listeners_.size()));
  const std::vector<Index> listeners = listeners_;
  for (const Index index : listeners) {
    const Step& step = script_->steps[index];
    if (step.event != event) continue;
    if (step.once) listeners_.erase(std::ranges::find(listeners_, index));
    if (const Flow flow = call(step.body); flow != Flow::Done) return flow;
  }
  return Flow::Done;
}

Interpreter::Flow Interpreter::emit_as_handler(ProcessEvent event) {
  if (!has_listener(event)) return Flow::Done;
  system_->tracer().begin({TaskKind::Handler, ++trace_ids_}, event_names()[static_cast<std::size_t>(event)]);
  const Flow flow = emit(event);
  system_->tracer().end();
  return flow;
}

Interpreter::Flow Interpreter::exit(const Step& step) {
  if (step.times != kNone) exit_code_ = static_cast<int>(step.times);
  const Flow flow = std::exchange(is_exiting_, true) ? Flow::Done : emit_as_handler(ProcessEvent::Exit);
  return flow == Flow::Done ? end_process() : flow;
}

Interpreter::Flow Interpreter::end_process(std::optional<Failure> failure) {
  system_->exit(exit_code_.value_or(0), std::move(failure));
  return Flow::Exited;
}

}  // namespace loopsim
