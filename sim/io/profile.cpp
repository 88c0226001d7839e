#include "io/profile.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace loopsim {
namespace {

constexpr std::size_t kKiB = 1024;

using Version = std::array<int, 3>;

Version parse_version(std::string_view text) {
  Version version{};
  const char* next = text.data();
  const char* const end = next + text.size();
  for (int& part : version) {
    next = std::from_chars(next, end, part).ptr;
    if (next != end) ++next;
  }
  return version;
}

Profile describe(NodeVersion version, std::string_view libuv, int first_minor = 0) {
  const int node = version.major;
  const auto is_at_least = [&](int major, int minor) {
    return std::pair(node, first_minor) >= std::pair(major, minor);
  };
  Profile profile;
  profile.node = version;
  profile.first_minor = first_minor;
  profile.drains_between_callbacks = node >= 11;
  profile.check_opens_with_drain = node >= 11 && node < 26;
  profile.timer_handle_per_list = node < 11;
  // Builds with a startup snapshot have no wake-up. The profiles of 20 and 26.14 were measured on such builds.
  profile.first_poll_is_woken = node != 10 && node != 20 && !is_at_least(26, 14);
  profile.module_runs_in_poll = node < 22;
  profile.module_body_is_synchronous = is_at_least(26, 14);
  profile.unhandled_rejection_is_fatal = node >= 15;
  profile.late_handler_stops_rejection = node < 20;
  profile.unsettled_await_code_is_visible = node >= 22;
  profile.await_turns = node >= 12 ? 1 : 3;
  profile.has_queue_microtask = node >= 11;
  profile.module_error_turns = is_at_least(26, 14) ? 2 : node >= 22 ? 3 : node >= 20 ? 2 : 5;
  profile.socket_finishes_when_closed = node < 11;
  profile.small_file_in_one_trip = is_at_least(26, 8);
  profile.special_file_takes_chain = is_at_least(26, 14);
  profile.read_chunk_bytes = (node >= 12 ? 512 : 8) * kKiB;
  profile.promise_chunk_bytes = (node >= 14 ? 512 : 16) * kKiB;
  profile.promise_read_seeks_end = node < 14;
  return with_libuv(profile, libuv);
}

}  // namespace

std::span<const Profile> all_profiles() {
  // The newest profile of each major is the one that a bare major names.
  static const std::array profiles{
      describe(10, "1.34.2"),          describe(18, "1.44.2"),
      describe(20, "1.46.0"),          describe(22, "1.51.0"),
      describe(24, "1.52.1"),          describe({26, 7}, "1.52.1"),
      describe({26, 13}, "1.52.1", 8), describe(NodeVersion(26).with_default_minor(15), "1.52.1", 14)};
  return profiles;
}

std::vector<int> list_simulated_majors() {
  std::vector<int> majors;
  for (const Profile& profile : all_profiles()) {
    if (profile.first_minor == 0) majors.push_back(profile.node.major);
  }
  return majors;
}

Profile nearest_profile(NodeVersion version) {
  const std::span<const Profile> profiles = all_profiles();
  // Node 11 changed the drains, so 11 to 17 are far more like 18 than like 10.
  if (version.major > profiles[0].node.major && version.major < profiles[1].node.major) return profiles[1];
  const std::pair requested(version.major, version.minor.value_or(kMaxVersionPart));
  Profile nearest = profiles.front();
  for (const Profile& profile : profiles) {
    if (std::pair(profile.node.major, profile.first_minor) <= requested) nearest = profile;
  }
  if (nearest.node.major == version.major && nearest.node.minor && version.minor) nearest.node = version;
  return nearest;
}

bool has_same_profile(NodeVersion left, NodeVersion right) {
  const Profile left_profile = nearest_profile(left);
  const Profile right_profile = nearest_profile(right);
  return left_profile.node.major == right_profile.node.major && left_profile.first_minor == right_profile.first_minor;
}

Profile with_libuv(Profile profile, std::string_view version) {
  const Version number = parse_version(version);
  profile.libuv = version;
  profile.pending_after_poll = number >= Version{1, 44, 2};
  profile.timers_after_poll = number >= Version{1, 45, 0};
  profile.one_accept_per_poll = number >= Version{1, 45, 0};
  profile.timers_pass_extends = number < Version{1, 48, 0};
  profile.hangup_ends_short_read = number < Version{1, 52, 0};
  profile.write_makes_pending = number < Version{1, 42, 0};
  return profile;
}

}  // namespace loopsim
