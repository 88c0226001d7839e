// Repeating timers in SystemC, as method processes, which are its fastest kind.

#define SC_INCLUDE_DYNAMIC_PROCESSES
#include <systemc>

#include "load.hpp"

int sc_main(int /*count*/, char** /*arguments*/) {
  std::uint64_t events = 0;
  sc_core::sc_spawn_options options;
  options.spawn_method();
  for (const Interval& interval : read_intervals()) {
    const sc_core::sc_time period(static_cast<double>(interval.period_ms), sc_core::SC_MS);
    const auto fire = [&events, period, runs_left = interval.times]() mutable {
      ++events;
      if (runs_left-- > 0) sc_core::next_trigger(period);
    };
    sc_core::sc_spawn(fire, nullptr, &options);
  }
  // Each process runs once at time zero, which starts its timer.
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  report([&events] {
    events = 0;
    sc_core::sc_start();
    return events;
  });
  return 0;
}
