#include <algorithm>
#include <array>

#include "confirm/confirm_report.hpp"
#include "report/exit_codes.hpp"
#include "report/names.hpp"
#include "report/text.hpp"

namespace loopsim {
namespace {

using Status = Reproduction::Status;

struct Tally {
  std::size_t real = 0;
  std::size_t on_faster_machine = 0;
  std::size_t failing = 0;
  std::size_t failing_real = 0;
};

Tally tally_of(const ConfirmReport& report) {
  Tally tally;
  for (std::size_t index = 0; index < report.confirmation.outcomes.size(); ++index) {
    const Reproduction& outcome = report.confirmation.outcomes[index];
    const bool fails = report.exploration.outcomes[index].exit_code != 0;
    tally.real += outcome.is_real() ? 1 : 0;
    tally.on_faster_machine += outcome.status == Status::OnFasterMachine ? 1 : 0;
    tally.failing += fails ? 1 : 0;
    tally.failing_real += fails && outcome.is_real() ? 1 : 0;
  }
  return tally;
}

/// Why the list was not expected to hold everything; empty if it was.
std::string excuse_of(const Exploration& exploration) {
  if (!exploration.sampled.empty()) return "The simulator only samples " + listed(exploration.sampled) + " values.";
  return exploration.complete ? "" : "The search was not complete.";
}

}  // namespace

RealVerdict verdict_of(const ConfirmReport& report) {
  const Tally tally = tally_of(report);
  const std::vector<Surprise>& surprises = report.confirmation.surprises;
  if (!surprises.empty() && excuse_of(report.exploration).empty()) return RealVerdict::Unlisted;
  if (tally.failing_real > 0 || std::ranges::any_of(surprises, &Surprise::exit_code)) return RealVerdict::Fails;
  if (!surprises.empty() || tally.failing > 0 || tally.real == 0 || !report.confirmation.limits.empty() ||
      !report.exploration.limits.empty()) {
    return RealVerdict::Inconclusive;
  }
  return tally.real == report.confirmation.outcomes.size() ? RealVerdict::Confirmed : RealVerdict::PartlyConfirmed;
}

int exit_code_of(RealVerdict verdict) {
  if (verdict == RealVerdict::Inconclusive) return kExitLimit;
  return verdict > RealVerdict::Inconclusive ? kExitFinding : kExitOk;
}

std::string_view name_of(RealVerdict verdict) {
  constexpr std::array<std::string_view, 5> kNames{"confirmed", "partly_confirmed", "inconclusive", "fails",
                                                   "unlisted"};
  return kNames[static_cast<std::size_t>(verdict)];
}

std::string_view name_of(Status status) {
  constexpr std::array<std::string_view, 6> kNames{"not_tried",         "too_long",  "not_reproduced",
                                                   "on_faster_machine", "by_chance", "reproduced"};
  return kNames[static_cast<std::size_t>(status)];
}

std::string summary_of(const ConfirmReport& report) {
  const Tally tally = tally_of(report);
  const std::size_t outcomes = report.confirmation.outcomes.size();
  std::string text;
  if (const std::size_t count = report.confirmation.surprises.size(); count > 0) {
    text = "UNLISTED: real Node gave " + counted(count, "outcome") + " that the simulator did not list. ";
    if (const std::string excuse = excuse_of(report.exploration); !excuse.empty()) text += excuse + " ";
  }
  if (tally.failing_real > 0) text += "This program FAILS on real Node. ";
  text += "Reproduced " + with_commas(tally.real) + " of " + counted(outcomes, "outcome");
  if (tally.on_faster_machine > 0) text += ", " + with_commas(tally.on_faster_machine) + " only as on a faster machine";
  text += ".";
  if (tally.failing_real == 0 && tally.failing > 0) text += " The simulator lists a failure, which was not reproduced.";
  if (!report.exploration.limits.empty()) text += " Exploring stopped at " + listed(report.exploration.limits) + ".";
  if (!report.confirmation.limits.empty()) text += " Real runs stopped at " + listed(report.confirmation.limits) + ".";
  return text;
}

std::string result_of(const Reproduction& outcome) {
  const std::string tries = counted(outcome.tries, "try", "tries");
  switch (outcome.status) {
    case Status::NotTried:
      return "not tried";
    case Status::TooLong:
      return "not reproduced: it takes longer than --timeout allows";
    case Status::NotReproduced:
      return "not reproduced in " + tries;
    case Status::OnFasterMachine:
      return "reproduced in " + tries + ", as on a faster machine";
    case Status::ByChance:
      return "reproduced by another run" + (outcome.tries == 0 ? "" : ", though not by its own " + tries);
    case Status::Reproduced:
      break;
  }
  return "reproduced in " + tries;
}

std::string command_for(const Reproduction& outcome, const ReportContext& context) {
  ReportContext own = context;
  if (outcome.status == Status::OnFasterMachine) own.replay.emplace_back("--faster-machine");
  return replay_command(own, outcome.schedule);
}

}  // namespace loopsim
