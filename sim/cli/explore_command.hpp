#pragma once

#include <vector>

#include "cli/input.hpp"
#include "report/findings.hpp"

namespace loopsim {

Findings explore_version(const Input& input, const Settings& settings, const ExploreOptions& exploring,
                         bool one_outcome);

/// Explores the input on each version that is asked for, showing progress. Ctrl-C ends it early.
std::vector<Findings> explore_versions(const Input& input, const Options& options);

int explore_command(const Options& options);

}  // namespace loopsim
