#pragma once

#include "host/wire.hpp"
#include "io/net_call.hpp"

namespace loopsim {

NetCall read_net_call(WireReader& reader);
void write_net_result(WireWriter& writer, const NetResult& result);
void write_net_event(WireWriter& writer, const NetEvent& event);

}  // namespace loopsim
