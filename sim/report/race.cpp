#include "report/race.hpp"

#include <algorithm>
#include <unordered_set>

#include "report/text.hpp"

namespace loopsim {
namespace {

using Entry = History::Entry;

std::size_t position_of(const Entry* entry) { return entry == nullptr ? History::kNever : entry->ran; }

Race race_of(const Entry& winner, const Entry& loser, const History& usual, const History& here) {
  return {{usual.find(winner), &winner}, {&loser, here.find(loser)}};
}

bool is_reversed(const Race& race) {
  return position_of(race.winner.here) < position_of(race.loser.here) &&
         position_of(race.loser.usual) < position_of(race.winner.usual);
}

/// The process's own events come last in any run, so they race with nothing.
bool can_race(const Entry* entry) { return entry != nullptr && entry->ticket.kind < TaskKind::Handler; }

/// The turn in which a run first shows that it differs: it prints another thing, or it dies.
const Entry* telling_turn(const History& run, std::size_t first_different_byte) {
  if (const Entry* printer = run.printer_of(first_different_byte)) return printer->turn;
  if (run.result().ending.exit_code == 0) return nullptr;
  const auto last =
      std::find_if(run.order().rbegin(), run.order().rend(), [](const Entry* entry) { return can_race(entry->turn); });
  return last == run.order().rend() ? nullptr : (*last)->turn;
}

/// The nearest of a turn and its causes that the other run knows too.
const Entry* nearest_shared(const Entry* turn, const History& other) {
  while (turn != nullptr && other.find(*turn) == nullptr) turn = turn->cause;
  return turn;
}

std::vector<const Entry*> turns_of(const History& run, const Entry* last) {
  std::vector<const Entry*> turns;
  for (const Entry* entry : run.order()) {
    if (entry->turn == entry && can_race(entry)) turns.push_back(entry);
    if (entry == last) break;
  }
  return turns;
}

/// A turn and those that it led to, in the order in which they ran.
std::vector<const Entry*> line_of(const Entry* first, const History& run) {
  std::unordered_set<const Entry*> members;
  std::vector<const Entry*> line;
  for (const Entry* turn : turns_of(run, nullptr)) {
    if (turn != first && !members.contains(turn->cause)) continue;
    members.insert(turn);
    line.push_back(turn);
  }
  return line;
}

Nanos delay_behind(const Entry* entry) { return entry == nullptr ? 0 : entry->held; }

/// Walks both orders, setting aside each winner, and gives the race that the schedule did most for, else the first.
std::optional<Race> likeliest_reversal(const History& usual, const History& here, const Entry* last_here) {
  const std::vector<const Entry*> usual_turns = turns_of(usual, nullptr);
  std::optional<Race> best;
  auto next = usual_turns.begin();
  for (const Entry* turn : turns_of(here, last_here)) {
    while (next != usual_turns.end() && position_of(here.find(**next)) < turn->ran) ++next;
    if (next == usual_turns.end()) break;
    const Race race = race_of(*turn, **next, usual, here);
    if (!is_reversed(race)) continue;
    if (!best || floor_to_ms(delay_behind(race.loser.here)) > floor_to_ms(delay_behind(best->loser.here))) best = race;
  }
  return best;
}

/// The one among a task and its causes that was waiting while the callback at `position` ran.
const Entry* waiting_at(const Entry* entry, std::size_t position) {
  while (entry != nullptr && entry->cause != nullptr && entry->queued > position && entry->cause->ran > position) {
    entry = entry->cause;
  }
  return entry;
}

}  // namespace

Parting find_parting(const History& usual, const History& here) {
  const auto [one, other] =
      std::mismatch(usual.order().begin(), usual.order().end(), here.order().begin(), here.order().end(),
                    [](const Entry* left, const Entry* right) { return left->ticket.key == right->ticket.key; });
  return {one == usual.order().end() ? nullptr : *one, other == here.order().end() ? nullptr : *other};
}

std::optional<Race> race_with_drain(const Parting& parting, const History& usual, const History& here) {
  if (parting.usual == nullptr || parting.here == nullptr) return {};
  if (is_drained(parting.usual->ticket.kind) == is_drained(parting.here->ticket.kind)) return {};
  const Race race = race_of(*parting.here, *parting.usual, usual, here);
  return race.winner.usual != nullptr && race.loser.here != nullptr ? std::optional(race) : std::nullopt;
}

std::optional<Race> find_race(const History& usual, const History& here) {
  const std::size_t byte = shared_bytes(here.result().output, usual.result().output);
  const Entry* telling = telling_turn(here, byte);
  const Entry* winner = nearest_shared(telling, usual);
  const Entry* loser = nearest_shared(telling_turn(usual, byte), here);
  if (can_race(winner) && can_race(loser)) {
    if (const Race race = race_of(*winner, *loser, usual, here); is_reversed(race)) return race;
  }
  return likeliest_reversal(usual, here, telling);
}

std::vector<Race> visible_races(const History& usual, const History& here) {
  std::vector<Race> races;
  Contender previous;
  for (const Entry* turn : turns_of(here, nullptr)) {
    const Contender current{usual.find(*turn), turn};
    if (!turn->shows || position_of(current.usual) == History::kNever) continue;
    if (previous.here != nullptr && is_reversed({previous, current})) races.push_back({previous, current});
    previous = current;
  }
  return races;
}

std::optional<Race> consequence_of(const Race& race, const History& usual, const History& here) {
  const std::vector<const Entry*> winners = line_of(race.winner.here, here);
  const auto last = std::find_if(winners.rbegin(), winners.rend(),
                                 [&](const Entry* turn) { return position_of(usual.find(*turn)) != History::kNever; });
  if (last == winners.rend() || *last == race.winner.here) return {};
  std::optional<Race> found;
  for (const Entry* loser : line_of(race.loser.usual, usual)) {
    const Race candidate = race_of(**last, *loser, usual, here);
    if (!is_reversed(candidate)) continue;
    if (loser->changes_files) return candidate;
    if (!found) found = candidate;
  }
  return found;
}

Race root_of(const Race& race, const History& usual, const History& here) {
  Race root = race;
  if (const Entry* loser = waiting_at(race.loser.here, race.winner.here->ran)) root.loser = {usual.find(*loser), loser};
  if (root.loser.usual == nullptr) return race;
  if (const Entry* winner = waiting_at(race.winner.usual, root.loser.usual->ran)) {
    root.winner = {winner, here.find(*winner)};
  }
  return is_reversed(root) ? root : race;
}

}  // namespace loopsim
