#include "timing/schedule.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace loopsim {
namespace {

// The text is the format's number, a dot, numbers of five bits a character (a sixth says that more follow),
// and two characters of checksum.
constexpr std::string_view kFormat = "1";
constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
constexpr unsigned kDigitBits = 5;
constexpr std::uint64_t kMore = 1U << kDigitBits;
constexpr std::size_t kChecksumLength = 2;

constexpr std::uint64_t kMaxTime = std::uint64_t{1} << 60U;
constexpr std::uint64_t kMaxCost = kSecond;
constexpr std::uint64_t kMaxIndex = UINT32_MAX;

enum Part : std::uint8_t { kHasCosts = 1, kHasSeed = 2, kHasTrail = 4, kHasMinor = 8, kIsMinorImplied = 16 };

std::string checksum(std::string_view digits) {
  const std::uint64_t hash = hash_of(digits);
  return {kAlphabet[hash % kAlphabet.size()], kAlphabet[hash / kAlphabet.size() % kAlphabet.size()]};
}

[[noreturn]] void refuse_damaged() {
  throw InputError("the schedule is damaged or cut short; copy the whole word that run or explore printed");
}

class Writer {
 public:
  void number(std::uint64_t value) {
    for (; value >= kMore; value >>= kDigitBits) digits_ += kAlphabet[kMore | (value % kMore)];
    digits_ += kAlphabet[value];
  }

  /// Most times are whole microseconds, which saves two characters.
  void time(Nanos value) {
    const bool whole = value % kMicrosecond == 0;
    number(static_cast<std::uint64_t>(whole ? value / kMicrosecond * 2 : value * 2 + 1));
  }

  void answers(const std::vector<Answer>& list) {
    number(list.size());
    for (const Answer& answer : list) {
      number(answer.index);
      number(static_cast<std::uint64_t>(answer.value));
    }
  }

  [[nodiscard]] std::string text() const { return std::string(kFormat) + '.' + digits_ + checksum(digits_); }

 private:
  std::string digits_;
};

class Reader {
 public:
  explicit Reader(std::string_view digits) : digits_(digits) {}

  std::uint64_t number(std::uint64_t most = UINT64_MAX) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && !digits_.empty(); shift += kDigitBits) {
      const std::size_t digit = kAlphabet.find(digits_.front());
      if (digit == std::string_view::npos) break;
      digits_.remove_prefix(1);
      value |= (digit % kMore) << shift;
      if (digit >= kMore) continue;
      if (value > most) break;
      return value;
    }
    refuse_damaged();
  }

  Nanos time(std::uint64_t most) {
    const std::uint64_t coded = number();
    const std::uint64_t unit = coded % 2 == 0 ? kMicrosecond : 1;
    if (coded / 2 > most / unit) refuse_damaged();
    return static_cast<Nanos>(coded / 2 * unit);
  }

  std::uint32_t index() { return static_cast<std::uint32_t>(number(kMaxIndex)); }
  /// Every element takes a character, so a longer list cannot be there.
  std::size_t length() { return number(digits_.size()); }

  std::vector<Answer> answers() {
    std::vector<Answer> list(length());
    for (Answer& answer : list) answer = {index(), static_cast<std::int64_t>(number(kMaxTime))};
    return list;
  }

  [[nodiscard]] bool at_end() const { return digits_.empty(); }

 private:
  std::string_view digits_;
};

void write_trail(Writer& out, const Trail& trail) {
  out.number(trail.callbacks);
  out.number(trail.stride);
  out.number(trail.marks.size());
  for (const std::uint8_t mark : trail.marks) out.number(mark);
  out.number(trail.checksum);
}

Trail read_trail(Reader& in) {
  Trail trail;
  trail.callbacks = in.number();
  trail.stride = in.number(kMaxTime);
  if (trail.stride == 0) refuse_damaged();
  trail.marks.resize(in.length());
  for (std::uint8_t& mark : trail.marks) mark = static_cast<std::uint8_t>(in.number(UINT8_MAX));
  trail.checksum = static_cast<std::uint16_t>(in.number(UINT16_MAX));
  return trail;
}

