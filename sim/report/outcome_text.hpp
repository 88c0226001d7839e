#pragma once

#include <cstddef>
#include <string>

#include "report/context.hpp"
#include "report/explain.hpp"
#include "report/findings.hpp"
#include "report/page.hpp"
#include "report/selection.hpp"

namespace loopsim {

// The parts that a version's report and a comparison share. `node`, if not 0, is named in titles and replay commands.

inline constexpr std::size_t kMostOutcomesShown = 8;
/// Distinct errors and refutations are shown beyond that, up to this.
inline constexpr std::size_t kMostFindingsShown = 20;

void write_verdict(std::span<const Findings> versions, Page& page);

/// "19%", "0.02%", "<0.01%", never rounded to all or nothing.
std::string share_of(std::uint64_t count, std::uint64_t seeds);

void write_title(std::size_t number, const Outcome& outcome, Folded folded, const Findings& findings, NodeVersion node,
                 Page& page);

void write_expectations(const Findings& findings, std::string_view heading, bool numbers_outcomes, Page& page);
void write_cut_run(const Findings& findings, const ReportContext& context, NodeVersion node, Page& page);

/// `lead` goes before its first sentence.
void write_explanation(const Explanation& explanation, const std::string& lead, std::size_t column, Page& page);

/// What follows an outcome's output: its errors, why it happens and how to replay it.
void write_outcome_details(const Outcome& outcome, const Explanation& explanation, const ReportContext& context,
                           NodeVersion node, Page& page);

/// Says what is left out, and what the marks mean.
void write_footer(std::size_t shown, std::size_t left_out, std::size_t base_number, Page& page);

void write_comparison_text(std::span<const Findings> versions, const ReportContext& context, Page& page);

}  // namespace loopsim
