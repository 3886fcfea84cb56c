#include "support/guarded.hpp"

#include <algorithm>

namespace upsweep::test {
namespace {

constexpr std::size_t guard_bytes = 256;

bool all_poison(std::span<const std::byte> bytes) {
  return std::ranges::all_of(bytes, [](std::byte b) { return b == poison; });
}

} // namespace

Guarded::Guarded(const Bytes& contents, std::uint32_t shift)
    : offset_(guard_bytes + shift), size_(contents.size()) {
  Bytes all((offset_ + size_ + guard_bytes) / 4 * 4, poison);
  std::ranges::copy(contents, all.data() + offset_);
  buffer_ = ok(device().upload(all));
}

Bytes Guarded::bytes() const {
  const Bytes all = ok(device().read<std::byte>(buffer_, buffer_.size()));
  const std::span span{all};
  EXPECT_TRUE(all_poison(span.first(offset_))) << "wrote before the view";
  EXPECT_TRUE(all_poison(span.subspan(offset_ + size_))) << "wrote after the view";
  return {all.data() + offset_, all.data() + offset_ + size_};
}

Bytes Guarded::prefix(std::size_t size) const {
  Bytes all = bytes();
  if (size > all.size()) throw std::runtime_error("more elements than the view holds");
  EXPECT_TRUE(all_poison(std::span{all}.subspan(size))) << "wrote past the count";
  all.resize(size);
  return all;
}

TestCount::TestCount(std::uint32_t count, std::optional<std::uint32_t> gpu_capacity)
    : count_(count) {
  if (gpu_capacity) count_ = word_.emplace(std::vector{count}, 4).as_count(*gpu_capacity);
}

} // namespace upsweep::test
