#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "report/recorder.hpp"

namespace loopsim {

/// A whole run, kept so that it can be set against another.
class History final : private TraceSink {
 public:
  static constexpr std::size_t kNever = std::numeric_limits<std::size_t>::max();

  /// A task, whether or not it ran. Positions are indexes into `order`.
  struct Entry {
    Ticket ticket;
    std::string detail;
    std::size_t queued = 0;  ///< The position of the callback that queued it.
    std::size_t ran = kNever;
    Nanos ran_at = 0;
    std::uint64_t timers_phases = 0;  ///< How many had begun when it ran,
    std::uint64_t poll_phases = 0;    ///< and likewise.
    const Entry* turn = nullptr;      ///< The callback of the loop's that this one is, or in whose drain it ran.
    const Entry* cause = nullptr;     ///< The turn during which it was queued.
    std::size_t output_end = 0;       ///< How many bytes had been printed when it ended.
    std::optional<Nanos> finished;    ///< A job's last trip,
    Nanos held = 0;                   ///< and how long the schedule delayed its trips.
    std::uint64_t trips = 0;
    bool shows = false;  ///< Something was printed during this turn.
    bool changes_files = false;
    bool cancelled = false;
  };

  /// The schedule delayed the main thread, the network or a job.
  struct Pause {
    Nanos length = 0;
    std::size_t position = 0;  ///< How many callbacks had begun.
    const Entry* job = nullptr;
    bool on_network = false;
    std::string after;  ///< On the main thread: what came last before it, and first after it.
    std::string before;
  };

  History(Subject& subject, const Settings& settings, const Schedule& schedule);

  [[nodiscard]] const RunResult& result() const { return result_; }
  /// The callbacks that ran.
  [[nodiscard]] const std::vector<const Entry*>& order() const { return order_; }
  [[nodiscard]] const std::deque<Entry>& entries() const { return entries_; }
  [[nodiscard]] const std::vector<Pause>& pauses() const { return pauses_; }

  /// This run's entry for a task of any run, or null.
  [[nodiscard]] const Entry* find(const Entry& other) const;
  /// The callback that printed this byte of the output; past its end, null.
  [[nodiscard]] const Entry* printer_of(std::size_t byte) const;
  /// In the user's terms, and apart from others that were queued at the same place.
  [[nodiscard]] std::string name(const Entry& entry) const;

 private:
  void phase(const PhaseStart& start) override;
  void poll(const PollWait& wait) override;
  void begin(const CallbackStart& start) override;
  void action(const Action& action) override;
  void trip(const Trip& trip, const Ticket& job) override;
  void delay(const Delay& delay, const Ticket* job) override;

  Entry& entry_of(const Ticket& ticket);
  /// Names the moment after the latest pause, unless it has a name.
  template <class Name>
  void end_pause(Name name);
  [[nodiscard]] std::string last_landmark() const;

  Recorder recorder_{*this};  ///< Owns the sites.
  RunResult result_;
  std::deque<Entry> entries_;  ///< By id.
  HashTable<const Entry*> by_key_;
  std::vector<const Entry*> order_;
  std::vector<Pause> pauses_;

  std::uint64_t timers_phases_ = 0;
  std::uint64_t poll_phases_ = 0;
  bool enters_timers_ = false;  ///< A timers phase has begun, and has run nothing yet.
  Entry* running_ = nullptr;
  Entry* turn_ = nullptr;
  const Site* last_site_ = nullptr;  ///< Of the current turn's latest action.
  std::size_t printed_ = 0;
  std::optional<std::size_t> open_pause_;
};

}  // namespace loopsim
