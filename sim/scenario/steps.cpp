// Runs lists of steps.

#include <string>
#include <utility>

#include "base/error.hpp"
#include "scenario/interpreter.hpp"

namespace loopsim {
namespace {

constexpr Index kDeepestCall = 1000;
/// A callback that runs for long counts as several, so that one limit ends every endless run.
constexpr Index kStepsPerCallback = 100;

}  // namespace

Interpreter::Flow Interpreter::call(Index body) {
  if (body == kNone) return Flow::Done;
  const Returned returned = invoke(body, false);
  promises_.release(returned.promise);
  return returned.flow;
}

Interpreter::Returned Interpreter::invoke(Index body, bool is_async) {
  if (body == kNone) return {Flow::Done, is_async ? make_settled(kNone) : kNone};
  if (++depth_ > kDeepestCall) throw LimitReached("the limit of " + std::to_string(kDeepestCall) + " nested calls");
  const Body& function = script_->bodies[body];
  charge(function.size);
  const PromiseId result = is_async || function.is_async ? promises_.make() : kNone;
  const Flow flow = execute(function.first, frames_.size(), result);
  --depth_;
  return {result == kNone ? flow : end_async(flow, result), result};
}

void Interpreter::charge(Index steps) {
  unpaid_steps_ += steps;
  if (unpaid_steps_ < kStepsPerCallback) return;
  system_->count_callbacks(unpaid_steps_ / kStepsPerCallback);
  unpaid_steps_ %= kStepsPerCallback;
}

/// The frames from `base` up are this function's. `result` is its promise, if it is async.
Interpreter::Flow Interpreter::execute(Index at, std::size_t base, PromiseId result) {
  while (at != kNone || frames_.size() > base) {
    if (at == kNone) {
      Frame& frame = frames_.back();
      const Step& step = script_->steps[frame.step];
      if (frame.rounds-- == 0) {
        at = step.next;
        frames_.pop_back();
      } else {
        at = script_->bodies[step.body].first;
        charge(script_->bodies[step.body].size + 1);
      }
      continue;
    }
    const Step& step = script_->steps[at];
    if (step.op == Op::Repeat || step.op == Op::AtMost || step.op == Op::IfSooner) {
      frames_.push_back({std::exchange(at, kNone), step.op == Op::Repeat ? step.times : enters_block(step) ? 1 : 0});
      continue;
    }
    locate(step.site);
    if (step.op == Op::Await) {
      await(step, base, result);
      return Flow::Suspended;
    }
    if (const Flow flow = perform(step); flow != Flow::Done) {
      frames_.resize(base);
      return flow;
    }
    at = step.next;
  }
  return Flow::Done;
}

bool Interpreter::enters_block(const Step& step) {
  if (step.op == Op::IfSooner) {
    return clock_start_ && system_->read_clock(ClockKind::Monotonic) - *clock_start_ < from_ms(step.ms);
  }
  if (counters_[step.slot] == step.times) return false;
  ++counters_[step.slot];
  return true;
}

Interpreter::Flow Interpreter::perform(const Step& step) {
  switch (step.op) {
    case Op::Print:
      system_->print(script_->text_of(step));
      break;
    case Op::Busy:
      system_->busy(from_ms(step.ms));
      break;
    case Op::NextTick:
      queue(TaskKind::Tick, {Callback::Kind::Run, step.site, step.body, promise_if_awaited(step)});
      break;
    case Op::QueueMicrotask:
      queue(TaskKind::Microtask, {Callback::Kind::Run, step.site, step.body, promise_if_awaited(step)});
      break;
    case Op::SetTimeout:
    case Op::SetInterval:
      start_timer(step);
      break;
    case Op::SetImmediate: {
      const HandleId id = open_handle(step, step.slot);
      system_->queue_immediate(id);
      name_handle(step.as, id);
      break;
    }
    case Op::NewPromise: {
      const PromiseId id = promises_.make();
      name_promise(step.as, id);
      promises_.release(id);
      break;
    }
    case Op::Promise:
    case Op::Reject:
    case Op::Async:
      return make_promise(step);
    case Op::ReadFile:
    case Op::WriteFile:
    case Op::AppendFile:
    case Op::Stat:
    case Op::Work:
      submit(step);
      break;
    case Op::ReadFileSync:
    case Op::WriteFileSync:
      print_result(step, system_->call_file(script_->file_steps[step.file].call, step.latency));
      break;
    case Op::Throw:
      return throw_at(step);
    case Op::Exit:
      return exit(step);
    case Op::On:
      check_waiting(listeners_.size());
      listeners_.push_back(script_->index_of(step));
      break;
    case Op::Call:
      return call(step.body);
    case Op::StartClock:
      clock_start_ = system_->read_clock(ClockKind::Monotonic);
      break;
    default:
      if (step.op != Op::Listen && step.target != kNone) return perform_on_name(step);
      start_socket(step);
  }
  return Flow::Done;
}

Interpreter::Flow Interpreter::perform_on_name(const Step& step) {
  const Index named = named_[step.target];
  if (named == kNone) return step.op == Op::Clear || step.op == Op::Resolve ? Flow::Done : throw_at(step);
  switch (step.op) {
    case Op::Clear:
      clear(named);
      break;
    case Op::Ref:
    case Op::Unref:
      reference(named, step.op == Op::Ref);
      break;
    case Op::Refresh:
      refresh(named);
      break;
    case Op::Resolve:
      settle(named, kNone);
      break;
    default:
      use_socket(step, named);
  }
  return Flow::Done;
}

Interpreter::Flow Interpreter::throw_at(const Step& step) {
  thrown_ = script_->index_of(step);
  return Flow::Threw;
}

}  // namespace loopsim
