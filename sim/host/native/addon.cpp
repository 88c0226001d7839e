// The functions that the driver calls, through Node-API. driver/native.js has their types.

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <ctime>

#include "host/native/barrier.hpp"
#include "host/native/channel.hpp"
#include "host/native/messages.hpp"
#include "host/native/snapshot.hpp"

// The ABI is stable, so these declarations spare the build Node's headers. They are weak because the library is also
// preloaded into a script that starts `node`.
extern "C" {
using Environment = struct OpaqueEnvironment*;
using Value = struct OpaqueValue*;
using CallInfo = struct OpaqueCallInfo*;
using Callback = Value (*)(Environment, CallInfo);

#pragma GCC visibility push(default)
[[gnu::weak]] int napi_create_function(Environment, const char*, std::size_t, Callback, void*, Value*);
[[gnu::weak]] int napi_set_named_property(Environment, Value, const char*, Value);
[[gnu::weak]] int napi_get_cb_info(Environment, CallInfo, std::size_t*, Value*, Value*, void**);
[[gnu::weak]] int napi_get_buffer_info(Environment, Value, void**, std::size_t*);
[[gnu::weak]] int napi_get_value_uint32(Environment, Value, std::uint32_t*);
[[gnu::weak]] int napi_create_double(Environment, double, Value*);
Value napi_register_module_v1(Environment environment, Value exports);
#pragma GCC visibility pop
}

namespace loopsim::native {
namespace {

/// Each function that takes arguments takes a Buffer, and how many of its bytes to use.
std::span<char> get_bytes(Environment environment, CallInfo info) {
  std::array<Value, 2> arguments{};
  std::size_t count = arguments.size();
  void* data = nullptr;
  std::uint32_t size = 0;
  napi_get_cb_info(environment, info, &count, arguments.data(), nullptr, nullptr);
  napi_get_buffer_info(environment, arguments[0], &data, nullptr);
  napi_get_value_uint32(environment, arguments[1], &size);
  return {static_cast<char*>(data), size};
}

Value make_number(Environment environment, double number) {
  Value value = nullptr;
  napi_create_double(environment, number, &value);
  return value;
}

Value call_send(Environment environment, CallInfo info) {
  send_bytes(get_bytes(environment, info));
  return nullptr;
}

Value call_wait_for_inputs(Environment environment, CallInfo /*info*/) {
  return make_number(environment, wait_for_inputs());
}

Value call_receive(Environment environment, CallInfo info) {
  receive_bytes(get_bytes(environment, info));
  return nullptr;
}

Value call_read_cpu_time(Environment environment, CallInfo /*info*/) {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return make_number(environment, static_cast<double>(time.tv_sec) * 1e6 + static_cast<double>(time.tv_nsec) / 1e3);
}

Value call_install_barrier(Environment environment, CallInfo info) {
  const std::span<char> message = get_bytes(environment, info);
  install_barrier({message.data(), message.size()});
  return nullptr;
}

Value call_exit_incompatible(Environment /*environment*/, CallInfo /*info*/) { _exit(kExitIncompatible); }

}  // namespace
}  // namespace loopsim::native

Value napi_register_module_v1(Environment environment, Value exports) {
  using namespace loopsim::native;
  // A script that has started `node` as its child has not passed this on.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (!initialize_snapshots()) return exports;
  const auto add_function = [&](std::string_view name, Callback callback) {
    Value function = nullptr;
    // NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): the names are literals
    napi_create_function(environment, name.data(), name.size(), callback, nullptr, &function);
    napi_set_named_property(environment, exports, name.data(), function);
    // NOLINTEND(bugprone-suspicious-stringview-data-usage)
  };
  add_function("send", call_send);
  add_function("waitForInputs", call_wait_for_inputs);
  add_function("receive", call_receive);
  add_function("readCpuTime", call_read_cpu_time);
  add_function("installBarrier", call_install_barrier);
  add_function("exitIncompatible", call_exit_incompatible);
  return exports;
}
