#include "cli/input.hpp"

#include <strings.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "base/error.hpp"
#include "cli/command_table.hpp"
#include "cli/terminal.hpp"

namespace loopsim {
namespace {

namespace fs = std::filesystem;

constexpr std::array kProgramEndings{".js", ".cjs", ".mjs", ".ts", ".cts", ".mts"};

/// In either case: some tools on Windows save NAME.JSON.
bool has_ending(const std::string& path, const std::string& ending) {
  return path.size() >= ending.size() && strcasecmp(&path[path.size() - ending.size()], ending.c_str()) == 0;
}

[[noreturn]] void refuse_kind(const std::string& path) {
  std::error_code error;
  if (fs::is_directory(path, error)) refuse_reading(path, EISDIR);
  if (error) refuse_reading(path, error.value());
  throw InputError(path +
                   " is neither a scenario (.json, or - for standard input) nor a program (.js, .cjs, .mjs, .ts)");
}

/// A folder may hold other tools' files, with the same endings as ours.
bool is_input_name(const std::string& name) {
  if (name.starts_with('.') || name == "package.json" || name == "package-lock.json" || name == "jsconfig.json" ||
      name.starts_with("tsconfig.") || name.ends_with(".schema.json") || name.ends_with(".d.ts")) {
    return false;
  }
  return is_scenario_path(name) || is_program_path(name);
}

}  // namespace

std::string name_in_messages(const std::string& path) { return path == "-" ? "<stdin>" : path; }

void refuse_reading(const std::string& path, int error) {
  throw InputError("cannot read " + name_in_messages(path) + ": " + std::generic_category().message(error));
}

bool is_scenario_path(const std::string& path) { return has_ending(path, ".json") || has_ending(path, ".jsonc"); }

bool is_program_path(const std::string& path) {
  return std::any_of(kProgramEndings.begin(), kProgramEndings.end(),
                     [&](const char* ending) { return has_ending(path, ending); });
}

std::vector<std::string> inputs_at(const std::string& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) refuse_reading(path, error.value());
  if (!fs::is_directory(status)) return {path};

  const fs::directory_iterator entries(path, error);
  if (error) refuse_reading(path, error.value());
  std::vector<std::string> inputs;
  for (const fs::directory_entry& entry : entries) {
    if (is_input_name(entry.path().filename()) && !entry.is_directory(error)) inputs.push_back(entry.path());
  }
  std::sort(inputs.begin(), inputs.end());
  return inputs;
}

