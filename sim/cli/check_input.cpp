#include "cli/check_input.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "base/error.hpp"
#include "cli/check_tests.hpp"
#include "cli/check_versions.hpp"
#include "cli/expected_file.hpp"
#include "cli/explore_command.hpp"
#include "cli/output_file.hpp"
#include "report/names.hpp"
#include "report/text.hpp"

namespace loopsim {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kOutcomesShown = 5;

struct StoredFile {
  std::string text;
  std::optional<Expected> content;
};

/// For `--update`, which replaces a damaged file. Returns what can be recovered, so that its options are kept.
std::optional<Expected> recover_expected(const std::string& text, const std::string& path, const Options& options) {
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) return std::nullopt;
  const std::string resolved = resolve_merge_conflicts(text);
  if (!has_expected_header(resolved)) {
    throw InputError(path +
                     " is not a file of expected results, so --update does not overwrite it. Move or delete it, " +
                     "or name another directory with --expected");
  }
  try {
    return parse_expected(resolved, path, *options.command);
  } catch (const InputError&) {
    if (is_newer_expected(resolved)) throw;
    return std::nullopt;
  }
}

StoredFile read_stored(const std::string& path, const Options& options) {
  StoredFile file;
  if (!fs::exists(path)) return file;
  if (!fs::is_regular_file(path)) throw InputError(path + " is not a regular file, so it cannot hold expected results");
  file.text = read_file(path, kMaxExpectedBytes);
  try {
    file.content = parse_expected(file.text, path, *options.command);
  } catch (const InputError&) {
    if (!options.update) throw;
    file.content = recover_expected(file.text, path, options);
  }
  return file;
}

/// The command line goes before the file.
Options with_stored(Options options, const Expected& stored) {
  for (const auto& [option, value] : stored.options) {
    if (!options.has(option->name)) options.set(*option, value);
  }
  if (options.host.args.empty()) options.host.args = stored.args;
  return options;
}

Options resolve_options(const Options& given, const CheckTarget& target, const StoredFile& file) {
  Options options = file.content ? with_stored(given, *file.content) : given;
  // Expected results that record no pool size were written with the default, whatever the environment is now.
  const bool has_default_size = file.content && !options.update;
  if (is_program_path(target.input))
    options.inherit_pool_size(has_default_size ? std::optional(kDefaultPoolSize) : std::nullopt);
  return options;
}

std::string show(const Output& outcome, std::string_view other) {
  return excerpt(outcome.text, other) +
         (outcome.exit_code == 0 ? "" : ", exit code " + std::to_string(outcome.exit_code));
}

/// The expected output that shares the longest start with `text`.
std::string_view closest(std::string_view text, const std::vector<Output>& outcomes) {
  const auto best = std::max_element(outcomes.begin(), outcomes.end(), [&](const Output& a, const Output& b) {
    return shared_bytes(text, a.text) < shared_bytes(text, b.text);
  });
  return best == outcomes.end() ? std::string_view() : best->text;
}

class Checker {
 public:
  Checker(const CheckTarget& target, const Options& options)
      : result_{target},
        has_node_argument_(options.has("node")),
        file_(read_stored(target.expected, options)),
        options_(resolve_options(options, target, file_)),
        input_(target.input, options_) {}

  CheckResult check() {
    if (const auto tests = tests_if_any(result_.target.input, options_)) {
      actual_.tests = check_tests(*tests, file_.content.value_or(Expected{}).tests, options_, result_);
      if (result_.status == CheckStatus::Passed && options_.update) update();
      return result_;
    }
    if (!options_.update && !file_.content) {
      result_.note(CheckStatus::Failed, result_.target.expected + " is missing; --update writes it");
      return result_;
    }
    const Expected none;
    const std::vector<NodeVersion> versions =
        select_versions_to_check(input_, file_.content ? *file_.content : none, options_, has_node_argument_);
    for (const Settings& settings : input_.machines(versions)) check_version(settings);
    if (result_.status == CheckStatus::Passed) {
      if (options_.update) update();
      result_.message = summary_;
    }
    return result_;
  }

