#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <memory_resource>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/hash_table.hpp"
#include "explore/run.hpp"
#include "report/trace.hpp"

namespace loopsim {

/// Turns the loop's events into a trace: it gives each task an identity and a cause. It keeps only what is pending.
class Recorder final : public Observer {
 public:
  struct LastRun {
    Ticket ticket;
    std::string detail;
  };

  /// What is known of one site so far.
  struct SiteRecord {
    Site site;
    std::uint64_t runs = 0;                    ///< Callbacks queued here that have run,
    std::unique_ptr<LastRun> last_run;         ///< and the latest of them, if there were several.
    std::optional<std::uint64_t> last_parent;  ///< The callback that last queued something here,
    std::uint64_t siblings = 0;                ///< and how often it has.
  };

  explicit Recorder(TraceSink& sink) : sink_(&sink) {}

  /// Makes the run. Call it once.
  RunResult record(Subject& subject, const Settings& settings, const Schedule& schedule);

  [[nodiscard]] const std::deque<SiteRecord>& sites() const { return sites_; }
  /// The ticket of a task that is waiting, or null.
  [[nodiscard]] const Ticket* waiting(Task task) const;

  void phase_began(std::uint64_t iteration, Phase phase, Nanos at) override;
  void polled(PollReason reason, Nanos from, Nanos until) override;
  void located(const Origin& origin) override;
  void queued(Task task, Nanos at, std::optional<Nanos> due) override;
  void cancelled(Task task, Nanos at) override;
  void became_ready(Task task, Nanos at) override;
  void began(Task task, Nanos at, std::string_view detail) override;
  void ended(Nanos at) override;
  void wrote_stderr(std::string_view text, Nanos at) override;
  void printed(std::string_view text, Nanos at) override;
  void blocked(std::string_view what, Nanos from, Nanos until) override;
  void threw(const Failure& failure, bool handled, Nanos at) override;
  void trip_finished(const Trip& trip) override;
  void delayed(const Delay& delay) override;

 private:
  struct Socket {
    Ticket last_call;
    std::uint64_t key = 0;
    std::unordered_map<std::string, std::uint64_t> events;  ///< How many of each name have run.
    std::vector<Ticket> ready;
  };

  struct Running {
    Task task;
    Ticket ticket;
  };

  Ticket caused(TaskKind kind, const Site* site, Nanos at);
  Ticket next_event(HandleId handle);
  Ticket take(Task task, Nanos at, std::string_view detail);
  std::optional<Ticket> withdraw(Task task);
  void act(const Action& action);
  void close(Nanos at);

  TraceSink* sink_;

  std::deque<SiteRecord> sites_;
  HashTable<SiteRecord*> sites_by_hash_;
  SiteRecord nowhere_;  ///< Counts for tasks that have no site.
  const Site* here_ = nullptr;

  std::uint64_t next_id_ = 0;
  std::uint64_t before_exits_ = 0;
  std::vector<std::optional<Ticket>> handles_;
  std::pmr::unsynchronized_pool_resource pool_;
  /// Ticks and microtasks, whose numbers may grow without end.
  std::pmr::unordered_map<std::uint64_t, Ticket> others_{&pool_};
  std::unordered_map<HandleId, Socket> sockets_;

  std::vector<Running> stack_;
  /// The callback that the sink has open. It stays so after it has ended, to take what the loop does on its behalf.
  std::optional<Running> current_;
  std::optional<Nanos> ended_at_;
};

}  // namespace loopsim
