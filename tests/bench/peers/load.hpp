#pragma once

#include <chrono>
#include <cstdint>
#include <ctime>
#include <iostream>
#include <vector>

/// A repeating timer, as a line of standard input gives it.
struct Interval {
  std::uint64_t period_ms = 0;
  std::uint64_t times = 0;
};

inline std::vector<Interval> read_intervals() {
  std::vector<Interval> intervals;
  for (Interval next; std::cin >> next.period_ms >> next.times;) intervals.push_back(next);
  return intervals;
}

/// Prints how long the simulation alone takes. It returns its count of events.
template <class Simulation>
void report(const Simulation& simulate) {
  const std::clock_t cpu_began = std::clock();
  const auto began = std::chrono::steady_clock::now();
  const std::uint64_t events = simulate();
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - began;
  const double cpu = static_cast<double>(std::clock() - cpu_began) / CLOCKS_PER_SEC;
  std::cout << R"({"count":)" << events << R"(,"wall":)" << wall.count() << R"(,"cpu":)" << cpu << "}\n";
}
