// As much of Node's `net` as scenarios need, over the simulated network.

#include <cerrno>
#include <utility>

#include "scenario/interpreter.hpp"

namespace loopsim {
namespace {

using Kind = Callback::Kind;

constexpr const char* kLoopback = "127.0.0.1";

}  // namespace

HandleId Interpreter::open_socket(const Step& step, Index slot) {
  check_waiting(sockets_.size());
  const HandleId id = open_handle(step, slot);
  sockets_[id] = {};
  return id;
}

/// The steps that use no name: `listen`, and those whose sockets last for one callback.
void Interpreter::start_socket(const Step& step) {
  const HandleId id = open_socket(step, step.slot);
  if (step.op == Op::Listen) {
    sockets_[id].is_server = true;
    queue_socket_tick(Kind::Bind, id);
  } else if (step.op == Op::Incoming) {
    sockets_[id].is_server = true;
    const std::int64_t port = system_->call_net({NetOp::Listen, id, 0, kLoopback}).value;
    system_->call_net({NetOp::Connect, open_socket(step, kNone), port, kLoopback, step.latency});
  } else if (step.op == Op::Pending) {
    system_->call_net({NetOp::FailConnect, id, ENOENT});
  } else {
    destroy(id);
  }
}

void Interpreter::use_socket(const Step& step, HandleId id) {
  Socket& socket = sockets_[id];
  if (step.op == Op::Connect) {
    const HandleId client = open_socket(step, step.slot);
    sockets_[client].port = socket.port;
    queue_socket_tick(Kind::Dial, client);
  } else if (step.op == Op::End) {
    end_socket(id, script_->index_of(step));
  } else if (step.op == Op::Close && !socket.is_destroyed) {
    socket.closed_by = script_->index_of(step);
    socket.owes_close_event = socket.is_server;
    destroy(id);
    if (socket.is_server) emit_close_if_drained(id);
  } else if (step.op == Op::Write && !socket.is_destroyed && !socket.is_ending) {
    const NetResult result = system_->call_net({NetOp::Write, id, 1, {}, step.latency});
    queue(TaskKind::Tick, {Kind::Run, step.site, step.body});
    if (result.error != 0) queue_socket_tick(Kind::Fail, id);
  }
}

void Interpreter::queue_socket_tick(Kind kind, HandleId id) { queue(TaskKind::Tick, {kind, step_of(id).site, id}); }

Interpreter::Flow Interpreter::run_socket_tick(Kind kind, HandleId id) {
  if (!sockets_.contains(id)) return Flow::Done;
  Socket& socket = sockets_[id];
  const Step& step = step_of(id);
  locate(step.site);
  if (kind == Kind::Bind) {
    socket.port = system_->call_net({NetOp::Listen, id, 0, kLoopback}).value;
    queue_socket_tick(Kind::Listening, id);
  } else if (kind == Kind::Listening) {
    name_handle(step.as, id);
    return call(step.body);
  } else if (kind == Kind::Dial) {
    system_->call_net({NetOp::Connect, id, socket.port, kLoopback, step.latency});
  } else if (kind == Kind::ShutDown && !socket.is_destroyed) {
    const Step& end = socket.ended_by == kNone ? step : script_->steps[socket.ended_by];
    locate(end.site);
    system_->call_net({NetOp::Shutdown, id, 0, {}, end.latency});
  } else if (kind == Kind::Fail) {
    fail(id);
  } else if (kind == Kind::Ended) {
    return see_end(id);
  } else if (kind == Kind::Finished) {
    return finish(id);
  } else if (kind == Kind::ServerClosed) {
    socket.owes_close_event = false;
    handles_[id].is_active = !socket.is_closed;
    const Index body = script_->steps[socket.closed_by].body;
    close_if_done(id);
    return call(body);
  }
  return Flow::Done;
}

/// Node emits these events from a tick. That shows only if a throw has left other ticks waiting.
Interpreter::Flow Interpreter::emit_on_tick(Kind kind, HandleId id) {
  if (ticks_.empty()) return kind == Kind::Ended ? see_end(id) : finish(id);
  queue_socket_tick(kind, id);
  return Flow::Done;
}

Completion Interpreter::run_net(const NetEvent& event, System& system) {
  enter(system);
  const Step& step = step_of(event.handle);
  locate(step.site);
  return complete(step.op == Op::Listen || step.op == Op::Connect ? run_socket(event) : run_brief_socket(event));
}

Interpreter::Flow Interpreter::run_brief_socket(const NetEvent& event) {
  const HandleId id = event.handle;
  const Op op = step_of(id).op;
  if (event.kind == NetEventKind::Closed) {
    handles_[id].is_active = false;
    if (op == Op::Close) return run_handle(id);
    close_if_done(id);
    return Flow::Done;
  }
  destroy(id);
  // The error, too, comes from a tick.
  if (const Step& step = step_of(id); op == Op::Pending && !ticks_.empty() && !step.is_awaited) {
    queue(TaskKind::Tick, {Kind::Run, step.site, step.body});
    return Flow::Done;
  }
  return op == Op::Pending || event.kind == NetEventKind::Connection ? run_handle(id) : Flow::Done;
}

Interpreter::Flow Interpreter::run_socket(const NetEvent& event) {
  const HandleId id = event.handle;
  Socket& socket = sockets_[id];
  if (event.kind == NetEventKind::Closed) return finish_closing(id);
  if (event.kind == NetEventKind::ShutDown) {
    return system_->profile().socket_finishes_when_closed ? finish(id) : emit_on_tick(Kind::Finished, id);
  }
  if (socket.is_destroyed) return Flow::Done;
  if (event.error != 0) {
    fail(id);
    return Flow::Done;
  }
  switch (event.kind) {
    case NetEventKind::Connection:
      return accept(id);
    case NetEventKind::Connected:
      system_->call_net({NetOp::SetNoDelay, id, 1});
      system_->call_net({NetOp::StartReading, id});
      name_handle(step_of(id).as, id);
      return call(step_of(id).body);
    case NetEventKind::Data:
      return emit_on_socket(id, Key::OnData);
    case NetEventKind::End:
      return emit_on_tick(Kind::Ended, id);
    default:
      return Flow::Done;
  }
}

Interpreter::Flow Interpreter::see_end(HandleId id) {
  Socket& socket = sockets_[id];
  socket.has_seen_end = true;
  if (socket.is_ending && system_->profile().socket_finishes_when_closed) destroy(id);
  const Flow flow = emit_on_socket(id, Key::OnEnd);
  if (flow != Flow::Done) return flow;
  end_socket(id, kNone);
  if (socket.has_finished) destroy(id);
  return Flow::Done;
}

/// Node ignores the error of a shutdown.
Interpreter::Flow Interpreter::finish(HandleId id) {
  Socket& socket = sockets_[id];
  if (socket.is_destroyed && !system_->profile().socket_finishes_when_closed) return Flow::Done;
  socket.has_finished = true;
  const Flow flow = socket.ended_by == kNone ? Flow::Done : call(script_->steps[socket.ended_by].body);
  if (flow == Flow::Done && socket.has_seen_end) destroy(id);
  return flow;
}

Interpreter::Flow Interpreter::accept(HandleId server) {
  const Step& step = step_of(server);
  const HandleId id = open_socket(step, kNone);
  sockets_[id].server = server;
  ++sockets_[server].connections;
  system_->call_net({NetOp::Accept, id, server});
  system_->call_net({NetOp::SetNoDelay, id, 1});
  system_->call_net({NetOp::StartReading, id});
  name_handle(step.target, id);
  return emit_on_socket(server, Key::OnConnection);
}

Interpreter::Flow Interpreter::finish_closing(HandleId id) {
  Socket& socket = sockets_[id];
  socket.is_closed = true;
  Flow flow = Flow::Done;
  if (!socket.is_server) {
    flow = emit_on_socket(id, Key::OnClose);
    if (flow == Flow::Done && socket.closed_by != kNone) flow = call(script_->steps[socket.closed_by].body);
  }
  handles_[id].is_active = socket.owes_close_event;
  close_if_done(id);
  return flow;
}

Interpreter::Flow Interpreter::emit_on_socket(HandleId id, Key event) {
  for (const Link& link : script_->links_of(step_of(id))) {
    if (link.key == event) return call(link.body);
  }
  return Flow::Done;
}

void Interpreter::end_socket(HandleId id, Index step) {
  Socket& socket = sockets_[id];
  if (socket.is_destroyed || std::exchange(socket.is_ending, true)) return;
  socket.ended_by = step;
  // The same old streams start the shutdown a tick later.
  if (system_->profile().socket_finishes_when_closed) {
    queue_socket_tick(Kind::ShutDown, id);
  } else {
    run_socket_tick(Kind::ShutDown, id);
  }
}

void Interpreter::destroy(HandleId id) {
  Socket& socket = sockets_[id];
  if (std::exchange(socket.is_destroyed, true)) return;
  system_->call_net({NetOp::Close, id, socket.is_server ? kUnheard : 0});
  if (socket.server == kNone) return;
  --sockets_[socket.server].connections;
  emit_close_if_drained(std::exchange(socket.server, kNone));
}

void Interpreter::fail(HandleId id) {
  if (sockets_[id].is_destroyed) return;
  for (const Link& link : script_->links_of(step_of(id))) {
    if (link.key == Key::OnError) queue(TaskKind::Tick, {Kind::Run, link.site, link.body});
  }
  destroy(id);
}

void Interpreter::emit_close_if_drained(HandleId server) {
  const Socket& socket = sockets_[server];
  if (!socket.is_destroyed || socket.connections > 0) return;
  queue(TaskKind::Tick, {Kind::ServerClosed, script_->steps[socket.closed_by].site, server});
}

}  // namespace loopsim
