// Small cases whose whole set of outcomes is known.

#include <doctest/doctest.h>

#include <map>

#include "example.hpp"

namespace loopsim {
namespace {

using Delays = std::map<std::string, Nanos>;

/// Each order, and the whole milliseconds of delay that it needs.
Delays delays_of(const std::string& steps, NodeVersion node = kDefaultNode, Nanos stall = kDefaultStall) {
  Example example = Example::of_steps(steps, node);
  example.options.stall = stall;
  const Exploration exploration = example.explored();
  CHECK(exploration.complete);
  Delays delays;
  for (const Outcome& outcome : exploration.outcomes) {
    delays[order_of(outcome.output, outcome.exit_code)] = outcome.needs_stall.value() / kMillisecond;
  }
  return delays;
}

std::string timer(int ms, const std::string& label) {
  return R"({"op": "setTimeout", "ms": )" + std::to_string(ms) + R"(, "then": [")" + label + R"("]})";
}

const std::string kImmediate = R"({"op": "setImmediate", "then": ["i"]})";
const std::string kRace = timer(0, "t") + "," + kImmediate;

TEST_CASE("a timeout races with an immediate from the main script, however small the bound") {
  for (const Profile& profile : all_profiles()) {
    CHECK(delays_of(kRace, profile.node) == Delays{{"t i", 0}, {"i t", 0}});
  }
  CHECK(delays_of(kRace, kDefaultNode, 0) == Delays{{"t i", 0}, {"i t", 0}});
}

TEST_CASE("busy work or an I/O callback settles that race") {
  CHECK(delays_of(kRace + R"(, {"op": "busy", "ms": 2})") == Delays{{"t i", 0}});
  CHECK(delays_of(R"({"op": "readFile", "then": [)" + kRace + "]}") == Delays{{"i t", 0}});
}

TEST_CASE("a drain that a throw cut short resumes before the immediates; on Node 26 only if the engine has a task") {
  const std::string handler = R"({"op": "on", "event": "uncaughtException"},)";
  const std::string body =
      R"({"op": "nextTick", "then": [{"op": "throw"}]}, {"op": "promise", "then": ["p"]},)" + kImmediate;
  const std::string later = R"({"op": "setImmediate", "then": [)" + body + "]}";
  // On 26.10 the start-up wake-up is such a task.
  CHECK(delays_of(handler + body, {26, 10}) == Delays{{"p i", 0}});
  CHECK(delays_of(handler + body, 26) == Delays{{"i p", 0}, {"p i", 0}});
  CHECK(delays_of(handler + later, 26) == Delays{{"i p", 0}, {"p i", 0}});
  CHECK(delays_of(handler + later, 24) == Delays{{"p i", 0}});
}

TEST_CASE("the start-up task is served in poll, so a later throw in that iteration is not drained by it") {
  const std::string steps = R"({"op": "on", "event": "uncaughtException"}, {"op": "setImmediate", "then": ["i"]},
      {"op": "listen", "as": "server", "connection": [{"op": "close", "handle": "server"}], "then": [
        {"op": "connect", "to": "server", "as": "client", "then": [
          {"op": "end", "handle": "client", "then": [{"op": "promise", "then": ["p"]}, {"op": "throw"}]}]}]})";
  CHECK(delays_of(steps, 26) == Delays{{"i p", 0}});
}

TEST_CASE(
    "on Node 10 unref makes an overdue timer due now, and an unreferenced interval counts from the last reading") {
  const std::string overdue = R"({"op": "setTimeout", "ms": 1, "as": "a", "then": ["a"]},)" + timer(2, "b") +
                              R"(, {"op": "busy", "ms": 5}, {"op": "unref", "handle": "a"})";
  CHECK(delays_of(overdue, 10) == Delays{{"b a", 0}});
  const std::string interval = R"({"op": "setInterval", "ms": 100, "times": 2, "as": "a", "then": ["a",
      {"op": "atMost", "times": 1, "steps": [{"op": "busy", "ms": 60},)" +
                               timer(90, "b") + R"(]}]},
      {"op": "unref", "handle": "a"}, {"op": "setTimeout", "ms": 900})";
  CHECK(delays_of(interval, 10) == Delays{{"a b a", 0}});
}

TEST_CASE("on Node 10 no drain follows a throw from the last immediate of a batch") {
  const std::string steps = R"({"op": "on", "event": "uncaughtException"}, {"op": "setImmediate", "then": [
      {"op": "promise", "then": ["p"]}, {"op": "setImmediate", "then": ["i"]}, {"op": "throw"}]})";
  CHECK(delays_of(steps, 10).at("i p") == 0);
}

