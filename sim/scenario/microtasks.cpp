// Ticks, promises and async functions. Each takes as many turns as the language gives it.

#include <utility>

#include "scenario/interpreter.hpp"

namespace loopsim {

using Kind = Callback::Kind;

Completion Interpreter::drain(System& system) {
  const bool is_idle = ticks_.empty() && microtasks_.empty() && rejections_.empty() && late_handlers_ == 0;
  return is_idle && !is_in_module_body_ ? Completion::Returned : run_queues(system);
}

/// Out of line, because most drains find nothing.
[[gnu::noinline]] Completion Interpreter::run_queues(System& system) {
  enter(system);
  Flow flow = std::exchange(is_in_module_body_, false) ? run_microtasks() : Flow::Done;
  while (flow == Flow::Done) {
    if (!ticks_.empty()) {
      flow = run_next(TaskKind::Tick);
      if (flow != Flow::Done || !ticks_.empty()) continue;
      flow = run_microtasks();
    } else if (!microtasks_.empty()) {
      flow = run_microtasks();
    } else if (!rejections_.empty() || late_handlers_ > 0) {
      flow = report_rejections();
    } else {
      return Completion::Returned;
    }
  }
  return flow == Flow::Exited ? Completion::Exited : Completion::Threw;
}

/// The queue goes on after a throw that a handler took.
Interpreter::Flow Interpreter::run_microtasks() {
  while (!microtasks_.empty()) {
    if (run_next(TaskKind::Microtask) == Flow::Exited) return Flow::Exited;
  }
  return Flow::Done;
}

void Interpreter::queue(TaskKind kind, Callback callback) {
  if (kind == TaskKind::Tick && is_exiting_) {
    promises_.release(callback.promise);
    return;
  }
  Fifo<Callback>& queue = kind == TaskKind::Tick ? ticks_ : microtasks_;
  check_waiting(queue.size());
  if (origins_ != nullptr) {
    locate(callback.site);
    system_->tracer().queue({kind, callback.trace_id = ++trace_ids_});
  }
  queue.push(std::move(callback));
}

/// A throw has been handled by the time this returns.
Interpreter::Flow Interpreter::run_next(TaskKind kind) {
  system_->count_callbacks();
  unpaid_steps_ = 0;
  Callback callback = (kind == TaskKind::Tick ? ticks_ : microtasks_).pop();
  system_->tracer().begin({kind, callback.trace_id});
  Flow flow = run_callback(callback);
  if (flow == Flow::Threw && kind == TaskKind::Microtask && !system_->profile().has_queue_microtask &&
      callback.kind == Kind::Run) {
    promises_.release(make_settled(thrown_));
    flow = Flow::Done;
  }
  if (flow == Flow::Threw) flow = handle_uncaught(thrown_);
  system_->tracer().end();
  promises_.release(callback.promise);
  promises_.release(callback.inner);
  return flow;
}

Interpreter::Flow Interpreter::run_callback(Callback& callback) {
  switch (callback.kind) {
    case Kind::Run:
      return call_back(callback.body, std::exchange(callback.promise, kNone));
    case Kind::Then:
    case Kind::Catch:
      return react(callback);
    case Kind::Finally:
      return run_finally(callback);
    case Kind::Restore:
      settle(callback.promise, callback.error != kNone ? callback.error : callback.body);
      return Flow::Done;
    case Kind::Adopt:
      subscribe(callback.inner, {Kind::Restore, callback.site, kNone, std::exchange(callback.promise, kNone)});
      return Flow::Done;
    case Kind::Resume:
      return resume(callback);
    case Kind::EndModule:
      module_is_unsettled_ = false;
      if (callback.error == kNone) return Flow::Done;
      if (callback.body-- == 0) return throw_at(script_->steps[callback.error]);
      queue(TaskKind::Microtask, callback);
      return Flow::Done;
    default:
      return run_socket_tick(callback.kind, callback.body);
  }
}

Interpreter::Flow Interpreter::react(const Callback& callback) {
  if ((callback.kind == Kind::Catch) != (callback.error != kNone)) {
    settle(callback.promise, callback.error);
    return Flow::Done;
  }
  const Returned returned = invoke(callback.body, false);
  if (returned.flow == Flow::Exited) return Flow::Exited;
  if (returned.promise != kNone) {
    adopt(callback.promise, returned.promise, callback.site);
  } else {
    settle(callback.promise, returned.flow == Flow::Threw ? thrown_ : kNone);
  }
  return Flow::Done;
}

/// `finally(f)` is `then(() => Promise.resolve(f()).then(() => the former outcome))`.
Interpreter::Flow Interpreter::run_finally(const Callback& callback) {
  const Returned returned = invoke(callback.body, false);
  if (returned.flow == Flow::Exited) return Flow::Exited;
  if (returned.flow == Flow::Threw) {
    settle(callback.promise, thrown_);
    return Flow::Done;
  }
  const PromiseId done = returned.promise != kNone ? returned.promise : make_settled(kNone);
  const PromiseId restored = promises_.make();
  subscribe(done, {Kind::Restore, callback.site, callback.error, promises_.retain(restored)});
  promises_.release(done);
  adopt(callback.promise, restored, callback.site);
  return Flow::Done;
}

void Interpreter::await(const Step& step, std::size_t base, PromiseId result) {
  Callback rest{Kind::Resume, step.site, step.next, promises_.retain(result)};
  rest.frames.assign(frames_.begin() + static_cast<std::ptrdiff_t>(base), frames_.end());
  frames_.resize(base);

  PromiseId awaited = std::exchange(awaited_, kNone);
  if (step.target != kNone && named_[step.target] != kNone) awaited = promises_.retain(named_[step.target]);
  if (awaited == kNone) {
    queue(TaskKind::Microtask, std::move(rest));
    return;
  }
  // The slower `await` wraps the promise in a new one.
  if (system_->profile().await_turns > 1) {
    const PromiseId wrapper = promises_.make();
    adopt(wrapper, std::exchange(awaited, wrapper), step.site);
  }
  subscribe(awaited, std::move(rest));
  promises_.release(awaited);
}

Interpreter::Flow Interpreter::resume(Callback& callback) {
  if (callback.error != kNone) return end_async(throw_at(script_->steps[callback.error]), callback.promise);
  frames_.swap(callback.frames);
  return end_async(execute(callback.body, 0, callback.promise), callback.promise);
}

Interpreter::Flow Interpreter::end_async(Flow flow, PromiseId result) {
  if (flow == Flow::Done || flow == Flow::Threw) settle(result, flow == Flow::Threw ? thrown_ : kNone);
  return flow == Flow::Exited ? Flow::Exited : Flow::Done;
}

Interpreter::Flow Interpreter::make_promise(const Step& step) {
  const Index error = step.op == Op::Reject ? script_->index_of(step) : kNone;
  PromiseId id = step.target != kNone ? named_[step.target] : kNone;
  if (step.op == Op::Async) {
    const Returned returned = invoke(step.body, true);
    if (returned.flow == Flow::Exited) return Flow::Exited;
    id = returned.promise;
  } else if (id == kNone) {
    id = make_settled(step.target == kNone ? error : kNone);
  } else {
    promises_.retain(id);
    if (error != kNone) settle(id, error);
  }
  for (const Link& link : script_->links_of(step)) {
    const Kind kind = link.key == Key::Fulfilled ? Kind::Then : link.key == Key::Catch ? Kind::Catch : Kind::Finally;
    const PromiseId derived = promises_.make();
    subscribe(id, {kind, link.site, link.body, promises_.retain(derived)});
    promises_.release(std::exchange(id, derived));
  }
  name_promise(step.as, id);
  if (step.is_awaited) awaited_ = std::exchange(id, kNone);
  promises_.release(id);
  return Flow::Done;
}

PromiseId Interpreter::promise_if_awaited(const Step& step) {
  if (!step.is_awaited) return kNone;
  awaited_ = promises_.make();
  return promises_.retain(awaited_);
}

void Interpreter::name_promise(Index name, PromiseId id) {
  if (name == kNone || !script_->names[name].is_used) return;
  promises_.release(std::exchange(named_[name], promises_.retain(id)));
}

PromiseId Interpreter::make_settled(Index error) {
  const PromiseId id = promises_.make();
  settle(id, error);
  return id;
}

void Interpreter::settle(PromiseId id, Index error) {
  Promise& promise = promises_[id];
  if (std::exchange(promise.is_settled, true)) return;
  promise.error = error;
  if (error != kNone && !promise.is_handled) rejections_.push(promises_.retain(id));
  for (Callback& reaction : std::exchange(promise.reactions, {})) {
    reaction.error = error;
    queue(TaskKind::Microtask, std::move(reaction));
  }
}

/// Takes over the caller's reference to `inner`.
void Interpreter::adopt(PromiseId id, PromiseId inner, Index site) {
  queue(TaskKind::Microtask, {Kind::Adopt, site, kNone, promises_.retain(id), inner});
}

void Interpreter::subscribe(PromiseId id, Callback reaction) {
  Promise& promise = promises_[id];
  if (!std::exchange(promise.is_handled, true) && promise.is_reported) ++late_handlers_;
  if (promise.is_settled) {
    reaction.error = promise.error;
    queue(TaskKind::Microtask, std::move(reaction));
  } else {
    promise.reactions.push_back(std::move(reaction));
  }
}

}  // namespace loopsim
