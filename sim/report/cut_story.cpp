#include "report/cut_story.hpp"

#include <algorithm>

#include "report/names.hpp"
#include "report/text.hpp"

namespace loopsim {
namespace {

constexpr std::size_t kNamedKeepers = 5;

/// The site whose callbacks ran most. The user's own come first, and ticks only if they are what starved the loop.
const Recorder::SiteRecord* busiest(const Recorder& recorder, bool starved) {
  const auto weight = [starved](const Recorder::SiteRecord& record) {
    if (!record.last_run) return std::uint64_t{0};
    const std::uint64_t fits = is_drained(record.last_run->ticket.kind) == starved ? 16 : 1;
    return record.runs * fits * (is_users(&record.site) ? 4 : 1);
  };
  const auto found =
      std::max_element(recorder.sites().begin(), recorder.sites().end(),
                       [&](const auto& left, const auto& right) { return weight(left) < weight(right); });
  return found == recorder.sites().end() || weight(*found) == 0 ? nullptr : &*found;
}

}  // namespace

CutStory tell_cut(const Cut& cut, const Recorder& recorder) {
  CutStory story;
  story.limit = cut.limit;
  story.starved = cut.starved;
  for (const Task task : cut.keep_alive) {
    const Ticket* ticket = recorder.waiting(task);
    if (ticket == nullptr || story.keep_alive.size() == kNamedKeepers) continue;
    std::string name = task.kind == TaskKind::Net && ticket->user_site != nullptr
                           ? "the socket or port used at " + ticket->user_site->where
                           : phrase_of(*ticket);
    if (std::find(story.keep_alive.begin(), story.keep_alive.end(), name) == story.keep_alive.end()) {
      story.keep_alive.push_back(std::move(name));
    }
  }
  if (const Recorder::SiteRecord* record = busiest(recorder, cut.starved)) {
    story.repeats = phrase_of(record->last_run->ticket, record->last_run->detail);
    story.repeat_count = record->runs;
  }

  if (cut.starved) {
    story.why = "Ticks or microtasks starved the loop: their queues never emptied, so it could not go on.";
  } else if (!story.keep_alive.empty()) {
    story.why = "The loop was kept alive by " + listed(story.keep_alive) + ".";
  } else {
    story.why = "The program had not ended.";
  }
  if (!cut.starved && story.keep_alive == std::vector{story.repeats}) {
    story.why.insert(story.why.size() - 1, ", which ran " + counted(story.repeat_count, "time"));
  } else if (!story.repeats.empty()) {
    story.why += " What repeats is " + story.repeats + ", which ran " + counted(story.repeat_count, "time") + ".";
  }
  return story;
}

CutStory tell_cut(const Cut& cut, Subject& subject, const Settings& settings, const Schedule& schedule) {
  TraceSink nothing;
  Recorder recorder(nothing);
  const RunResult result = recorder.record(subject, settings, schedule);
  CutStory story = tell_cut(result.ending.cut.value_or(cut), recorder);
  story.limit = cut.limit;
  return story;
}

}  // namespace loopsim
