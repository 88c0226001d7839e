// Repeating timers in ns-3. The argument names its scheduler.

#include <ns3/nstime.h>
#include <ns3/object-factory.h>
#include <ns3/simulator.h>

#include "load.hpp"

namespace {

struct Timer {
  ns3::Time period;
  std::uint64_t runs_left;
};

void fire(Timer* timer) {
  if (--timer->runs_left > 0) ns3::Simulator::Schedule(timer->period, fire, timer);
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) return 2;
  ns3::Simulator::SetScheduler(ns3::ObjectFactory(arguments[1]));
  // Until a simulation has run, ns-3 registers every Time, in case the resolution changes.
  ns3::Simulator::Run();
  std::vector<Timer> timers;
  for (const Interval& interval : read_intervals()) {
    timers.push_back({ns3::MilliSeconds(interval.period_ms), interval.times});
  }
  for (Timer& timer : timers) ns3::Simulator::Schedule(timer.period, fire, &timer);
  report([] {
    ns3::Simulator::Run();
    return ns3::Simulator::GetEventCount();
  });
  ns3::Simulator::Destroy();
}
