// Merge, and the merge sort: blocks, and then the same merge on pairs of ever longer runs.

#include <algorithm>
#include <array>

#include "primitives/comparison.hpp"
#include "primitives/cuts.hpp"
#include "primitives/implementation.hpp"
#include "primitives/sort.hpp"

namespace upsweep::core {
namespace {

// The tile of merge/tile.wgsl, fitted to workgroup memory.
struct MergeTile {
  std::uint32_t threads;
  std::uint32_t items = 1;
  std::uint32_t block_threads; // Of merge/block.wgsl, whose threads have as many items.

  MergeTile(const Planner& planner, std::uint32_t key_words, std::uint32_t outputs) {
    const Policy& policy = planner.policy();
    const std::uint32_t room = planner.target().device().max_workgroup_bytes / 4 - 4;
    const auto fits = [&](std::uint32_t all, std::uint32_t each) {
      return all * each * key_words <= room;
    };
    threads = planner.threads(policy.path_threads);
    while (threads > least_threads && !fits(threads, 1)) threads /= 2;
    const auto grow_to = [&](std::uint32_t words) {
      while (items + 2 <= words / key_words && fits(threads, items + 2)) items += 2;
    };
    // Tiles grow before they are so many that their cuts need scratch. Otherwise a smaller count
    // could need more scratch than a larger.
    grow_to(policy.short_path_words);
    if (ceil_div(outputs, size()) > policy.self_cut_tiles) grow_to(policy.path_words);
    block_threads = std::max(planner.threads(policy.merge_block_threads), threads);
    while (block_threads > threads && !fits(block_threads, items)) block_threads /= 2;
  }

  std::uint32_t size() const { return threads * items; }
  Launch launch(const Array& output_keys, const Array& output_values, bool backward = false) const {
    return Launch{"merge/tile", threads}
        .constant("ITEMS", items)
        .constant("SEARCH_STEPS", bits_for(size() / 2 + 1))
        .param("backward", backward ? 1 : 0)
        .write("output_keys", output_keys, 1)
        .write("output_values", output_values);
  }
};

// Writes the sum of the counts, if it is wanted or only the GPU knows it.
Extent plan_total(Planner& planner, const Extent& count, const Extent& other, Array output) {
  const std::uint32_t capacity = count.capacity + other.capacity;
  const bool is_on_gpu = count.gpu || other.gpu;
  if (!output && !is_on_gpu) return {capacity};
  if (!output) output = planner.scratch(4, 1);
  planner.dispatch("total",
                   Launch{"merge/total", least_threads}
                       .uniform("key_count", planner.value_of(count), "u32")
                       .uniform("other_count", planner.value_of(other), "u32")
                       .write("output", output),
                   {{1}});
  return is_on_gpu ? planner.gpu_extent(output, capacity) : Extent{capacity};
}

void plan_merge(Planner& planner, const Comparison& comparison, const MergeArgs& args,
                const CheckedCall& call) {
  const Attachment compare = comparison.attachment(planner, call[args.wgsl], args.bits);
  const Extent total =
      plan_total(planner, call.count(), call.second_count(), call[args.output_count]);
  const Array key_count = planner.value_of(call.count());
  const MergeTile tile{planner, comparison.key_words, total.capacity};
  const auto lists = [&](Launch& launch) {
    compare(launch.choose("merge/path", "lists")
                .uniform("key_count", key_count, "u32")
                .read("keys", call[args.keys], 1)
                .read("other_keys", call[args.other_keys], 1));
  };
  plan_cut_tiles(
      planner, "merge",
      tile.launch(call[args.output_keys],
                  call[args.output_indices ? args.output_indices : args.output_values])
          .read("values", call[args.values])
          .read("other_values", call[args.other_values]),
      {total, tile.size(), std::min(call.count().capacity, call.second_count().capacity), lists});
}

void plan_merge_sort(Planner& planner, const Comparison& comparison, const SortJob& job,
                     const UserCode::Inputs& inputs) {
  const Planner::Scope scope{planner, "merge sort"};
  const Attachment compare = comparison.attachment(planner, inputs);
  const std::uint32_t n = job.count.capacity;
  const MergeTile tile{planner, comparison.key_words, n};
  const std::uint32_t block = tile.block_threads * tile.items;
  const std::uint32_t merges = bits_for(ceil_div(n, block));

  // Steps alternate between two sets of arrays, so that the last writes set 0, the caller's.
  std::array<Array, 2> keys{job.keys.out};
  std::array<Array, 2> values{job.values.out};
  if (merges > 0) keys[1] = planner.scratch(comparison.key_words * 4, n);
  if (merges > 0 && values[0]) values[1] = planner.scratch(values[0].bytes, n);
  if (merges > 1 && !keys[0]) keys[0] = planner.scratch(comparison.key_words * 4, n);
  const auto keys_after = [&](std::uint32_t left) {
    return left == 0 ? job.keys.out : keys[left % 2];
  };

  const bool in_place =
      same_place(job.keys.in, keys_after(merges)) || same_place(job.values.in, values[merges % 2]);
  Launch launch{"merge/block", tile.block_threads};
  compare(add_block_sort(launch, tile.items)
              .param("in_place", in_place ? 1 : 0)
              .read("keys", job.keys.in, 1)
              .read("values", job.values.in));
  // A merge also has its output keys, its cuts, and any values or indices both in and out.
  planner.require_storage_buffers(launch, 2 + (job.values.out ? 1 : 0) +
                                              (job.values.out && !job.values.in ? 1 : 0));
  launch.write("output_keys", keys_after(merges), 1).write("output_values", values[merges % 2]);
  planner.dispatch("blocks", std::move(launch), {job.count, block});

  for (std::uint32_t done = 0; done < merges; ++done) {
    const std::uint32_t left = merges - done;
    const std::uint32_t run_bits = bits_for(block / tile.size()) + done;
    const auto runs = [&](Launch& kernel) {
      compare(kernel.choose("merge/path", "runs")
                  .param("run_bits", run_bits)
                  .read("keys", keys_after(left), 1));
    };
    plan_cut_tiles(planner, cat("merge ", done),
                   tile.launch(keys_after(left - 1), values[(left - 1) % 2], done % 2 == 0)
                       .read("values", values[left % 2]),
                   {job.count, tile.size(), block << done, runs});
  }
}

} // namespace

Result<Implementation> implement(const MergeDescriptor& d) {
  if (const Status valid = check_sorted_value(d.value, d.output); !valid) return valid.error();
  const auto comparison = Comparison::create(d.key, d.less, d.wgsl, d.order, d.nan_last);
  if (!comparison) return comparison.error();
  return planned_by<MergeArgs>(
      [comparison = *comparison](Planner& planner, const MergeArgs& args, const CheckedCall& call) {
        plan_merge(planner, comparison, args, call);
      },
      comparison->snippets);
}

Result<Implementation> implement(const MergeSortDescriptor& d) {
  if (d.less.body.empty()) {
    return Error{ErrorCode::invalid_argument,
                 "less.body: is required; `sort` orders numbers without a comparator"};
  }
  if (const Status valid = check_sorted_value(d.value, d.output); !valid) return valid.error();
  const auto comparison = Comparison::create(d.key, d.less, d.wgsl);
  if (!comparison) return comparison.error();
  return planned_by<MergeSortArgs>(
      [comparison = *comparison](Planner& planner, const MergeSortArgs& args,
                                 const CheckedCall& call) {
        plan_merge_sort(planner, comparison, sort_job(args, call), call[args.wgsl]);
      },
      comparison->snippets);
}

} // namespace upsweep::core
