#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "io/net_call.hpp"
#include "timing/instant.hpp"

namespace loopsim {

/// The ports of MessageChannels. A value.
class Ports {
 public:
  [[nodiscard]] bool contains(HandleId id) const { return ranks_.contains(id); }
  [[nodiscard]] bool is_active() const { return referenced_ > 0; }
  void add_active(std::vector<HandleId>& ids) const;

  /// Whether a port has signalled the loop's wake-up since it was last served.
  [[nodiscard]] bool has_signalled() const { return has_signalled_; }

  void open_channel(HandleId first, HandleId second);
  void post(HandleId from);
  bool take_message(HandleId id);
  void set_receiving(HandleId id, bool receiving);
  void reference(HandleId id, bool referenced);
  void transfer(HandleId id, HandleId successor);
  void adopt(HandleId id);

  void begin_close(HandleId id);
  /// In the closing phase. Only now does the peer hear of it.
  void finish_close(HandleId id);

  void begin_pass();
  /// A Message, or Closed for a port that has heard of its peer's end and must now be closed.
  std::optional<NetEvent> next();
  void interrupt();

  void fingerprint(Fingerprint& print) const;

 private:
  /// Ports are served in the order of their creation.
  using Rank = std::uint32_t;

  struct Port {
    HandleId id = 0;
    std::optional<HandleId> peer;
    std::int64_t messages = 0;
    bool peer_closed = false;  ///< That news is queued behind the messages.
    bool receiving = false;
    bool referenced = false;
    bool closing = false;
    bool in_transit = false;
  };

  Port& at(HandleId id) { return ports_.at(ranks_.at(id)); }
  void add(const Port& port);
  void remove(HandleId id);
  void signal(HandleId id);
  std::optional<NetEvent> next_of(Port& port);

  std::map<Rank, Port> ports_;
  std::unordered_map<HandleId, Rank> ranks_;
  std::set<Rank> signalled_;
  Rank last_rank_ = 0;
  std::uint32_t referenced_ = 0;
  bool has_signalled_ = false;

  Rank serving_ = 0;
  Rank pass_end_ = 0;                  ///< Ports made during a pass wait for the next.
  std::optional<std::int64_t> batch_;  ///< How many more messages the port being served may take.
};

}  // namespace loopsim
