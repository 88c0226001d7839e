#include "host/request.hpp"

#include <doctest/doctest.h>

#include <limits>
#include <string>

#include "base/error.hpp"
#include "base/random.hpp"
#include "host/protocol.hpp"

namespace loopsim {
namespace {

std::string done() { return WireWriter(Tag::Done).integer(0).integer(0).finish(); }

std::string sample_frame() {
  return WireWriter(Tag::StartTimer).integer(3).number(1.5).integer(1).integer(0).finish() +
         WireWriter(Tag::Print).bytes({"a\0\xff", 3}).finish() +
         WireWriter(Tag::Submit).integer(4).text("zlib").integer(0).finish() + done() +
         WireWriter(Tag::Exit).integer(7).text("Error: x").text("at a.js:1:1").finish();
}

bool is_refused(const std::string& frame) {
  Names names;
  try {
    decode_requests(frame, names);
  } catch (const InputError&) {
    return true;
  }
  return false;
}

TEST_CASE("a frame gives its requests in order") {
  Names names;
  const std::vector<Request> requests = decode_requests(sample_frame(), names);
  REQUIRE(requests.size() == 5);
  const auto& timer = std::get<request::StartTimer>(requests[0]);
  CHECK((timer.id == 3 && timer.delay_ms == 1.5 && timer.repeats && !timer.referenced));
  CHECK(std::get<request::Print>(requests[1]).text == std::string("a\0\xff", 3));
  CHECK(std::get<request::Submit>(requests[2]).job->name == "zlib");
  CHECK(std::get<request::Exit>(requests[4]).code == 7);
  CHECK(*std::get<request::Exit>(requests[4]).failure == Failure{"Error: x", "at a.js:1:1"});
}

TEST_CASE("a frame must end where the program waits, and only there") {
  CHECK(is_refused(""));
  CHECK(is_refused(WireWriter(Tag::NoteRandom).finish()));
  CHECK(is_refused(WireWriter(Tag::Pause).finish() + done()));
  CHECK(is_refused(WireWriter(Tag::Hello).finish() + done()));
  CHECK(is_refused(WireWriter(Tag::Pause).integer(1).finish()));
}

TEST_CASE("numbers that the loop could not take are refused") {
  for (const double bad : {-1.0, 0.5, 1e18, 1e308, std::numeric_limits<double>::quiet_NaN()}) {
    CHECK(is_refused(WireWriter(Tag::QueueImmediate).number(bad).finish() + done()));
    CHECK(is_refused(WireWriter(Tag::Busy).number(bad).finish() + done()));
  }
}

TEST_CASE("a damaged frame is refused, or still ends where the program waits") {
  Random random(1);
  int refused = 0;
  constexpr int kRounds = 5000;
  for (int round = 0; round < kRounds; ++round) {
    std::string frame = sample_frame();
    frame[random.below(frame.size())] = static_cast<char>(random.below(random.one_in(2) ? 32 : 256));
    if (random.one_in(4)) frame.resize(random.below(frame.size()));
    if (is_refused(frame)) {
      ++refused;
      continue;
    }
    Names names;
    REQUIRE(decode_requests(frame, names).back().index() >= Request(request::ReadClock{}).index());
  }
  CHECK(refused > kRounds / 2);
  CHECK(refused < kRounds);
}

TEST_CASE("an inode that a Number cannot hold is sent exactly") {
  FileResult result;
  result.status.emplace().inode = 9'007'199'254'740'993;
  WireWriter writer(Input::Answer);
  write_file_result(writer, result);
  CHECK(writer.finish().find("9007199254740993") != std::string::npos);
}

}  // namespace
}  // namespace loopsim
