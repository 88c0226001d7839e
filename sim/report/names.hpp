#pragma once

#include <string>
#include <string_view>

#include "io/profile.hpp"
#include "report/context.hpp"
#include "report/trace.hpp"
#include "timing/schedule.hpp"

namespace loopsim {

// The words of JSON reports.
std::string_view name_of(Phase phase);
std::string_view name_of(TaskKind kind);
std::string_view name_of(PollReason reason);

// What follows gives the user's text as it is: pass the result through `printable` for a terminal.

std::string where_of(const Origin& origin);

/// For a table: "setTimeout save (app.js:14)", or "(line 14)" in the file that goes without saying.
std::string title_of(const Ticket& ticket, std::string_view detail = {}, std::string_view implied_file = {});

/// For a sentence: "the 10 ms setTimeout (save) at app.js:14". `ordinal`, if not 0, tells apart tasks from one place.
std::string phrase_of(const Ticket& ticket, std::string_view detail = {}, std::uint64_t ordinal = 0);

/// "poll does not block: an immediate is waiting".
std::string describe(const PollWait& wait);

/// "needs 39 ms of delay".
std::string needs_of(Nanos delay);

/// "app.js on Node 24 (libuv 1.52.1)".
std::string heading_of(const ReportContext& context, const Profile& profile);

/// Empty unless a program runs on the loop of another version than its runtime.
std::string runtime_note(const ReportContext& context, const Profile& profile);

/// Quoted for a shell. `node`, if not 0, is named in it.
std::string replay_command(const ReportContext& context, const Schedule& schedule, NodeVersion node = {});

}  // namespace loopsim
