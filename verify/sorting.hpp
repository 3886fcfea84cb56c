#pragma once

// What the recipes that order keys share.

#include <algorithm>
#include <cmath>

#include "verify/keys.hpp"
#include "verify/script.hpp"

namespace upsweep::verify::recipe {

inline Order order_of(const CallConfig& config) {
  return config.other_way ? Order::descending : Order::ascending;
}

// A call's `keys`: as they are, or pairs of words that a snippet computes them from.
struct Keys {
  Array array;
  Values values;
  Transform transform;

  explicit Keys(Script& s)
      : array(s.config.snippet ? s.input("keys", 8, s.draw(u64, s.capacity)) : s.source("keys")),
        values(s.read(array, s.n)) {
    if (!s.config.snippet) return;
    const Type type = s.config.type;
    transform = {"vec2u", type == u64   ? "return vec2u(x.y ^ (i / 8u), x.x % 3u);"
                          : type == f32 ? "return f32(i32((x.x ^ x.y ^ (i / 8u)) % 999u) - 500);"
                                        : "return x.x ^ x.y ^ (i / 8u);"};
    for (std::uint32_t i = 0; i < s.n; ++i) {
      const std::uint64_t x = values[i] & low_bytes(4);
      const std::uint64_t y = (values[i] >> 32U) ^ (i / 8);
      values[i] = type == u64   ? ((x % 3) << 32U) | y
                  : type == f32 ? key_of(f32, static_cast<int>((x ^ y) % 999) - 500)
                                : (x ^ y) & low_bytes(size_of(type));
    }
  }
};

// The arrays of a sort, a segmented sort or a multisplit.
struct Streams {
  Keys keys;
  Array values, output_keys, output_values, output_indices;

  explicit Streams(Script& s) : keys(s), values(s.noise("values", s.config.payload, s.capacity)) {
    if (s.config.output != SortOutput::indices && !s.config.snippet)
      output_keys = s.output_for("output_keys", keys.array);
    if (s.config.output != SortOutput::indices && s.config.snippet && (!values || s.config.extras))
      output_keys = s.output("output_keys", size_of(s.config.type), s.capacity);
    output_values = s.output_for("output_values", values);
    if (s.config.output != SortOutput::keys)
      output_indices = s.output("output_indices", 4, s.capacity);
  }

  template <class Args> Args reorder(Script& s, const Indices& order, Args args) const {
    s.write(output_keys, permuted(keys.values, order));
    s.gather(values, output_values, order);
    s.write(output_indices, order);
    s.offer(output_keys);
    args.keys = keys.array;
    args.values = values;
    args.count = s.count;
    args.output_keys = output_keys;
    args.output_values = output_values;
    args.output_indices = output_indices;
    return args;
  }
};

inline std::optional<BitRange> bit_range(Script& s) {
  if (!s.config.extras || s.random.one_in(4)) return std::nullopt;
  const std::uint32_t end = s.random.up_to(size_of(s.config.type) * 8);
  return BitRange{s.random.up_to(end), end};
}

inline void sort_as(const CallConfig& config, std::span<std::uint32_t> order, const Values& keys,
                    const std::optional<BitRange>& bits) {
  sort_by_keys(order, keys, config.type, order_of(config), bits);
  if (!config.nan_last || (bits && bits->end - bits->begin != size_of(config.type) * 8)) return;
  std::ranges::stable_partition(
      order, [&](std::uint32_t i) { return !std::isnan(key_value(config.type, keys[i])); });
}

} // namespace upsweep::verify::recipe
