#pragma once

#include <cstddef>
#include <iosfwd>
#include <span>

#include "report/context.hpp"
#include "report/findings.hpp"

namespace loopsim {

/// Each explanation and each trace costs a traced replay. Failing outcomes are served first.
struct JsonDetail {
  std::size_t explanations = 20;  ///< How many outcomes of each version are explained.
  std::size_t traces = 0;         ///< How many carry their whole trace, for the viewer.
};

/// One element gives that version's report, and several give a comparison. The caller checks `out` for errors.
void write_exploration_text(std::span<const Findings> versions, const ReportContext& context, std::ostream& out);
void write_exploration_json(std::span<const Findings> versions, const ReportContext& context, std::ostream& out,
                            const JsonDetail& detail = {});

}  // namespace loopsim
