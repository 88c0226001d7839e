#include "loop/timer_lists.hpp"

namespace loopsim {

ListId TimerLists::find(Nanos duration) const {
  const auto found = by_duration_.find(duration);
  return found == by_duration_.end() ? kNoList : found->second;
}

ListId TimerLists::add(std::optional<Nanos> duration, Instant expiry, Timing& timing) {
  const ListId list = queue_.add(expiry, timing);
  if (list == lists_.size()) lists_.emplace_back();
  lists_[list] = {duration.value_or(0)};
  if (duration) by_duration_.emplace(*duration, list);
  return list;
}

void TimerLists::remove(ListId list, Timing& timing) {
  by_duration_.erase(lists_[list].duration);
  queue_.remove(list, timing);
}

void TimerLists::fingerprint(Fingerprint& print, ListId current) const {
  const std::vector<ListId> lists = queue_.oldest_first();
  print.add(lists.size());
  for (const ListId list : lists) {
    print.add_all(lists_[list].duration, list == current);
    print.add_instant(queue_.expiry(list));
    for (HandleId id = lists_[list].head; id != kNoHandle; id = timers_[id].next) {
      print.add_all(id, timers_[id].duration, timers_[id].is_referenced, timers_[id].repeats);
      print.add_instant(timers_[id].start);
    }
    print.add(kNoHandle);
  }
}

}  // namespace loopsim
