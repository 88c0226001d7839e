#include "cli/share_out.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

#include "cli/terminal.hpp"
#include "report/text.hpp"

namespace loopsim {

void share_out(std::size_t count, std::string_view noun, Options options,
               const std::function<void(std::size_t index, const Options& share)>& work) {
  const auto threads = static_cast<unsigned>(std::min<std::size_t>(options.exploring.jobs, count));
  std::atomic<unsigned> idle_cores = options.exploring.jobs % threads;
  options.exploring.jobs /= threads;
  options.exploring.idle_cores = &idle_cores;

  std::atomic<std::size_t> next = 0;
  ProgressLine line;
  std::mutex line_mutex;
  if (!options.exploring.on_progress) {
    options.exploring.on_progress = [&](const Progress& /*progress*/) {
      const std::unique_lock lock(line_mutex, std::try_to_lock);
      if (!lock || !line.due()) return;
      line.show("Checking " + with_commas(std::min(next.load(), count)) + " of " + counted(count, noun) +
                " (Ctrl-C stops)");
    };
  }
  const auto take_turns = [&] {
    for (std::size_t index = next++; index < count; index = next++) work(index, options);
    idle_cores += options.exploring.jobs;
  };
  std::vector<std::jthread> others;
  while (others.size() + 1 < threads) others.emplace_back(take_turns);
  take_turns();
}

}  // namespace loopsim