 private:
  void check_version(Settings settings) {
    const NodeVersion node = settings.profile.node;
    on_node_ = " on Node " + to_string(node);
    const ExpectedVersion* const expected = options_.update ? nullptr : file_.content->find(node);
    Schedule schedule = Schedule::nominal();
    if (expected != nullptr) {
      settings.profile = with_libuv(settings.profile, expected->libuv);
      // Like libuv, this depends on the build, and shows in nearly every trace.
      settings.profile.first_poll_is_woken = nearest_profile(expected->node).first_poll_is_woken;
      schedule = expected->schedule;
    } else if (!options_.update) {
      return result_.note(CheckStatus::Failed,
                          result_.target.expected + " expects nothing" + on_node_ + "; --update adds it");
    }
    // A trail would stop a changed run before its trace can be compared.
    schedule.trail.reset();
    schedule.node = node;

    StepsOfRun run =
        trace_steps(input_.subject(), settings, schedule, fs::canonical(result_.target.input).parent_path());
    if (const auto& cut = run.result.ending.cut) {
      result_.note(CheckStatus::Inconclusive, "the run" + on_node_ + " stopped at " + cut->limit);
      return replay(schedule);
    }
    ExploreOptions exploring = options_.exploring;
    exploring.costs = schedule.costs;
    const Findings findings = explore_version(input_, settings, exploring, options_.one_outcome);
    judge_demands(findings);

    ExpectedVersion actual{
        node, std::string(settings.profile.libuv), schedule, std::move(run.steps), run.result.ending.exit_code, {}};
    for (const Outcome& outcome : findings.exploration.outcomes) {
      actual.outcomes.push_back({outcome.output, outcome.exit_code});
    }
    actual = as_stored(std::move(actual));
    if (expected != nullptr) {
      compare_traces(*expected, actual);
      compare_outcomes(expected->outcomes, actual.outcomes, findings.exploration);
    }
    if (was_cut_short(findings.exploration)) {
      result_.note(CheckStatus::Inconclusive,
                   "the search" + on_node_ + " stopped at " + limits_of(findings.exploration));
    }
    summarise(findings);
    actual_.versions.push_back(std::move(actual));
  }

  /// JSON cannot hold every byte, so both sides of a comparison go through it.
  [[nodiscard]] ExpectedVersion as_stored(ExpectedVersion version) const {
    Expected alone;
    alone.versions.push_back(std::move(version));
    return std::move(parse_expected(checked_json(alone), result_.target.expected, *options_.command).versions.front());
  }

  static std::string checked_json(const Expected& expected) {
    std::string text = to_json(expected);
    if (text.size() <= kMaxExpectedBytes) return text;
    throw LimitReached("the limit of " + std::to_string(kMaxExpectedBytes >> 20U) + " MiB for expected results");
  }

  void judge_demands(const Findings& findings) {
    const std::vector<Outcome>& outcomes = findings.exploration.outcomes;
    for (const Judgement& judgement : findings.judgements) {
      if (judgement.status != Judgement::Status::Broken) continue;
      result_.note(CheckStatus::Failed,
                   "the expectation on line " + std::to_string(judgement.line) + " is refuted" + on_node_);
      result_.explain("Expected that " + judgement.claim + ", but " + judgement.reason + '.');
      if (judgement.outcome) replay(outcomes[*judgement.outcome].schedule);
    }
    if (options_.one_outcome && outcomes.size() > 1) {
      result_.note(CheckStatus::Failed, counted(outcomes.size(), "outcome") + on_node_ + ", where only one is allowed");
      replay(outcomes.back().schedule);
    }
  }

  void compare_traces(const ExpectedVersion& expected, const ExpectedVersion& actual) {
    const std::vector<std::string> lines = show_divergence(expected.trace, actual.trace);
    if (!lines.empty()) {
      result_.note(CheckStatus::Failed, "the trace" + on_node_ + " differs from " + result_.target.expected);
      result_.details.insert(result_.details.end(), lines.begin(), lines.end());
    } else if (expected.exit_code != actual.exit_code) {
      result_.note(CheckStatus::Failed, "the run" + on_node_ + " ends with exit code " +
                                            std::to_string(actual.exit_code) + ", not " +
                                            std::to_string(expected.exit_code));
    } else {
      return;
    }
    replay(actual.schedule);
  }

