// Plays the input to the loop as the frames of a driver. This file's Child is linked in place of the real one.

#include <algorithm>
#include <sstream>
#include <vector>

#include "base/error.hpp"
#include "explore/run.hpp"
#include "host/hosted_run.hpp"
#include "host/wire.hpp"
#include "report/run_report.hpp"
#include "target.hpp"

namespace loopsim {
namespace {

/// In place of lengths, which mutation would spoil.
constexpr std::string_view kBetweenFrames = "\n--\n";
/// Tables grow with the highest handle, which makes a run slow and shows nothing new.
constexpr HandleId kHighestHandle = 4096;

std::vector<std::string> frames;

bool is_slow(const Request& request) {
  return std::visit(
      [](const auto& it) {
        if constexpr (requires { it.id; }) return it.id > kHighestHandle;
        if constexpr (requires { it.job; }) return it.job->id > kHighestHandle;
        if constexpr (requires { it.call; }) return it.call->handle > kHighestHandle;
        return false;
      },
      request);
}

/// Has a disk of its own, so that no input reads a real file.
class Scripted final : public Subject {
 public:
  std::unique_ptr<Program> start(Purpose purpose) override { return std::make_unique<HostedRun>(host_, purpose); }
  [[nodiscard]] bool is_module() const override { return false; }
  [[nodiscard]] const Disk& disk() const override { return disk_; }
  [[nodiscard]] std::unique_ptr<Subject> fork() const override { return std::make_unique<Scripted>(); }

 private:
  Host host_{Session({})};
  Disk disk_;
};

}  // namespace

Descriptor::~Descriptor() { fd_ = -1; }

// `taken_` counts frames. The original sends only the greeting, and each worker plays the input from its start.
Child::Child(const std::string& /*runtime*/, const DriverCommand& /*command*/)
    : incoming_(
          WireWriter(Tag::Hello).text("26.0.0").text("1.52.1").integer(0).text("").integer(1).integer(1).finish()) {}
Child::~Child() = default;
std::unique_ptr<Child> Child::fork(native::MessageKind /*kind*/) { return std::unique_ptr<Child>(new Child(errors_)); }
void Child::append_header(native::MessageHeader /*header*/) {}
void Child::send_inputs(std::string_view /*records*/) {}

std::optional<Frame> Child::receive_frame(Nanos /*cpu_timeout*/, const std::atomic<bool>* /*interrupted*/) {
  if (!incoming_.empty()) return Frame{incoming_};
  if (taken_ == frames.size()) throw ChildExited{"it has no more frames"};
  return Frame{frames[taken_++]};
}

void fuzz::try_input(std::string_view input) {
  frames.clear();
  Names names;
  for (std::size_t start = 0, end = 0; start < input.size(); start = end + kBetweenFrames.size()) {
    end = std::min(input.find(kBetweenFrames, start), input.size());
    if (end == start) continue;
    const std::string& frame = frames.emplace_back(input.substr(start, end - start));
    const std::vector<Request> requests = decode_requests(frame, names);
    if (std::any_of(requests.begin(), requests.end(), is_slow)) throw InputError("a handle exceeds kHighestHandle");
  }
  for (const int node : {kDefaultNode, 10}) {
    std::ostringstream report;
    Scripted traced;
    report_run(traced, cramped(node), Schedule::nominal(), {}, node == 10 ? TraceFormat::Json : TraceFormat::Text,
               report);
    Scripted plain;
    run(plain, cramped(node), Schedule::nominal());
  }
}

}  // namespace loopsim
