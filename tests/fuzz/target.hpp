#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "explore/explore.hpp"

namespace loopsim::fuzz {

/// Each target defines this. An InputError is a proper answer to any input; any other exception is a finding.
void try_input(std::string_view input);

/// Calls try_input. Returns the message of its InputError, or nullopt if it accepts `input`.
std::optional<std::string> get_input_error(std::string_view input);

/// Throws std::logic_error, which is a finding.
void require(bool holds, const char* claim);

/// Limits that keep any run to a few milliseconds.
Settings cramped(NodeVersion node);

/// Reports one run in a format that `variant` picks, and requires that its schedule replays it.
void run_and_replay(Subject& subject, const Settings& settings, const Schedule& schedule, std::size_t variant);

/// Reports a few seeds and a short search, in a format that `variant` picks.
void explore_briefly(Subject& subject, const Settings& settings, std::size_t variant);

}  // namespace loopsim::fuzz
