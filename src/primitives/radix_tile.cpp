#include "primitives/radix_tile.hpp"

#include <algorithm>
#include <bit>

#include "core/routing.hpp"
#include "primitives/algebra.hpp"

namespace upsweep::core {
namespace {

// Positions and counters have 16 bits.
constexpr std::uint32_t max_tile = 65535;

// A block holds a label for each key as well, and more would not fit in registers.
constexpr std::uint32_t max_segmented_items = 18;

// A merge loses to passes sooner where those are few, or where tiles are slow to sort, as floats'
// are.
bool may_merge(const SortJob& job) {
  if (job.key.digits(8) <= 2) return job.count.capacity <= 1U << 15U;
  return info(job.key.type).kind != TypeKind::floating_point || job.count.capacity <= 1U << 16U;
}

} // namespace

RadixTile::RadixTile(const Target& target, const SortJob& job, bool segmented) {
  const KeyOrder& key = job.key;
  const bool whole_words = (key.type == Type::u32 || key.type == Type::i32) && key.is_whole();
  const Workload workload = size_of(key.type) == 8 ? Workload::sort_wide
                            : !job.values.out      ? Workload::sort_keys
                                                   : Workload::sort_pairs;
  const Algorithm forced = segmented ? Algorithm::onesweep : job.algorithm;
  const auto words = [&](const Route& r) {
    const std::uint32_t tile = r.threads * r.items;
    if (tile > max_tile || (segmented && r.items > max_segmented_items)) return ~0U / 4;
    const std::uint32_t table = segmented ? std::max(256U, tile / 16 + 16) : 256;
    return std::max(tile, r.threads * 9) + workgroup_scan_words(target, r.threads, 1) + table + 32;
  };
  route = choose_route(target, workload, job.count.capacity, forced, words, may_merge(job));
  key_is_token = whole_words && !job.values.out;
  // One thread looks after each value of a digit, so 128 threads take 7 bits.
  const auto widest = static_cast<std::uint32_t>(std::bit_width(route.threads)) - 1;
  digit_bits = route.algorithm == Algorithm::four_bit ? 4 : std::min(8U, widest);
}

Launch RadixTile::digit_launch(std::string kernel, const KeyOrder& key,
                               std::uint32_t threads) const {
  Launch launch{std::move(kernel), threads};
  key.attach(launch, digit_bits);
  launch.with(word_sum().shader)
      .flag("ONLY_ORDER_MATTERS",
            info(key.type).kind == TypeKind::floating_point && key.is_whole());
  return launch;
}

Launch RadixTile::rank_launch(const Planner& planner, std::string kernel, const KeyOrder& key,
                              const SortStream& keys, const SortStream& values) const {
  const bool sorts_again = kernel == "sort_block";
  Launch launch = digit_launch(std::move(kernel), key, route.threads);
  launch.constant("ITEMS", route.items)
      .flag("SORTS_AGAIN", sorts_again)
      .flag("WIDE_VALUES", values.in.words() > 1)
      .read("keys_in", keys.in, 1)
      .write("keys_out", keys.out, 1)
      .read("values_in", values.in)
      .write("values_out", values.out);
  if (by_atomics()) launch.atomic("memo", planner.memo());
  return launch;
}

Launch RadixTile::block_launch(const Planner& planner, const SortJob& job,
                               const Array& heads) const {
  Launch launch = rank_launch(planner, "sort_block", job.key, job.keys, job.values);
  launch.flag("KEYS_ALONE", key_is_token && !heads).read("heads", heads);
  if (heads || job.keys.in.words() != 1 || !std::has_single_bit(route.threads)) return launch;

  // A thread's bins lie between two of tile/bin_sort.wgsl's padding words.
  const Target& target = planner.target();
  const std::uint32_t bins = std::bit_ceil(size());
  const std::uint32_t words =
      bins + bins / 32 + workgroup_scan_words(target, route.threads, 1) + 32;
  if (bins / route.threads <= 32 && words * 4 <= target.device().max_workgroup_bytes) {
    launch.flag("TRIES_BINS")
        .constant("BINS_A_THREAD", bins / route.threads)
        .constant("BIN_BITS", static_cast<std::uint32_t>(std::countr_zero(bins)));
  }
  return launch;
}

} // namespace upsweep::core
