#include "host/session.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/error.hpp"
#include "host/protocol.hpp"

namespace loopsim {
namespace {

constexpr Nanos kStartTimeout = 5 * kSecond;
/// About the cost of a checkpoint: two forks, the page faults that follow them, and the release of their memory.
constexpr Nanos kCheckpointCost = 40 * kMillisecond;
/// A warm-up takes about this long, so it waits until runs have taken as much. The first two are left out, since they
/// load the program's modules.
constexpr Nanos kWarmUpCost = 40 * kMillisecond;
constexpr std::uint64_t kRunsThatLoadModules = 2;

std::string first_line_printed(const std::vector<Request>& requests, std::size_t index) {
  constexpr std::size_t kLongest = 120;
  const auto* const print = index < requests.size() ? std::get_if<request::Print>(&requests[index]) : nullptr;
  return print != nullptr ? print->text.substr(0, std::min(print->text.find('\n'), kLongest)) : "";
}

Greeting read_greeting(std::string_view frame, const std::string& runtime_path) {
  WireReader reader(frame);
  if (static_cast<Tag>(reader.tag()) != Tag::Hello) refuse_message("it is no greeting");
  Greeting greeting;
  Runtime& runtime = greeting.runtime;
  runtime.path = runtime_path;
  runtime.version = reader.bytes();
  runtime.libuv = reader.bytes();
  greeting.is_module = reader.boolean();
  greeting.binary_identity = reader.bytes();
  runtime.has_whole_file_jobs = reader.boolean();
  runtime.has_startup_snapshot = reader.boolean();
  std::from_chars(runtime.version.data(), runtime.version.data() + runtime.version.size(), runtime.node);
  return greeting;
}

}  // namespace

Session::Session(HostOptions options) : options_(std::move(options)) {}

Greeting Session::start() {
  checkpoints_.reset();
  position_.reset();
  run_count_ = 0;
  cold_time_ = 0;
  is_warm_ = false;
  auto root = std::make_unique<Child>(options_.runtime, make_driver_command(options_));
  std::string reason = "it does not answer";
  try {
    if (const std::optional<Frame> frame = root->receive_frame(kStartTimeout, nullptr)) {
      Greeting greeting = read_greeting(frame->records, options_.runtime);
      checkpoints_.emplace(std::move(root));
      return greeting;
    }
  } catch (const ChildExited& exit) {
    reason = exit.description;
  }
  throw InputError(options_.runtime + " cannot host programs (" + reason + "). They need Node " +
                   std::to_string(kOldestRuntime) + " or newer; name one with --runtime");
}

void Session::execute(Step& step, Subject::Purpose purpose) {
  purpose_ = purpose;
  const std::optional<Frame> frame = run_with_retry(step, false);
  if (!frame) {
    step.requests.emplace_back(request::Hang{options_.hang_seconds});
    return;
  }
  step.requests = decode_requests(frame->records, names_);
  step.weight = step.input.size();
  for (const Request& request : step.requests) step.weight += weight_of(request);
  step.digest = compute_digest(frame->records);
  step.frame_bytes = static_cast<std::uint32_t>(frame->records.size());
  step.cpu_time = frame->cpu_time;
  if (ends_run(step.requests.back()) || !account_for(step)) return;
  try {
    checkpoints_->add(step.identity);
  } catch (const ChildExited&) {
    checkpoints_.reset();
    position_.reset();
  }
}

void Session::verify(Step& step) {
  purpose_ = Subject::Purpose::Explore;
  const std::optional<Frame> frame = run_with_retry(step, true);
  if (!frame || compute_digest(frame->records) != step.digest) {
    throw_divergence({&step, std::string(frame.value_or(Frame{}).records)});
  }
}

std::optional<Frame> Session::run_with_retry(Step& step, bool from_root) {
  bool continues = !from_root && step.parent && position_ == step.parent->identity;
  for (position_.reset();; continues = false) {
    if (!checkpoints_) start();
    // A process that has served earlier runs may have been killed meanwhile, or have died with its thread.
    const bool may_retry = run_count_ > (continues ? 1 : 0);
    try {
      Step* const only_step = &step;
      const std::optional<Frame> frame = continues ? run_path({&only_step, 1}) : run_from_checkpoint(step, from_root);
      if (frame) {
        position_ = step.identity;
      } else {
        checkpoints_->discard_worker();
      }
      return frame;
    } catch (const ChildExited& exit) {
      checkpoints_.reset();
      if (!may_retry) throw InputError(options_.program + ": the program's process died (" + exit.description + ")");
    } catch (const Diverged& divergence) {
      // Only the warm-up could make one run start from another state than an earlier one.
      if (!std::exchange(may_warm_up_, false) || !is_warm_) throw_divergence(divergence);
      checkpoints_.reset();
    } catch (...) {
      checkpoints_->discard_worker();
      throw;
    }
  }
}

std::optional<Frame> Session::run_from_checkpoint(Step& step, bool from_root) {
  ++run_count_;
  if (may_warm_up_ && !is_warm_ && cold_time_ >= kWarmUpCost) warm_up_root();
  std::vector<Step*> path{&step};
  Step* origin = step.parent.get();
  for (; origin != nullptr && (from_root || !checkpoints_->contains(origin->identity)); origin = origin->parent.get()) {
    path.push_back(origin);
  }
  std::ranges::reverse(path);
  for (bool may_restore = options_.restores_in_place && !from_root;; may_restore = false) {
    worker_ = &checkpoints_->acquire_worker(origin != nullptr ? origin->identity : Checkpoints::kRoot, may_restore);
    time_before_checkpoint_ = time_since_checkpoint_ = 0;
    has_received_ = false;
    try {
      return run_path(path);
    } catch (const ChildExited&) {
      // That is how a worker says that it cannot be restored.
      if (has_received_ || !checkpoints_->is_worker_reused()) throw;
    }
  }
}

/// All but the last step have been executed before. They are sent in batches that end where a checkpoint is due.
std::optional<Frame> Session::run_path(std::span<Step* const> path) {
  const std::atomic<bool>* const interrupted = purpose_ == Subject::Purpose::Explore ? options_.interrupted : nullptr;
  std::string inputs;
  for (std::size_t begin = 0, end = 0;; begin = end) {
    inputs.clear();
    do {
      inputs += path[end++]->input;
    } while (end < path.size() && !account_for(*path[end - 1]));
    worker_->send_inputs(inputs);
    for (Step* const step : path.subspan(begin, end - begin)) {
      const std::optional<Frame> frame = worker_->receive_frame(options_.hang_seconds * kSecond, interrupted);
      has_received_ = true;
      if (frame && run_count_ > kRunsThatLoadModules && purpose_ == Subject::Purpose::Explore)
        cold_time_ += frame->cpu_time;
      if (step == path.back()) return frame;
      if (!frame || compute_digest(frame->records) != step->digest) {
        throw Diverged{step, std::string(frame.value_or(Frame{}).records)};
      }
      step->cpu_time = std::min(step->cpu_time, frame->cpu_time);
    }
    checkpoints_->add(path[end - 1]->identity);
  }
}

/// A checkpoint is added once going without it has cost as much as adding it does. Along a history that executes only
/// once, the intervals double.
bool Session::account_for(Step& step) {
  const bool is_first_execution = step.repeated_time < 0;
  time_since_checkpoint_ += step.cpu_time;
  step.repeated_time = std::max<Nanos>(step.repeated_time, 0) + time_since_checkpoint_;
  const bool is_shared = purpose_ == Subject::Purpose::Explore || !is_first_execution;
  const bool is_due = is_shared && step.repeated_time >= std::max(kCheckpointCost, time_before_checkpoint_);
  if (!is_due && !checkpoints_->contains(step.identity)) return false;
  time_before_checkpoint_ += std::exchange(time_since_checkpoint_, 0);
  step.repeated_time = 0;
  return !checkpoints_->contains(step.identity);
}

void Session::warm_up_root() {
  is_warm_ = true;
  Child& root = checkpoints_->reduce_to_root();
  root.send_inputs(WireWriter(Input::WarmUp).finish());
  if (!root.receive_frame(kStartTimeout, nullptr)) throw ChildExited{"it does not answer"};
}

void Session::throw_divergence(const Diverged& divergence) {
  checkpoints_.reset();
  position_.reset();
  const std::vector<Request>& before = divergence.step->requests;
  const std::vector<Request> after =
      divergence.frame.empty() || before.empty() ? std::vector<Request>() : decode_requests(divergence.frame, names_);
  std::string example;
  for (std::size_t index = 0; index < std::max(before.size(), after.size()) && example.empty(); ++index) {
    const std::string first = first_line_printed(before, index);
    const std::string second = first_line_printed(after, index);
    if (first != second) example.append(": it printed \"").append(first).append("\", then \"").append(second) += '"';
  }
  throw InputError(options_.program + " behaves differently under the same schedule" + example +
                   ". It depends on something that is not simulated, such as memory use, garbage collection or a "
                   "generated key");
}

}  // namespace loopsim