TEST_CASE("on Node 10 the next batch joins the check phase if an earlier immediate has thrown too") {
  const auto steps_with = [](const std::string& step) {
    return R"({"op": "on", "event": "uncaughtException"}, {"op": "setImmediate", "then": [)" + step +
           R"(]}, {"op": "setImmediate", "then": [)" + timer(1, "t") +
           R"(, {"op": "busy", "ms": 5}, {"op": "setImmediate", "then": ["i"]}, {"op": "throw"}]})";
  };
  CHECK(delays_of(steps_with(""), 10) == Delays{{"t i", 0}});
  CHECK(delays_of(steps_with(R"({"op": "throw"})"), 10) == Delays{{"i t", 0}});
}

TEST_CASE("on Node 10 a throw in a timer or its drain leads to another drain, unless it is unreferenced") {
  const std::string slow_handler = R"({"op": "on", "event": "uncaughtException", "then": [{"op": "busy", "ms": 6}]},)";
  const std::string tick = R"({"op": "nextTick", "then": ["tick"]})";
  const std::string throwing_tick = R"({"op": "nextTick", "then": [{"op": "throw"}]},)";
  const auto steps_with = [&](const std::string& body, const std::string& op) {
    return slow_handler + R"({"op": "setTimeout", "ms": 500}, {"op": "setTimeout", "ms": 100, "as": "a", "then": [
        {"op": "setImmediate", "then": ["i"]},)" +
           body + R"(]}, {"op": ")" + op + R"(", "handle": "a"})";
  };
  CHECK(delays_of(steps_with(timer(2, "t") + "," + throwing_tick + tick, "ref"), 10) == Delays{{"tick t i", 0}});
  for (const std::string& body : {throwing_tick + tick, tick + R"(, {"op": "throw"})"}) {
    CHECK(delays_of(steps_with(body, "ref"), 10) == Delays{{"tick i", 0}});
    CHECK(delays_of(steps_with(body, "unref"), 10).at("i tick") == 0);
  }
}

TEST_CASE("on Node 10 an interval ends when it throws, unless unref has just started it again") {
  const auto steps_with = [](const std::string& step) {
    return R"({"op": "on", "event": "uncaughtException"}, {"op": "setTimeout", "ms": 500},
        {"op": "setInterval", "ms": 1, "times": 3, "as": "a", "then": ["a", )" +
           step + R"({"op": "throw"}]})";
  };
  CHECK(delays_of(steps_with(""), 10) == Delays{{"a", 0}});
  CHECK(delays_of(steps_with(R"({"op": "unref", "handle": "a"},)"), 10) == Delays{{"a a", 0}});
}

TEST_CASE("a task of the engine can put the pool ahead of a socket, or wake poll for an unreferenced immediate") {
  const std::string exchange = R"({"op": "listen", "as": "server", "socket": "peer",
      "connection": [{"op": "close", "handle": "server"}, {"op": "write", "handle": "peer"}], "then": [
        {"op": "connect", "to": "server", "as": "client", "data": ["data"], "then": [
          {"op": "end", "handle": "client", "then": [{"op": "work", "then": ["work"]}]}]}]})";
  CHECK(delays_of(exchange, 20) == Delays{{"data work", 0}, {"work data", 0}});
  const std::string unreferenced = R"({"op": "stat", "then": ["s"]},
      {"op": "setImmediate", "as": "i", "then": ["i"]}, {"op": "unref", "handle": "i"})";
  CHECK(delays_of(unreferenced, 20) == Delays{{"s i", 0}, {"i s", 0}});
}

