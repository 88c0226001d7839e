#include "host/request.hpp"

#include <utility>

#include "base/hash.hpp"
#include "host/net_wire.hpp"
#include "host/protocol.hpp"
#include "io/pool_size.hpp"

namespace loopsim {
namespace {

constexpr auto kLongestBusy = static_cast<Nanos>(kMaxDurationMs) * kMillisecond;

std::string_view read_name(WireReader& reader, Names& names) {
  const std::string_view name = reader.bytes();
  const auto known = names.find(name);
  return known != names.end() ? *known : *names.emplace(name).first;
}

std::unique_ptr<Job> read_job(WireReader& reader, Names& names) {
  auto job = std::make_unique<Job>();
  job->id = reader.handle();
  job->name = read_name(reader, names);
  job->is_lookup = reader.boolean();
  if (reader.has_value()) {
    FileRequest file = read_file_request(reader);
    job->file = std::move(file.call);
    job->latency = file.latency;
  }
  return job;
}

/// The record holds the value of UV_THREADPOOL_SIZE, or nothing if the variable is unset.
unsigned read_pool_size(WireReader& reader) {
  return reader.has_value() ? parse_pool_size(std::string(reader.bytes())) : kDefaultPoolSize;
}

std::unique_ptr<Failure> read_failure(WireReader& reader) {
  return std::make_unique<Failure>(Failure{std::string(reader.bytes()), std::string(reader.bytes())});
}

std::unique_ptr<Origin> read_origin(WireReader& reader) {
  auto origin = std::make_unique<Origin>();
  origin->api = reader.bytes();
  origin->label = reader.bytes();
  origin->file = reader.bytes();
  origin->line = reader.integer<int>();
  origin->column = reader.integer<int>();
  origin->step = reader.bytes();
  return origin;
}

Task read_task(WireReader& reader) { return {reader.enumerator(TaskKind::Exit), reader.integer<std::uint32_t>()}; }

// The members of a braced list are read from left to right.
Request read_request(Tag tag, WireReader& in, Names& names) {
  // clang-format off
  switch (tag) {
    case Tag::StartTimer:         return request::StartTimer{in.handle(), in.number(), in.boolean(), in.boolean()};
    case Tag::ClearTimer:         return request::ClearTimer{in.handle()};
    case Tag::ReferenceTimer:     return request::ReferenceTimer{in.handle(), in.boolean()};
    case Tag::QueueImmediate:     return request::QueueImmediate{in.handle()};
    case Tag::ClearImmediate:     return request::ClearImmediate{in.handle()};
    case Tag::ReferenceImmediate: return request::ReferenceImmediate{in.handle(), in.boolean()};
    case Tag::Submit:             return request::Submit{read_job(in, names)};
    case Tag::SetPoolSize:        return request::SetPoolSize{read_pool_size(in)};
    case Tag::TellNet:            return request::TellNet{std::make_unique<NetCall>(read_net_call(in))};
    case Tag::WriteStderr:        return request::WriteStderr{std::string(in.bytes())};
    case Tag::Print:              return request::Print{std::string(in.bytes())};
    case Tag::Work:               return request::Work{in.enumerator(static_cast<Cost>(kCostCount - 1))};
    case Tag::Busy:               return request::Busy{in.integer(0, kLongestBusy)};
    case Tag::NoteRandom:         return request::NoteRandom{};
    case Tag::Count:              return request::Count{in.integer<std::uint32_t>()};
    case Tag::Threw:              return request::Threw{read_failure(in), in.boolean()};
    case Tag::Handled:            return request::Handled{};
    case Tag::Locate:             return request::Locate{read_origin(in)};
    case Tag::Queue:              return request::Queue{read_task(in)};
    case Tag::Begin:              return request::Begin{read_task(in), read_name(in, names)};
    case Tag::End:                return request::End{};
    case Tag::ReadClock:          return request::ReadClock{in.enumerator(ClockKind::Monotonic)};
    case Tag::ReadFraction:       return request::ReadFraction{};
    case Tag::CallFile:           return request::CallFile{std::make_unique<FileRequest>(read_file_request(in))};
    case Tag::CallNet:            return request::CallNet{std::make_unique<NetCall>(read_net_call(in))};
    case Tag::Pause:              return request::Pause{};
    case Tag::Done:               return request::Done{in.enumerator(Completion::Threw), in.boolean()};
    case Tag::Exit:               return request::Exit{in.integer<int>(), in.has_value() ? read_failure(in) : nullptr};
    case Tag::Refuse:             return request::Refuse{std::string(in.bytes())};
    default:                      refuse_message("an unknown request");
  }
  // clang-format on
}

template <class Type, class... Types>
constexpr bool kIsOneOf = (std::is_same_v<Type, Types> || ...);

struct Scales {
  static constexpr std::uint64_t kStep = 256;
  static std::uint64_t of(const FileCall& call) { return 3 * kStep + call.path.size() + call.data.size(); }

  std::uint64_t operator()(const request::Submit& it) const { return it.job->file ? of(*it.job->file) : kStep; }
  std::uint64_t operator()(const request::CallFile& it) const { return of(*it.file->call); }
  std::uint64_t operator()(const request::CallNet& /*it*/) const { return 2 * kStep; }
  std::uint64_t operator()(const request::TellNet& /*it*/) const { return kStep; }
  std::uint64_t operator()(const request::ReadClock& /*it*/) const { return kStep; }

  template <class Other>
  std::uint64_t operator()(const Other& /*it*/) const {
    using namespace request;
    return kIsOneOf<Other, WriteStderr, Locate, Queue, Begin, End, Count, Pause, Done> ? 0 : sizeof(Request);
  }
};

}  // namespace

std::uint64_t compute_digest(std::string_view frame) {
  std::uint64_t digest = 0;
  for (WireReader reader(frame); !reader.is_empty();) {
    const std::string_view record = reader.take_record();
    if (static_cast<Tag>(record.front()) != Tag::WriteStderr)
      digest = hash_of(digest, std::hash<std::string_view>{}(record));
  }
  return digest;
}

std::uint64_t weight_of(const Request& request) { return std::visit(Scales{}, request); }

bool is_call(const Request& request) {
  using namespace request;
  return std::visit(
      []<class Type>(const Type& /*it*/) {
        return kIsOneOf<Type, StartTimer, ClearTimer, ReferenceTimer, QueueImmediate, ClearImmediate,
                        ReferenceImmediate, Submit, TellNet, Print, Busy, ReadClock, CallFile, CallNet>;
      },
      request);
}

std::vector<Request> decode_requests(std::string_view frame, Names& names) {
  std::vector<Request> requests;
  WireReader reader(frame);
  for (;;) {
    const auto tag = static_cast<Tag>(reader.tag());
    requests.push_back(read_request(tag, reader, names));
    reader.end_record();
    const bool may_end_frame = tag >= Tag::ReadClock && tag <= Tag::Refuse;
    if (may_end_frame && reader.is_empty()) break;
    if (may_end_frame && tag != Tag::Done) refuse_message("it goes on after its last request");
  }
  requests.shrink_to_fit();
  return requests;
}

}  // namespace loopsim
