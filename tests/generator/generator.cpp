#include "generator.hpp"

#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include "base/random.hpp"

namespace loopsim {
namespace {

constexpr int kDeepest = 2;
constexpr int kMostRacers = 4;

class Generator {
 public:
  Generator(std::uint64_t seed, Mix mix) : random_(seed), mix_(mix), handles_errors_(random_.one_in(4)) {}

  std::string scenario() {
    std::string text = R"({"files": {"a": "old"}, )";
    if (random_.one_in(8)) text += R"("module": true, )";
    if (random_.one_in(6)) text += R"("threads": )" + any({"1", "2"}) + ", ";
    text += R"("main": [)";
    if (handles_errors_) text += R"({"op": "on", "event": "uncaughtException", "then": ["caught"]}, )";
    return text + steps(0, random_.between(2, 5)) + "]}";
  }

 private:
  std::string any(std::initializer_list<std::string_view> choices) {
    return std::string(choices.begin()[random_.below(choices.size())]);
  }
  std::string label() { return '"' + std::to_string(++labels_) + '"'; }

  std::string steps(int depth, std::int64_t count) {
    std::string text = step(depth);
    while (--count > 0) text += ", " + step(depth);
    return text;
  }

  /// Ends a step with a callback that prints, and may do more.
  std::string then(int depth) {
    std::string text = R"(, "then": [)" + label();
    if (depth < kDeepest && random_.one_in(2)) text += ", " + steps(depth + 1, random_.between(1, 2));
    if (random_.one_in(handles_errors_ ? 4 : 40)) text += R"(, {"op": "throw"})";
    return text + "]}";
  }

  std::string name(std::vector<std::string>& among) {
    among.push_back(R"("h)" + std::to_string(++labels_) + '"');
    return R"(, "as": )" + among.back();
  }

  // Each piece is added in a statement of its own, since compilers evaluate operands in different orders.
  std::string step(int depth) {
    if (mix_ == Mix::RealNode && random_.one_in(4)) return rarer_step(depth);
    const std::uint64_t kind = random_.below(16);
    const bool may_race = racers_ < kMostRacers;
    std::string text = R"({"op": ")";
    if (kind < 4 && may_race) {
      ++racers_;
      const bool repeats = random_.one_in(5);
      text += repeats ? R"(setInterval", "times": 2)" : R"(setTimeout")";
      text += R"(, "ms": )" + any({"0", "1", "1", "2", "3", "5"});
      text += name(timers_);
    } else if (kind < 7 && may_race) {
      ++racers_;
      text += file_step();
    } else if (kind < 10) {
      text += R"(setImmediate")" + name(immediates_);
    } else if (kind < 12) {
      text += any({"nextTick", "promise"}) + '"';
    } else if (kind < 14 && !timers_.empty()) {
      // A refresh only from the main script, where it cannot start an endless round.
      text += any({"clear", "unref", depth == 0 ? "refresh" : "ref"});
      return text + R"(", "handle": )" + timers_[random_.below(timers_.size())] + '}';
    } else if (kind < 14 && !immediates_.empty()) {
      text += any({"clear", "unref"});
      return text + R"(", "handle": )" + immediates_[random_.below(immediates_.size())] + '}';
    } else if (kind == 14) {
      return text + R"(readFileSync", "path": "a", "print": )" + label() + '}';
    } else {
      return text + R"(busy", "ms": )" + any({"0.3", "1", "2.5"}) + '}';
    }
    return text + then(depth);
  }

  std::string rarer_step(int depth) {
    const std::uint64_t kind = random_.below(12);
    std::string text = R"({"op": ")";
    if (kind < 4 && depth == 0 && !std::exchange(has_server_, true)) return exchange();
    if (kind < 5) {
      text += any({R"(pending")", R"(close")", R"(queueMicrotask")"});
    } else if (kind < 7) {
      text += R"(on", "once": true, "event": )" + any({R"("beforeExit")", R"("unhandledRejection")"});
    } else if (kind == 7) {
      return text + (random_.one_in(3) ? R"(reject"})" : R"(reject", "catch": [)" + label() + "]}");
    } else if (kind == 8) {
      return text + R"(writeFileSync", "path": "a", "data": "sync"})";
    } else if (kind == 9 && racers_ < kMostRacers) {
      ++racers_;
      text += R"(appendFile", "path": "a", "data": "+")";
    } else {
      text += R"(async", "steps": [{"op": "await")";
      text += any({"", R"(, "for": {"op": "setImmediate"})", R"(, "for": {"op": "nextTick"})"});
      text += "}, " + label() + ']';
    }
    return text + then(depth);
  }

  /// One connection, which the client ends or destroys, now or a little later.
  std::string exchange() {
    racers_ += 2;
    std::string client = random_.one_in(2) ? R"({"op": "write", "handle": "client")" + then(kDeepest) + ", " : "";
    client += R"({"op": ")" + any({"end", "end", "close"});
    client += R"(", "handle": "client")" + then(1);
    if (random_.one_in(3)) {
      client = R"({"op": )" + any({R"("setImmediate")", R"("setTimeout", "ms": 1)"}) + R"(, "then": [)" + client + "]}";
    }
    std::string text = R"({"op": "listen", "as": "server", "socket": "peer")" + listeners();
    text += R"(, "connection": [{"op": "close", "handle": "server"}, )" + label();
    if (random_.one_in(3)) text += R"(, {"op": "write", "handle": "peer"})";
    text += R"(], "then": [{"op": "connect", "to": "server", "as": "client")" + listeners();
    return text + R"(, "then": [)" + label() + ", " + client + "]}]}";
  }

  std::string listeners() {
    std::string text;
    for (const std::string_view event : {"data", "end", "error", "close"}) {
      if (random_.one_in(2)) text += ", \"" + std::string(event) + "\": [" + label() + ']';
    }
    return text;
  }

  std::string file_step() {
    std::string text = any({R"(stat")", R"(readFile", "path": "a", "print": "read ")",
                            R"(writeFile", "path": "a", "data": "new")", R"(work")"});
    if (mix_ == Mix::Latencies && random_.one_in(3)) text += R"(, "latency": )" + any({"1", "2.5", "[1, 4]"});
    return text;
  }

  Random random_;
  Mix mix_;
  bool handles_errors_;
  int labels_ = 0;
  int racers_ = 0;
  bool has_server_ = false;
  std::vector<std::string> timers_;
  std::vector<std::string> immediates_;
};

}  // namespace

std::string generate_scenario(std::uint64_t seed, Mix mix) { return Generator(seed, mix).scenario(); }

}  // namespace loopsim
