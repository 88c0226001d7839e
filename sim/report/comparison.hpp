#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "report/findings.hpp"

namespace loopsim {

/// The table of outcome by version.
struct Comparison {
  struct Row {
    const Outcome* outcome = nullptr;                 ///< On the first version that has it.
    std::vector<std::optional<std::size_t>> indexes;  ///< Into each version's outcomes.
  };

  std::vector<Row> rows;
  std::vector<std::vector<std::size_t>> groups;  ///< Versions with the same outcomes.

  [[nodiscard]] bool same() const { return groups.size() <= 1; }
};

/// Whether outcomes that differ only in printed times share a row, which then names their leader.
enum class PrintedTimes : bool { Keep, Fold };

Comparison compare(std::span<const Findings> versions, PrintedTimes times = PrintedTimes::Keep);

}  // namespace loopsim
