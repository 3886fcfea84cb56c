#include "verify/script.hpp"

#include <algorithm>
#include <cstring>

#include "verify/keys.hpp"

namespace upsweep::verify {
namespace {

constexpr std::byte poison{0xa5};

enum class Distribution : std::uint8_t {
  uniform,
  awkward,
  small,       ///< Whole numbers around zero, which bins cover.
  low_entropy, ///< Each bit is set one time in 16.
  few,
  equal,
  alternating,
  runs,
  carries, ///< Nearly all ones in the low word, so that every sum carries.
  ascending,
  descending,
};

std::size_t round_up(std::size_t size, std::size_t step) { return (size + step - 1) / step * step; }

} // namespace

void Script::add(const CallConfig& of, std::uint32_t length, std::uint32_t most, bool chained) {
  config = of;
  arena_is_open_ = false;
  case_.calls.emplace_back();
  const std::optional<Offer> offer = std::exchange(offer_, {});
  // Any other pairing would need kernels of its own.
  chained = chained && offer && offer->array.bytes == size_of(config.type) &&
            offer->layout == config.layout && config.layout != Layout::arena;
  if (chained) {
    n = offer->n;
    count = offer->count;
    chained_ = offer->array;
  } else {
    n = length;
    const bool on_gpu = random.one_in(2);
    const std::uint32_t spare = on_gpu && !random.one_in(4) ? random.any_scale(20'000) : 0;
    count = count_of(n, std::min(n + spare, most), on_gpu);
    chained_ = {};
  }
  capacity = static_cast<std::uint32_t>(count.capacity);
  case_.largest_count = std::max(case_.largest_count, n);
  case_.calls.back().description =
      describe(config) + "; " + std::to_string(n) + " elements" +
      (count.gpu ? " by a GPU count, in " + std::to_string(capacity) : "") +
      (chained ? ", from the call before" : "");
#define RECIPE(Name, name) recipe::name,
  constexpr void (*recipes[])(Script&) = {UPSWEEP_PRIMITIVES(RECIPE)};
  recipes[static_cast<int>(config.kind)](*this);
}

Count Script::count_of(std::uint32_t number, std::uint32_t most, bool on_gpu) {
  if (!on_gpu) return number;
  // A count past the capacity is clamped.
  const std::uint32_t stored = number == most ? random.pick({number, number + 1, ~0U}) : number;
  const View word = input("count", 4, {stored});
  return GpuCount{word.buffer, word.offset, most};
}

Values Script::draw(Type type, std::uint32_t length) {
  using enum Distribution;
  const Distribution distribution = random.one_in(5) ? uniform : random.any(descending);
  const std::uint32_t run = 2 + random.any_scale(3000);
  Values some(16);
  for (std::uint64_t& key : some) key = awkward_key(type, random.bits());
  std::uint64_t last = some[0];
  const auto next = [&](std::uint32_t i) -> std::uint64_t {
    const std::uint64_t bits = random.bits();
    switch (distribution) {
    case uniform: break;
    case awkward: return awkward_key(type, bits);
    case small: return key_of(type, static_cast<int>(bits % 400) - 100);
    case low_entropy: return bits & std::rotl(bits, 17) & std::rotl(bits, 31) & random.bits();
    case few: return some[bits % some.size()];
    case equal: return last;
    case alternating: return i % 2;
    case runs: return last = bits % run == 0 ? awkward_key(type, random.bits()) : last;
    case carries: return 0xffffffff - bits % 4;
    case ascending: return i;
    case descending: return length - 1 - i;
    }
    return bits;
  };
  Values values(length);
  for (std::uint32_t i = 0; i < length; ++i) values[i] = next(i) & low_bytes(size_of(type));
  return values;
}

Segmentation Script::rows(std::uint32_t row_length) const {
  Segmentation cut{{.row_length = row_length}, {}, (capacity + row_length - 1) / row_length};
  for (std::uint32_t at = 0; at < n; at += row_length) cut.offsets.push_back(at);
  cut.offsets.push_back(n);
  return cut;
}

Segmentation Script::segments() {
  if (config.rows) return rows(1 + random.any_scale(capacity));
  const std::uint32_t longest = 1 + random.any_scale(n);
  Indices offsets{0};
  while (offsets.back() < n || random.one_in(3)) {
    const std::uint32_t length = random.any_scale(random.one_in(200) ? n : longest);
    offsets.push_back(std::min(offsets.back() + length, n));
  }
  const auto number = static_cast<std::uint32_t>(offsets.size() - 1);
  const bool on_gpu = random.one_in(2);
  const std::uint32_t most = number + (on_gpu ? random.any_scale(300) : 0);
  Values stored(offsets.begin(), offsets.end());
  stored.resize(most + 1);
  return {{input("offsets", 4, stored), count_of(number, most, on_gpu)}, offsets, most};
}

Array Script::output(const char* name, std::uint32_t bytes, std::uint32_t length) {
  const std::uint32_t unit = std::min(bytes, 4U);
  const std::uint32_t stride = bytes + (config.layout == Layout::strided ? unit : 0);
  const bool exact = config.layout == Layout::exact;
  const bool arena = config.layout == Layout::arena;
  if (!std::exchange(arena_is_open_, arena)) case_.buffers.push_back({case_.after.size(), 0});
  Piece& buffer = case_.buffers.back();

  std::size_t offset = buffer.size;
  if (!exact) offset += arena ? 4 : 16 * (1 + random.up_to(20));
  if (config.layout == Layout::shifted) offset += unit;
  const std::size_t size = std::size_t{length} * stride;
  // In an arena every view starts one word past a multiple of 16 bytes, to share its kernels.
  buffer.size = exact ? std::max<std::size_t>(round_up(size, 4), 4)
                      : round_up(offset + size, 16) + (arena ? 0 : 32);
  case_.before.resize(buffer.begin + buffer.size, poison);
  case_.after.resize(buffer.begin + buffer.size, poison);

  View view{placeholder(static_cast<std::uint16_t>(case_.buffers.size() - 1)), offset, size};
  if (stride != bytes) view.stride = stride;
  return case_.arrays.emplace_back(
      Array{name, case_.calls.size() - 1, buffer.begin + offset, length, bytes, stride, view});
}

Array Script::output_for(const char* name, const Array& from) {
  return config.in_place || !from ? from : output(name, from.bytes, from.length);
}

Array Script::bounded(const char* name, std::uint32_t bytes, std::uint32_t most) {
  return output(name, bytes, most != 0 && random.one_in(4) ? 1 + random.any_scale(most - 1) : most);
}

Array Script::input(const char* name, std::uint32_t bytes, const Values& values) {
  const Array array = output(name, bytes, static_cast<std::uint32_t>(values.size()));
  write(array, values);
  std::copy(case_.after.begin() + static_cast<std::ptrdiff_t>(array.begin), case_.after.end(),
            case_.before.begin() + static_cast<std::ptrdiff_t>(array.begin));
  return array;
}

Array Script::source(const char* name) {
  return chained_ ? chained_ : input(name, size_of(config.type), draw(config.type, capacity));
}

Array Script::noise(const char* name, std::uint32_t bytes, std::uint32_t length) {
  if (bytes == 0) return {};
  const Array array = output(name, bytes, length);
  for (std::uint32_t i = 0; i < length; ++i) {
    for (std::uint32_t done = 0; done < bytes; done += 8) {
      const std::uint64_t bits = random.bits();
      for (auto* memory : {&case_.before, &case_.after}) {
        std::memcpy(memory->data() + array.at(i) + done, &bits, std::min(bytes - done, 8U));
      }
    }
  }
  return array;
}

Values Script::read(const Array& array, std::uint32_t length) const {
  Values values(length);
  for_each_index(length, [&](std::size_t i) {
    std::memcpy(&values[i], &case_.after[array.at(i)], array.bytes);
  });
  return values;
}

void Script::write(const Array& array, std::size_t index, std::uint64_t value) {
  if (index < array.length) std::memcpy(&case_.after[array.at(index)], &value, array.bytes);
}

void Script::gather(const Array& from, const Array& to, const Indices& order) {
  const std::size_t length = std::min<std::size_t>(order.size(), to.length);
  std::vector<std::byte> moved(length * to.bytes);
  for_each_index(length, [&](std::size_t i) {
    if (order[i] >= from.length) return;
    std::memcpy(&moved[i * to.bytes], &case_.after[from.at(order[i])], to.bytes);
  });
  for_each_index(length, [&](std::size_t i) {
    std::memcpy(&case_.after[to.at(i)], &moved[i * to.bytes], to.bytes);
  });
}

void Script::scatter(const Array& from, const Array& to, const Indices& order) {
  for_each_index(order.size(), [&](std::size_t i) {
    if (order[i] >= to.length) return;
    std::memcpy(&case_.after[to.at(order[i])], &case_.after[from.at(i)], to.bytes);
  });
}

void Script::offer(const Array& result, const Array& counted) {
  if (!result || result.length < capacity) return;
  offer_ = Offer{result, config.layout, n, count};
  if (!counted) return;
  offer_->n = static_cast<std::uint32_t>(read(counted, 1)[0]);
  offer_->count = GpuCount{counted.view.buffer, counted.view.offset, capacity};
}

} // namespace upsweep::verify
