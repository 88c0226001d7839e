#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "base/node_version.hpp"

namespace loopsim {

/// Every way in which versions of Node and libuv differ. No other code compares version numbers.
struct Profile {
  NodeVersion node;     ///< It has a minor only if the major has several profiles.
  int first_minor = 0;  ///< With `node.major`, it identifies the profile.
  std::string_view libuv;

  // libuv
  bool timers_after_poll = false;       ///< 1.45: timers end an iteration, and one pass precedes the first.
  bool timers_pass_extends = false;     ///< Before 1.48: a timer that falls due during the pass joins it.
  bool pending_after_poll = false;      ///< 1.44.2: the pending queue runs again after poll, and shutdown uses it.
  bool one_accept_per_poll = false;     ///< 1.45
  bool hangup_ends_short_read = false;  ///< Before 1.52: a socket's end follows its last data in the same poll.
  bool write_makes_pending = false;     ///< Before 1.42: even a write that is done at once queues its socket.

  // Node's loop
  bool drains_between_callbacks = false;    ///< 11: between timers and between immediates.
  bool check_opens_with_drain = false;      ///< 11 to 25. It shows only after a handled exception.
  bool timer_handle_per_list = false;       ///< 10: each duration has a native timer of its own.
  bool first_poll_is_woken = false;         ///< An internal wake-up is pending when the loop starts.
  bool module_runs_in_poll = false;         ///< Before 22: an ES module is read through the pool.
  bool module_body_is_synchronous = false;  ///< 26.14: with no top-level await, the entry runs outside a drain.

  // Node's library
  bool unhandled_rejection_is_fatal = false;     ///< 15
  bool late_handler_stops_rejection = false;     ///< Before 20: a handler added within a batch suppresses the event.
  bool unsettled_await_code_is_visible = false;  ///< 22: exit listeners are given 13.
  int await_turns = 1;                           ///< Microtask turns to await a settled promise.
  bool has_queue_microtask = false;              ///< 11
  int module_error_turns = 0;                    ///< Microtask turns before an ES module's error is thrown.
  bool socket_finishes_when_closed = false;      ///< 10: an ended socket closes at EOF, and finishes all the same.
  bool small_file_in_one_trip = false;           ///< 26.8
  bool special_file_takes_chain = false;         ///< 26.14: that one trip only opens a file that is not regular.
  std::size_t read_chunk_bytes = 0;              ///< Per trip of fs.readFile.
  std::size_t promise_chunk_bytes = 0;           ///< Per trip of fs.promises.readFile and writeFile.
  bool promise_read_seeks_end = false;           ///< Before 14: fs.promises.readFile reads until it gets nothing.
};

inline constexpr int kDefaultNode = 26;

/// What a stored 26 with no minor was simulated as.
inline constexpr int kUnrecordedMinor = 10;

/// Oldest first.
std::span<const Profile> all_profiles();
std::vector<int> list_simulated_majors();

/// The profile of that version, or of the major whose loop is most like it. A bare major means its newest known minor.
Profile nearest_profile(NodeVersion version);

bool has_same_profile(NodeVersion left, NodeVersion right);

/// The same Node, linked with another libuv, as distributions build it. `version` is like "1.46.0", and must
/// outlive the result.
Profile with_libuv(Profile profile, std::string_view version);

}  // namespace loopsim
