#pragma once

#include <string>
#include <vector>

#include "host/host.hpp"

namespace loopsim {

/// How `node` is started for a program. driver/configuration.js reads the arguments.
struct DriverCommand {
  std::vector<std::string> arguments;  ///< NAME=VALUE.
  std::vector<std::string> variables;  ///< NAME=VALUE, over the environment of loopsim.
};

/// Moves the preloads in NODE_OPTIONS into the simulation, and turns off what would make Node itself write files. The
/// program still sees its own environment. Throws InputError for an option that cannot be simulated.
DriverCommand make_driver_command(const HostOptions& options);

}  // namespace loopsim