std::string_view checked_digits(std::string_view text) {
  const std::size_t dot = text.find('.');
  const std::string_view format = text.substr(0, dot);
  if (dot == std::string_view::npos || format.empty() || format.size() > 4 ||
      format.find_first_not_of("0123456789") != std::string_view::npos) {
    throw InputError("that is not a schedule; run and explore print one as a word that starts with \"1.\"");
  }
  if (format != kFormat) {
    throw InputError("the schedule has format " + std::string(format) + ", and this loopsim reads format " +
                     std::string(kFormat) + "; use a newer loopsim");
  }
  text.remove_prefix(dot + 1);
  if (text.size() < kChecksumLength) refuse_damaged();
  const std::string_view digits = text.substr(0, text.size() - kChecksumLength);
  if (text.substr(digits.size()) != checksum(digits)) refuse_damaged();
  return digits;
}

}  // namespace

Schedule Schedule::nominal() {
  Schedule schedule;
  schedule.costs = kDefaultCosts;
  return schedule;
}

Schedule Schedule::seeded(std::uint64_t seed, Nanos stall) {
  Schedule schedule = nominal();
  schedule.seed = seed;
  schedule.stall = stall;
  return schedule;
}

std::string encode(const Schedule& schedule) {
  Writer out;
  const bool has_costs = schedule.costs != Costs{};
  out.number(static_cast<std::uint64_t>(schedule.node.major));
  out.number((has_costs ? kHasCosts : 0) | (schedule.seed ? kHasSeed : 0) | (schedule.trail ? kHasTrail : 0) |
             (schedule.node.minor ? kHasMinor : 0) | (schedule.node.is_minor_implied ? kIsMinorImplied : 0));
  if (schedule.node.minor) out.number(static_cast<std::uint64_t>(*schedule.node.minor));
  if (has_costs) {
    out.number(kCostCount);
    for (const Nanos cost : schedule.costs.typical) out.time(cost);
  }
  if (schedule.seed) {
    out.number(*schedule.seed);
    out.time(schedule.stall);
  }
  out.time(schedule.start);
  out.number(schedule.holds.size());
  for (const Hold& hold : schedule.holds) {
    out.number(hold.owner);
    out.number(hold.index);
    out.time(hold.until);
  }
  out.answers(schedule.choices);
  out.answers(schedule.clock_readings);
  if (schedule.trail) write_trail(out, *schedule.trail);
  return out.text();
}

Schedule decode_schedule(std::string_view text) {
  Reader in(checked_digits(text));
  Schedule schedule;
  schedule.node = static_cast<int>(in.number(INT16_MAX));
  const std::uint64_t parts = in.number(kHasCosts | kHasSeed | kHasTrail | kHasMinor | kIsMinorImplied);
  if ((parts & kHasMinor) != 0) {
    schedule.node.minor = static_cast<int>(in.number(kMaxVersionPart));
    schedule.node.is_minor_implied = (parts & kIsMinorImplied) != 0;
  }
  if ((parts & kHasCosts) != 0) {
    const std::size_t count = in.number(kCostCount);
    for (std::size_t cost = 0; cost < count; ++cost) schedule.costs.typical.at(cost) = in.time(kMaxCost);
  }
  if ((parts & kHasSeed) != 0) {
    schedule.seed = in.number();
    schedule.stall = in.time(static_cast<std::uint64_t>(from_ms(kMaxDurationMs)));
  }
  schedule.start = in.time(kMillisecond - 1);
  schedule.holds.resize(in.length());
  for (Hold& hold : schedule.holds) hold = {in.index(), in.index(), in.time(kMaxTime)};
  schedule.choices = in.answers();
  schedule.clock_readings = in.answers();
  if ((parts & kHasTrail) != 0) schedule.trail = read_trail(in);
  if (!in.at_end() || !std::is_sorted(schedule.holds.begin(), schedule.holds.end())) refuse_damaged();
  return schedule;
}

}  // namespace loopsim