TEST_CASE("a task of the engine may follow the start-up task in the first poll") {
  const std::string steps = R"({"op": "on", "event": "uncaughtException"}, {"op": "incoming", "then": ["c"]},
      {"op": "nextTick", "then": [{"op": "throw"}]}, {"op": "nextTick", "then": [{"op": "throw"}]},
      {"op": "promise", "then": ["p"]})";
  CHECK(delays_of(steps, 24) == Delays{{"c p", 0}, {"p c", 0}});
}

TEST_CASE("a state of the first poll, which has the start-up task to come, merges with no later one") {
  const std::string steps = R"({"op": "on", "event": "uncaughtException"},
      {"op": "work", "latency": 2.5, "then": ["w", {"op": "setImmediate", "then": ["i"]}, {"op": "throw"}]},
      {"op": "readFile", "then": ["r", {"op": "nextTick", "then": [{"op": "setTimeout", "ms": 2, "then": ["t"]},
        {"op": "setImmediate", "then": ["j"]}]}, {"op": "throw"}]})";
  CHECK(delays_of(steps, 26).contains("r w i t j"));
}

TEST_CASE("the inner trip of a readFile resumes a drain that a throw cut short") {
  const std::string steps = R"({"op": "on", "event": "uncaughtException"}, {"op": "readFile"},
      {"op": "stat", "then": ["s"]}, {"op": "busy", "ms": 200},
      {"op": "nextTick", "then": [{"op": "throw"}]}, {"op": "promise", "then": ["p"]})";
  CHECK(delays_of(steps, 18) == Delays{{"p s", 0}, {"s p", 0}});
}

TEST_CASE("that trip may come before a socket of the same poll") {
  const std::string steps = R"({"op": "on", "event": "uncaughtException"}, {"op": "appendFile", "data": "+"},
      {"op": "listen", "as": "server", "connection": [{"op": "close", "handle": "server"}, "accepted"], "then": [
        {"op": "connect", "to": "server", "as": "client", "then": [{"op": "end", "handle": "client"}]}]},
      {"op": "close", "then": [{"op": "nextTick", "then": ["tick"]}, {"op": "throw"}]},
      {"op": "nextTick", "then": [{"op": "throw"}]})";
  CHECK(delays_of(steps, 20).contains("tick accepted"));
}

TEST_CASE("on Node 10 a shutdown that follows a write is done before poll") {
  const auto steps_with = [](const std::string& write) {
    return R"({"op": "listen", "as": "server", "connection": [{"op": "close", "handle": "server"}], "then": [
        {"op": "connect", "to": "server", "as": "client", "then": [)" +
           write + R"({"op": "end", "handle": "client", "then": [{"op": "stat", "then": ["s"]}, )" + kImmediate +
           "]}]}]}";
  };
  CHECK(delays_of(steps_with(""), 10) == Delays{{"i s", 0}});
  CHECK(delays_of(steps_with(R"({"op": "write", "handle": "client"},)"), 10) == Delays{{"i s", 0}, {"s i", 0}});
}

TEST_CASE("on Node 10 a timer that throws lets its pass see a later time") {
  const std::string steps = R"({"op": "on", "event": "uncaughtException"}, {"op": "setTimeout", "ms": 3, "then": [)" +
                            kImmediate + "," + timer(1, "t") + R"(, {"op": "busy", "ms": 3}, {"op": "throw"}]})";
  CHECK(delays_of(steps, 10) == Delays{{"t i", 0}});
}

TEST_CASE("the start-up wake-up drains before the first poll's sockets") {
  const std::string steps = R"({"op": "on", "event": "uncaughtException"}, {"op": "incoming", "then": ["c"]},
      {"op": "pending", "then": [{"op": "promise", "then": ["p"]}, {"op": "throw"}]})";
  CHECK(delays_of(steps, 24) == Delays{{"p c", 0}});
  CHECK(delays_of(steps, 20) == Delays{{"c p", 0}, {"p c", 0}});
}

TEST_CASE("timers swap only if the bound allows the pause between them") {
  CHECK(delays_of(timer(40, "a") + "," + timer(1, "b")) == Delays{{"b a", 0}, {"a b", 38}});
  CHECK(delays_of(timer(100, "a") + "," + timer(1, "b")) == Delays{{"b a", 0}});
  CHECK(delays_of(timer(100, "a") + "," + timer(1, "b"), kDefaultNode, 100 * kMillisecond).size() == 2);
  CHECK(delays_of(timer(1, "a") + "," + timer(2, "b")) == Delays{{"a b", 0}});
}

