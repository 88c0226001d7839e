#include "io/bytes.hpp"

#include <doctest/doctest.h>

#include "base/random.hpp"

namespace loopsim {

TEST_CASE("bytes behave as a string does, and equal bytes have equal hashes") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Bytes bytes;
    std::string text;
    for (int step = 0; step < 30; ++step) {
      const Bytes before = bytes;
      const std::string text_before = text;
      const std::uint64_t at = random.below(40);
      const std::uint64_t count = 1 + random.below(20);
      if (random.one_in(4)) {
        bytes.resize(at);
        text.resize(at);
      } else {
        const char fill = static_cast<char>(random.below(3));
        bytes.write(at, fill == 0 ? Bytes::zeros(count) : Bytes(std::string(count, fill)));
        text.resize(std::max<std::size_t>(text.size(), at + count));
        text.replace(at, count, count, fill);
      }
      REQUIRE(bytes.text() == text);
      REQUIRE(bytes.hash() == Bytes(text).hash());
      REQUIRE((bytes == before) == (text == text_before));
      REQUIRE(before.text() == text_before);
      REQUIRE(bytes.slice(count, at).text() == text.substr(std::min<std::size_t>(count, text.size()), at));
    }
  }
}

TEST_CASE("zeros take no memory") {
  Bytes bytes = Bytes::zeros(std::uint64_t{1} << 40U);
  bytes.write(0, std::string("head"));
  CHECK(bytes.stored() == "head");
  CHECK(bytes.size() == std::uint64_t{1} << 40U);
}

}  // namespace loopsim
