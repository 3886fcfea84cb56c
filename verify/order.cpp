#include "verify/order.hpp"

#include "verify/keys.hpp"

namespace upsweep::verify {

void sort_by_keys(std::span<std::uint32_t> indices, std::span<const std::uint64_t> keys, Type type,
                  Order order, std::optional<BitRange> bits) {
  const auto sort = [&](const auto& number_of, const auto& less) {
    sort_by(
        indices, [&](std::uint32_t i) { return number_of(keys[i]); },
        [&](auto a, auto b) { return order == Order::descending ? less(b, a) : less(a, b); });
  };
  if (bits) {
    sort([&](std::uint64_t key) { return key_field(type, key, *bits); }, std::less{});
  } else if (info(type).kind == TypeKind::unsigned_integer) {
    sort(std::identity{}, std::less{});
  } else if (info(type).kind == TypeKind::signed_integer) {
    sort([&](std::uint64_t key) { return sign_extend(type, key); }, std::less{});
  } else {
    sort([&](std::uint64_t key) { return key_value(type, key); },
         [](double x, double y) { return float_less(x, y); });
  }
}

} // namespace upsweep::verify