TEST_CASE("delays do not pile up without end") {
  const auto beside_watchdog = [](int ms) {
    return delays_of(timer(ms, "late") + R"(, {"op": "async", "steps": [{"op": "repeat", "times": 30, "steps": [
        {"op": "await", "for": {"op": "setTimeout", "ms": 1}}]}, "done"]})");
  };
  CHECK(beside_watchdog(2000) == Delays{{"done late", 0}});
  CHECK(beside_watchdog(240) == Delays{{"done late", 0}});
  CHECK(beside_watchdog(200).size() == 2);
}

TEST_CASE("a latency within its range is no delay") {
  CHECK(delays_of(R"({"op": "stat", "latency": [10, 2000], "then": ["s"]},)" + timer(1500, "t")) ==
        Delays{{"s t", 0}, {"t s", 0}});
  CHECK(delays_of(R"({"op": "stat", "latency": [10, 1000], "then": [)" + timer(600, "b") + "]}," + timer(1500, "a")) ==
        Delays{{"b a", 0}, {"a b", 0}});
}

TEST_CASE("one job's range of latency does not pay for holding others up") {
  const std::string steps = R"({"op": "stat", "then": ["a", )" + timer(2, "t") + R"(]}, {"op": "work", "then": ["b"]},
      {"op": "work", "latency": [1, 70], "then": ["c"]}, {"op": "busy", "ms": 40})";
  for (const int node : {20, 24}) CHECK(delays_of(steps, node).at("b c a t") == 1);
}

TEST_CASE("a job may share a poll with the one before it, or wait for the next") {
  const std::string steps = R"({"op": "stat", "then": ["a"]}, {"op": "stat", "then": ["c"]},
      {"op": "stat", "then": ["b", {"op": "setImmediate", "then": ["i"]}]})";
  const Delays delays = delays_of(steps);
  CHECK(delays.size() == 12);
  CHECK(delays.at("a b c i") == 0);
  CHECK(delays.at("a b i c") == 0);
}

TEST_CASE("an I/O step takes at most one stall longer") {
  const auto stats = [](int second) {
    return delays_of(R"({"op": "stat", "latency": 30, "then": ["a"]}, {"op": "stat", "then": ["b"], "latency": )" +
                     std::to_string(second) + "}");
  };
  CHECK(stats(70) == Delays{{"a b", 0}, {"b a", 40}});
  CHECK(stats(95) == Delays{{"a b", 0}});
}

TEST_CASE("concurrent reads end in any order") {
  std::string steps = R"("go")";
  for (const char label : {'a', 'b', 'c', 'd', 'e'}) {
    steps += R"(, {"op": "readFile", "then": [")" + std::string(1, label) + R"("]})";
  }
  CHECK(delays_of(steps, 24).size() == 120);
  // With one work request each, the fifth read waits for a thread, so it cannot end first.
  CHECK(delays_of(steps, 26).size() == 96);
}

TEST_CASE("a chain of immediates lets a timer fire") {
  const Exploration exploration = Example(R"({
    "callbacks": {"spin": [{"op": "setImmediate", "as": "next", "then": "spin"}]},
    "main": [{"op": "call", "callback": "spin"},
             {"op": "setTimeout", "ms": 20, "then": ["t", {"op": "clear", "handle": "next"}]}]})")
                                      .explored();
  CHECK(exploration.complete);
  CHECK(orders_of(exploration) == Orders{"t"});
}

TEST_CASE("the work of a search does not grow with the bound") {
  Example example = Example::of_steps(kRace + R"(, {"op": "stat", "then": ["s"]},)" + timer(3, "u"));
  const Exploration near = example.explored();
  example.options.stall *= 1000;
  const Exploration far = example.explored();
  CHECK(orders_of(far) == orders_of(near));
  CHECK(far.states <= near.states + near.states / 4);
}

}  // namespace
}  // namespace loopsim
