#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "explore/explore.hpp"
#include "scenario/expectations.hpp"

namespace loopsim {

/// What the user asks of the outcomes, beyond that none of them fails.
struct Demands {
  std::span<const Expectation> expectations;
  bool one_outcome = false;  ///< More than one outcome is a finding.
};

/// From best to worst.
enum class Verdict : std::uint8_t {
  OneOutcome,
  SeveralOutcomes,
  Inconclusive,     ///< No finding, but a limit cut the work short.
  TooManyOutcomes,  ///< Only one was allowed.
  ExpectationBroken,
  CanFail,
  AlwaysFails,  ///< Each outcome that was found is a failure.
};

/// An exploration on one profile, and what follows from it.
struct Findings {
  Subject* subject = nullptr;  ///< Reports replay outcomes on it, so it must outlive them.
  Settings settings;
  Nanos stall = 0;
  Exploration exploration;
  std::vector<Judgement> judgements;
  Verdict verdict = Verdict::OneOutcome;
};

std::size_t count_failing(const Exploration& exploration);
bool was_cut_short(const Exploration& exploration);
/// What cut it short, as a phrase.
std::string limits_of(const Exploration& exploration);

/// Whether it covered all timings and all inputs, so that "every" and "proved" may be said.
bool is_exhaustive(const Exploration& exploration);

Findings assess(Subject& subject, const Settings& settings, Nanos stall, Exploration exploration,
                const Demands& demands = {});

/// The worst of them.
Verdict overall_verdict(std::span<const Findings> versions);

/// 1 for a finding, 3 if inconclusive, else 0.
int exit_code_of(Verdict verdict);

/// As JSON names it, such as "can_fail".
std::string_view name_of(Verdict verdict);

/// The verdict in plain words: a sentence or two, not wrapped.
std::string summary_of(const Findings& findings);
std::string summary_of(std::span<const Findings> versions);

}  // namespace loopsim
