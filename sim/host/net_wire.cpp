#include "host/net_wire.hpp"

namespace loopsim {

NetCall read_net_call(WireReader& reader) {
  NetCall call;
  call.op = reader.enumerator(kLastNetOp);
  call.handle = reader.handle();
  call.value = reader.integer(kPathPort, INT32_MAX);
  call.data = reader.bytes();
  return call;
}

void write_net_result(WireWriter& writer, const NetResult& result) {
  writer.integer(result.error).integer(result.value);
}

void write_net_event(WireWriter& writer, const NetEvent& event) {
  writer.integer(static_cast<int>(event.kind)).integer(event.handle).integer(event.error).integer(event.value);
}

}  // namespace loopsim
