#include "support/inputs.hpp"

#include <cstring>
#include <random>

namespace upsweep::test {

std::vector<std::uint64_t> random_bits(std::size_t count, std::uint64_t mask) {
  std::mt19937_64 engine{count};
  std::vector<std::uint64_t> bits(count);
  for (std::uint64_t& word : bits) word = engine() & mask;
  return bits;
}

std::vector<float> random_floats(std::size_t count, float low, float high) {
  std::mt19937 engine{static_cast<std::uint32_t>(count)};
  std::uniform_real_distribution<float> distribution{low, high};
  std::vector<float> values(count);
  for (float& value : values) value = distribution(engine);
  return values;
}

std::vector<std::uint64_t> awkward_keys(Type type, std::size_t count) {
  std::vector<std::uint64_t> keys = random_bits(count);
  for (std::uint64_t& key : keys) key = verify::awkward_key(type, key);
  return keys;
}

std::vector<std::byte> pack_keys(Type type, const std::vector<std::uint64_t>& keys) {
  const std::size_t size = size_of(type);
  std::vector<std::byte> bytes(keys.size() * size);
  for (std::size_t i = 0; i < keys.size(); ++i) std::memcpy(&bytes[i * size], &keys[i], size);
  return bytes;
}

} // namespace upsweep::test
