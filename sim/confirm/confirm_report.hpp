#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

#include "confirm/confirm.hpp"
#include "report/context.hpp"

namespace loopsim {

struct ConfirmReport {
  const Exploration& exploration;
  const Confirmation& confirmation;
  const Profile& profile;
  const ReportContext& context;  ///< Its replay command is one of `confirm`.
};

/// From best to worst.
enum class RealVerdict : std::uint8_t {
  Confirmed,
  PartlyConfirmed,  ///< Some harmless outcomes were not reproduced.
  Inconclusive,
  Fails,
  Unlisted,
};

RealVerdict verdict_of(const ConfirmReport& report);
int exit_code_of(RealVerdict verdict);
std::string_view name_of(RealVerdict verdict);
std::string_view name_of(Reproduction::Status status);

/// The verdict in plain words, not wrapped.
std::string summary_of(const ConfirmReport& report);
/// "reproduced in 2 tries".
std::string result_of(const Reproduction& outcome);
/// What a colleague types to reproduce it.
std::string command_for(const Reproduction& outcome, const ReportContext& context);

void write_confirmation_text(const ConfirmReport& report, std::ostream& out);
void write_confirmation_json(const ConfirmReport& report, std::ostream& out);

}  // namespace loopsim
