// The loop's calls, and the timers, immediates and jobs that they name.

#include "scenario/interpreter.hpp"

#include <cerrno>
#include <string>
#include <utility>

namespace loopsim {

Interpreter::Interpreter(const Script& script, Origins* origins)
    : script_(&script),
      origins_(origins),
      handles_(script.handle_slots),
      named_(script.names.size(), kNone),
      counters_(script.counters) {}

Completion Interpreter::run_main(System& system) {
  enter(system);
  if (!script_->is_module) return complete(call(script_->main));
  if (system.profile().module_body_is_synchronous && !script_->bodies[script_->main].is_async) {
    // A drain follows even a handled throw, which the loop does not arrange for a module.
    return complete(call(script_->main)) == Completion::Exited ? Completion::Exited : Completion::Returned;
  }
  const Returned module = invoke(script_->main, true);
  if (module.flow == Flow::Exited) return Completion::Exited;
  is_in_module_body_ = true;
  const Promise& result = promises_[module.promise];
  if (!result.is_settled || result.error != kNone) {
    module_is_unsettled_ = true;
    const Body& main = script_->bodies[script_->main];
    // With a top-level await, the error passes through one more promise.
    const auto turns = static_cast<Index>(system.profile().module_error_turns + (main.is_async ? 1 : 0));
    const Index site = script_->steps[result.is_settled ? result.error : main.first].site;
    subscribe(module.promise, {Callback::Kind::EndModule, site, turns});
  }
  promises_.release(module.promise);
  return Completion::Returned;
}

Completion Interpreter::run_timer(HandleId id, System& system) {
  enter(system);
  Handle& timer = handles_[id];
  if (!timer.repeats) {
    timer.is_active = false;
  } else if (timer.runs_left > 0) {
    if (--timer.runs_left == 0) clear(id);
  }
  return complete(run_handle(id));
}

Completion Interpreter::run_immediate(HandleId id, System& system) {
  enter(system);
  handles_[id].is_active = false;
  return complete(run_handle(id));
}

Completion Interpreter::run_job(HandleId id, const FileResult& result, System& system) {
  enter(system);
  handles_[id].is_active = false;
  print_result(step_of(id), result);
  return complete(run_handle(id));
}

Interpreter::Flow Interpreter::run_handle(HandleId id) {
  handles_[id].is_running = true;
  const Flow flow = call_back(handles_[id].body, std::exchange(handles_[id].awaited, kNone));
  handles_[id].is_running = false;
  if (!handles_[id].is_active) close_if_done(id);
  return flow;
}

Interpreter::Flow Interpreter::call_back(Index body, PromiseId awaited) {
  if (awaited != kNone) {
    settle(awaited, kNone);
    promises_.release(awaited);
  }
  return body == kNone ? Flow::Done : call(body);
}

HandleId Interpreter::open_handle(const Step& step, Index slot) {
  const HandleId id = handles_.open(slot);
  handles_[id] = {script_->index_of(step), step.body};
  if (slot != kNone) handles_[id].awaited = promise_if_awaited(step);
  return id;
}

void Interpreter::name_handle(Index name, HandleId id) {
  if (name == kNone || !script_->names[name].is_used) return;
  handles_[id].is_named = true;
  if (const HandleId former = std::exchange(named_[name], id); former != kNone) {
    handles_[former].is_named = false;
    close_if_done(former);
  }
}

void Interpreter::close_if_done(HandleId id) {
  if (handles_[id].step != kNone && handles_.close_if_done(id)) sockets_.erase(id);
}

void Interpreter::start_timer(const Step& step) {
  const HandleId id = open_handle(step, step.slot);
  handles_[id].repeats = step.op == Op::SetInterval;
  handles_[id].runs_left = step.times;
  system_->start_timer(id, step.ms, handles_[id].repeats, true);
  name_handle(step.as, id);
}

void Interpreter::clear(HandleId id) {
  if (step_of(id).op == Op::SetImmediate) {
    system_->clear_immediate(id);
  } else {
    system_->clear_timer(id);
  }
  Handle& handle = handles_[id];
  handle.is_active = false;
  handle.is_cleared = true;
  promises_.release(std::exchange(handle.awaited, kNone));
}

void Interpreter::reference(HandleId id, bool referenced) {
  handles_[id].is_referenced = referenced;
  if (sockets_.contains(id)) {
    system_->call_net({NetOp::Reference, id, referenced ? 1 : 0});
  } else if (step_of(id).op == Op::SetImmediate) {
    system_->reference_immediate(id, referenced);
  } else {
    system_->reference_timer(id, referenced);
  }
}

void Interpreter::refresh(HandleId id) {
  Handle& timer = handles_[id];
  if (timer.is_cleared) return;
  timer.is_active = true;
  system_->start_timer(id, step_of(id).ms, timer.repeats, timer.is_referenced);
}

void Interpreter::submit(const Step& step) {
  Job job;
  job.id = open_handle(step, step.slot);
  job.name = shape_of(step.op).name;
  job.latency = step.latency;
  if (step.file != kNone) job.file = script_->file_steps[step.file].call;
  system_->submit(std::move(job));
}

void Interpreter::print_result(const Step& step, const FileResult& result) {
  if (step.file == kNone || !script_->file_steps[step.file].prints) return;
  std::string line(script_->text_of(step));
  if (result.error != 0) {
    // With plain file names and no folders, nothing else can go wrong.
    line += result.error == ENOENT ? "ENOENT" : "error " + std::to_string(result.error);
  } else if (result.status) {
    line += std::to_string(result.status->size);
  } else {
    line += script_->file_steps[step.file].call->op == FileOp::ReadFile ? result.data.text() : "done";
  }
  locate(step.site);
  system_->print(line += '\n');
}

}  // namespace loopsim
