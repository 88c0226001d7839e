#include "base/hash_table.hpp"

#include <doctest/doctest.h>

using namespace loopsim;

TEST_CASE("a hash table keeps every value as it grows, even if all hashes want its last slot") {
  constexpr std::uint64_t kCount = 500;
  const auto hash = [](std::uint64_t number) { return (number << 32U) | UINT32_MAX; };
  HashTable<std::uint64_t> table;
  table[0] = 7;
  for (std::uint64_t number = 1; number <= kCount; ++number) table[hash(number)] = number;
  for (std::uint64_t number = 1; number <= kCount; ++number) CHECK(table.find(hash(number)) == number);
  CHECK(table[0] == 7);
  CHECK(table.find(hash(kCount + 1)) == 0);
}
