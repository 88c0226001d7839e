#include <nlohmann/json.hpp>
#include <sstream>

#include "base/random.hpp"
#include "report/json_writer.hpp"
#include "report/junit.hpp"
#include "support.hpp"

using namespace loopsim;

namespace {

template <class Write>
std::string written(Write write) {
  std::ostringstream out;
  JsonWriter json(out);
  write(json);
  json.finish();
  return out.str();
}

}  // namespace

TEST_CASE("times are written exactly") {
  CHECK(written([](JsonWriter& json) {
          json.open_array().ms(0).ms(1).ms(1'500'000).ms(-20'000).ms(12'000'000).microseconds(1'050).close_array();
        }) == "[0,0.000001,1.5,-0.02,12,1.05]\n");
}

TEST_CASE("any bytes give valid JSON that cannot end a script element") {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    std::string bytes = "</script>";
    const std::uint64_t kinds = round % 2 == 0 ? 128 : 256;
    for (int count = 0; count < 40; ++count) bytes += static_cast<char>(random.below(kinds));
    const std::string text = written([&](JsonWriter& json) { json.string(bytes); });
    CHECK(text.find('<') == std::string::npos);
    const auto read = nlohmann::json::parse(text).get<std::string>();
    CHECK(read.starts_with(kinds == 128 ? bytes : "</script>"));
  }
  CHECK(written([](JsonWriter& json) { json.string("é\xff"); }) == "\"é\\ufffd\"\n");
}

TEST_CASE("values survive the end of the buffer") {
  const std::string huge(200'000, 'x');
  const auto read = nlohmann::json::parse(written([&](JsonWriter& json) {
    json.open_array();
    for (Nanos time = 0; time < 30'000; ++time) json.ms(time * 1'001);
    json.word(huge).string(huge).close_array();
  }));
  int wrong = 0;
  for (Nanos time = 0; time < 30'000; ++time) wrong += from_ms(read[time].get<double>()) == time * 1'001 ? 0 : 1;
  CHECK(wrong == 0);
  CHECK(read[30'000] == huge);
  CHECK(read[30'001] == huge);
}

TEST_CASE("JUnit counts its cases and keeps users' text as text") {
  using Status = JunitCase::Status;
  const std::vector<JunitSuite> suites{{"a&b",
                                        {{"fine", Status::Passed, "", ""},
                                         {"<bad>", Status::Failed, "say \"no\"", "]]>\x1b\xff\nnext"},
                                         {"broken", Status::Error, "why", ""}}}};
  std::ostringstream out;
  write_junit(suites, out);
  CHECK(out.str() == R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="loopsim" tests="3" failures="1" errors="1" skipped="0">
  <testsuite name="a&#38;b" tests="3" failures="1" errors="1" skipped="0">
    <testcase name="fine" classname="a&#38;b"/>
    <testcase name="&#60;bad&#62;" classname="a&#38;b">
      <failure message="say &#34;no&#34;">]]&#62;\x1b\xff
next
</failure>
    </testcase>
    <testcase name="broken" classname="a&#38;b">
      <error message="why"></error>
    </testcase>
  </testsuite>
</testsuites>
)");
}