  void compare_outcomes(const std::vector<Output>& expected, const std::vector<Output>& actual,
                        const Exploration& exploration) {
    const auto added = outcomes_only_in(actual, expected);
    list_outcomes(added, "new outcome", expected, exploration);
    if (!was_cut_short(exploration)) list_outcomes(outcomes_only_in(expected, actual), "missing outcome", actual, {});
  }

  static std::vector<Output> outcomes_only_in(const std::vector<Output>& own, const std::vector<Output>& others) {
    std::vector<Output> only;
    std::set_difference(own.begin(), own.end(), others.begin(), others.end(), std::back_inserter(only),
                        output_precedes);
    return only;
  }

  void list_outcomes(const std::vector<Output>& outcomes, const std::string& noun, const std::vector<Output>& others,
                     const Exploration& exploration) {
    if (outcomes.empty()) return;
    result_.note(CheckStatus::Failed, counted(outcomes.size(), noun) + on_node_);
    for (const Output& outcome : std::span(outcomes).first(std::min(outcomes.size(), kOutcomesShown))) {
      result_.details.push_back("  " + show(outcome, closest(outcome.text, others)));
      for (const Outcome& found : exploration.outcomes) {
        if (found.output == outcome.text && found.exit_code == outcome.exit_code) replay(found.schedule);
      }
    }
    if (outcomes.size() > kOutcomesShown) {
      result_.details.push_back("  and " + with_commas(outcomes.size() - kOutcomesShown) + " more");
    }
  }

  void summarise(const Findings& findings) {
    const Exploration& exploration = findings.exploration;
    std::vector<std::string> remarks;
    if (const std::size_t failing = count_failing(exploration)) remarks.push_back(with_commas(failing) + " failing");
    if (!is_exhaustive(exploration)) remarks.emplace_back("sampled");
    const std::string found =
        counted(exploration.outcomes.size(), "outcome") + (remarks.empty() ? "" : " (" + listed(remarks) + ')');
    const bool as_before = std::exchange(last_found_, found) == found;
    if (!as_before) summary_ += (summary_.empty() ? "" : "; ") + found;
    summary_ += as_before ? ", " + to_string(findings.settings.profile.node) : on_node_;
  }

  void update() {
    for (const OptionSpec& option : options_.command->options) {
      for (const GivenOption& given : options_.given) {
        if (given.spec == &option && option.pinned) actual_.options.push_back(given);
      }
    }
    actual_.args = options_.host.args;
    const std::string text = checked_json(actual_);
    if (text == file_.text) return;
    const fs::path folder = fs::absolute(result_.target.expected).parent_path();
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) refuse_writing(result_.target.expected, error.value());
    write_whole(result_.target.expected, text);
    result_.status = CheckStatus::Updated;
  }

  void replay(const Schedule& schedule) {
    result_.details.push_back("  " + replay_command(input_.context(false), schedule));
  }

  CheckResult result_;
  bool has_node_argument_;  ///< On the command line, as opposed to stored.
  StoredFile file_;
  Options options_;
  Input input_;
  Expected actual_;
  std::string on_node_;
  std::string summary_;  ///< Such as "1 outcome on Node 10, 18; 2 outcomes on Node 20".
  std::string last_found_;
};

CheckResult stopped(const CheckTarget& target, CheckStatus status, const std::string& cause) {
  CheckResult result{target, status, std::string(first_line(cause))};
  for (const std::string_view line : lines_of(cause)) result.details.push_back(printable(line));
  return result;
}

}  // namespace

CheckResult check_input(const CheckTarget& target, const Options& options) {
  try {
    if (options.exploring.interrupted->load()) throw LimitReached("an interrupt");
    return Checker(target, options).check();
  } catch (const LimitReached& limit) {
    return stopped(target, CheckStatus::Inconclusive, std::string("stopped at ") + limit.what());
  } catch (const std::bad_alloc&) {
    return stopped(target, CheckStatus::Inconclusive, "out of memory");
  } catch (const std::exception& error) {
    return stopped(target, CheckStatus::Error, error.what());
  }
}

}  // namespace loopsim
