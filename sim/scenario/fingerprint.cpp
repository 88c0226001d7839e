// What decides an interpreter's future.

#include <vector>

#include "scenario/interpreter.hpp"

namespace loopsim {
namespace {

/// A promise's id is an accident of history, so promises are numbered as they are met.
class PromisePrinter {
 public:
  PromisePrinter(const Promises& promises, Fingerprint& print)
      : promises_(promises), print_(print), numbers_(promises.id_count()) {}

  void add(PromiseId id) {
    if (id != kNone && numbers_[id] == 0) {
      met_.push_back(id);
      numbers_[id] = met_.size();
    }
    print_.add(id == kNone ? 0 : numbers_[id]);
  }

  void add(std::span<const Callback> callbacks) {
    print_.add(callbacks.size());
    for (const Callback& callback : callbacks) {
      print_.add_all(callback.kind, callback.body, callback.error, callback.frames.size());
      for (const Frame& frame : callback.frames) print_.add_all(frame.step, frame.rounds);
      add(callback.promise);
      add(callback.inner);
    }
  }

  void add_all_met() {
    for (std::size_t index = 0; index < met_.size(); ++index) {  // NOLINT(modernize-loop-convert): it grows
      const Promise& promise = promises_[met_[index]];
      const bool is_fulfilled = promise.is_settled && promise.error == kNone;
      print_.add_all(promise.is_settled, promise.error, is_fulfilled || promise.is_handled,
                     promise.is_reported && !promise.is_handled);
      add(promise.reactions);
    }
  }

 private:
  const Promises& promises_;
  Fingerprint& print_;
  std::vector<std::size_t> numbers_;
  std::vector<PromiseId> met_;
};

}  // namespace

std::size_t Interpreter::bytes() const {
  return 24 * handles_.all().size() + 160 * promises_.id_count() + 800 * sockets_.size() +
         4 * (named_.size() + counters_.size() + listeners_.size());
}

void Interpreter::fingerprint(Fingerprint& print) const {
  PromisePrinter promises(promises_, print);
  const std::span<const Handle> handles = handles_.all();
  for (HandleId id = 0; id < handles.size(); ++id) {
    const Handle& handle = handles[id];
    if (handle.step == kNone) continue;
    print.add_all(id, handle.step, handle.is_cleared);
    if (handle.is_cleared) continue;
    print.add_all(handle.runs_left, handle.is_active, handle.is_referenced);
    promises.add(handle.awaited);
  }
  print.add(sockets_.size());
  for (const auto& [id, socket] : sockets_) {
    print.add_all(id, socket.server, socket.port, socket.connections, socket.ended_by, socket.closed_by,
                  socket.is_server, socket.is_ending, socket.has_finished, socket.has_seen_end, socket.is_destroyed,
                  socket.is_closed, socket.owes_close_event);
  }
  for (std::size_t name = 0; name < named_.size(); ++name) {
    if (script_->names[name].kind >= NameKind::Promise) {
      promises.add(named_[name]);
    } else {
      print.add(named_[name]);
    }
  }
  promises.add(ticks_.items());
  promises.add(microtasks_.items());
  print.add_all(rejections_.size(), late_handlers_, listeners_.size());
  for (const PromiseId id : rejections_.items()) promises.add(id);
  for (const Index step : listeners_) print.add(step);
  for (const Index count : counters_) print.add(count);
  print.add_all(clock_start_.has_value(), clock_start_.value_or(0), exit_code_.value_or(-1), is_exiting_,
                is_in_module_body_, module_is_unsettled_);
  promises.add_all_met();
}

}  // namespace loopsim
