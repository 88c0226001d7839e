#pragma once

#include <memory>
#include <optional>

#include "host/wire.hpp"
#include "io/file_call.hpp"

namespace loopsim {

struct FileRequest {
  std::shared_ptr<const FileCall> call;
  std::optional<Latency> latency;
};

FileRequest read_file_request(WireReader& reader);
void write_file_result(WireWriter& writer, const FileResult& result);

}  // namespace loopsim
