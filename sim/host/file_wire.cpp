#include "host/file_wire.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

namespace loopsim {
namespace {

constexpr std::int64_t kBlockBytes = 4096;
constexpr std::int64_t kSectorBytes = 512;
/// JavaScript's numbers are exact up to here.
constexpr std::int64_t kLargestInteger = std::int64_t{1} << 53U;

/// To the microsecond, as libuv sets a file's times, and within the years that Nanos can hold.
Nanos read_time(WireReader& reader, double micros_per_unit) {
  constexpr double kMostMicros = 9e15;
  const double micros = reader.number() * micros_per_unit;
  return std::isnan(micros) ? 0 : std::llround(std::clamp(micros, -kMostMicros, kMostMicros)) * (kMillisecond / 1000);
}

/// Past the largest file, all positions are alike.
std::int64_t read_position(WireReader& reader) {
  const double position = reader.number();
  return position >= 0 ? std::llround(std::min(position, static_cast<double>(kLargestInteger))) : -1;
}

/// In the order of Node's binding. A field that is too large for a Number, as an inode can be, goes as its digits.
void write_status(WireWriter& writer, const FileStatus& status) {
  const auto whole = [](std::uint64_t value) { return static_cast<std::int64_t>(value); };
  const std::int64_t sectors = (whole(status.size) + kBlockBytes - 1) / kBlockBytes * (kBlockBytes / kSectorBytes);
  // clang-format off
  const std::array<std::int64_t, 18> fields{
      whole(status.device), status.mode, status.links, status.uid, status.gid, 0, kBlockBytes,
      whole(status.inode), whole(status.size), sectors,
      status.atime / kSecond, status.atime % kSecond, status.mtime / kSecond, status.mtime % kSecond,
      status.ctime / kSecond, status.ctime % kSecond, status.birthtime / kSecond, status.birthtime % kSecond};
  // clang-format on
  for (const std::int64_t field : fields) {
    if (field < -kLargestInteger || field > kLargestInteger) {
      writer.text(std::to_string(field));
    } else {
      writer.integer(field);
    }
  }
}

}  // namespace

FileRequest read_file_request(WireReader& reader) {
  // The members of a braced list are read from left to right.
  FileCall call{.op = reader.enumerator(kLastFileOp),
                .path = std::string(reader.bytes()),
                .flags = reader.integer<int>(),
                .data = std::string(reader.bytes()),
                .promised = reader.boolean(),
                .follow = reader.boolean(),
                .other = std::string(reader.bytes()),
                .fd = reader.integer<int>(),
                .mode = reader.integer<std::uint32_t>(),
                .position = read_position(reader),
                .length = reader.integer(0, kLargestInteger),
                .uid = reader.integer<std::uint32_t>(),
                .gid = reader.integer<std::uint32_t>(),
                .atime = read_time(reader, 1e6),
                .mtime = read_time(reader, 1e6),
                .now = read_time(reader, 1e3)};
  const bool is_instant = reader.boolean();
  return {std::make_shared<const FileCall>(std::move(call)), is_instant ? std::optional(Latency{}) : std::nullopt};
}

void write_file_result(WireWriter& writer, const FileResult& result) {
  writer.integer(result.error).text(result.syscall).integer(result.value).bytes(result.data.text());
  if (result.status) write_status(writer, *result.status);
}

}  // namespace loopsim
