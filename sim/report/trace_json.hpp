#pragma once

#include <string_view>

#include "explore/run.hpp"
#include "report/context.hpp"
#include "report/cut_story.hpp"
#include "report/json_writer.hpp"

namespace loopsim {

/// Makes the run, and writes its trace as one value. `with_keys` adds what matches callbacks across traces.
RunResult write_trace_json(Subject& subject, const Settings& settings, const Schedule& schedule,
                           const ReportContext& context, JsonWriter& json, bool with_keys = false);

// Members that traces share with other reports.
void write_heading(std::string_view kind, const ReportContext& context, JsonWriter& json);
void write_profile(const Profile& profile, const ReportContext& context, JsonWriter& json);
void write_ending(const RunResult& result, const Recorder& recorder, JsonWriter& json);
void write_failure(const Failure& failure, JsonWriter& json);
void write_needs(const std::optional<Nanos>& needs_stall, JsonWriter& json);
void write_cut(const CutStory& story, JsonWriter& json);

}  // namespace loopsim