std::string read_file(const std::string& path, std::size_t max_bytes) {
  const auto close = [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(path == "-" ? stdin : std::fopen(path.c_str(), "rbe"), close);
  if (!file) refuse_reading(path, errno);
  std::string text;
  std::array<char, std::size_t{64} << 10U> chunk;
  while (const std::size_t bytes = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    if (text.size() + bytes > max_bytes) {
      throw InputError(name_in_messages(path) + " is larger than the limit of " + std::to_string(max_bytes >> 20U) +
                       " MiB");
    }
    text.append(chunk.data(), bytes);
  }
  if (std::ferror(file.get()) != 0) refuse_reading(path, errno);
  return text;
}

Input::Input(std::string path, const Options& options) : path_(std::move(path)), options_(options) {
  if (path_ == "-" || is_scenario_path(path_)) {
    if (!options.host.args.empty()) {
      throw InputError(name_in_messages(path_) + " is a scenario, and only a program takes arguments after --");
    }
    scenario_text_ = read_file(path_, kMaxScenarioBytes);
    scenario_ = parse_scenario(scenario_text_, name_in_messages(path_));
    subject_ = make_subject(*scenario_);
  } else if (is_program_path(path_)) {
    HostOptions host = options.host;
    host.program = path_;
    host.interrupted = &interrupt_flag();
    if (options.has("max-callbacks")) host.most_calls = std::max(host.most_calls, options.limits.callbacks);
    HostedProgram program = open_program(host);
    subject_ = std::move(program.subject);
    runtime_ = std::move(program.runtime);
  } else {
    refuse_kind(path_);
  }
}

std::span<const Expectation> Input::expectations() const {
  return scenario_ ? scenario_->expectations : std::span<const Expectation>();
}

Profile Input::select_profile(NodeVersion node) const {
  const bool follows_schedule = !node.minor && options_.schedule && options_.schedule->node.major == node.major;
  if (follows_schedule) {
    node = options_.schedule->node;
    if (scenario_) node = node.with_default_minor(kUnrecordedMinor);
  }
  const Profile profile = nearest_profile(node);
  if (!runtime_) return profile;
  Profile own = get_runtime_profile(*runtime_);
  if (own.node.major != profile.node.major) return profile;
  if (!node.minor) {
    // The schedule counts polls as they were when it was recorded.
    if (follows_schedule) own.first_poll_is_woken = nearest_profile({node.major, kUnrecordedMinor}).first_poll_is_woken;
    return own;
  }
  if (own.first_minor != profile.first_minor) return with_libuv(profile, own.libuv);
  own.node = profile.node;
  return own;
}

Settings Input::machine(NodeVersion node) const {
  Settings settings;
  settings.profile = select_profile(node);
  const Scenario none;
  const Scenario& stated = scenario_ ? *scenario_ : none;
  settings.pool_size = options_.pool_size.value_or(stated.pool_size.value_or(kDefaultPoolSize));
  settings.disk_latency = options_.disk_latency.value_or(stated.disk_latency.value_or(Latency{}));
  settings.net_latency = options_.net_latency.value_or(stated.net_latency.value_or(Latency{}));
  settings.limits = options_.limits;
  if (!scenario_ && !options_.has("max-callbacks")) settings.limits.callbacks = kDefaultProgramCallbacks;
  return settings;
}

std::vector<NodeVersion> Input::wanted_nodes(const std::vector<NodeVersion>& fallback) const {
  if (!options_.nodes.empty()) return options_.nodes;
  if (options_.schedule && options_.schedule->node != 0) return {options_.schedule->node.major};
  if (scenario_ && scenario_->node) return {*scenario_->node};
  if (!fallback.empty()) return fallback;
  return {runtime_ ? runtime_->node : kDefaultNode};
}

std::vector<Settings> Input::machines(const std::vector<NodeVersion>& nodes) const {
  std::vector<Settings> all;
  for (const NodeVersion& node : nodes) {
    const Settings settings = machine(node);
    const NodeVersion simulated = settings.profile.node;
    if (simulated.major != node.major) {
      tell("Node " + to_string(node) + " has no profile; using the nearest, Node " + to_string(simulated));
    }
    if (std::none_of(all.begin(), all.end(),
                     [&](const Settings& each) { return has_same_profile(each.profile.node, simulated); })) {
      all.push_back(settings);
    }
  }
  return all;
}

ReportContext Input::context(bool colour) const {
  ReportContext context;
  context.input = path_;
  if (scenario_) context.name = scenario_->name;
  if (runtime_) {
    context.runtime = runtime_->version;
    context.runtime_node = runtime_->node;
  }
  // Text is read where it was made, so its commands can be pasted there. The other formats travel.
  context.replay = options_.format == "text" ? options_.invoked_as : std::vector<std::string>{"loopsim"};
  context.replay.insert(context.replay.end(), {"run", path_});
  if (const std::optional<std::string>& test = options_.host.test) {
    context.name = *test;
    if (test->starts_with('-')) {
      context.replay.push_back("--test=" + *test);
    } else {
      context.replay.insert(context.replay.end(), {"--test", *test});
    }
  }
  for (const GivenOption& option : options_.given) {
    if (option.spec->in_replay) context.replay.insert(context.replay.end(), {"--" + option.spec->name, option.value});
  }
  context.program_args = options_.host.args;
  context.colour = colour;
  return context;
}

}  // namespace loopsim
