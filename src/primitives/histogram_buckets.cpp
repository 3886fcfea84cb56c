#include "primitives/histogram.hpp"

#include <algorithm>
#include <bit>

#include "primitives/algebra.hpp"
#include "primitives/copy.hpp"

namespace upsweep::core {
namespace {

// The sizes of both kernels, fitted to the device's workgroup memory.
struct Shape {
  const Target& target;
  std::uint32_t count_threads;
  std::uint32_t bucket_bins;
  std::uint32_t buckets;
  std::uint32_t split_threads;
  std::uint32_t items;
  std::uint32_t words; // Of workgroup memory.

  Shape(const Planner& planner, std::uint32_t bins)
      : target(planner.target()), items(planner.policy().words_in_flight),
        words(target.device().max_workgroup_bytes / 4) {
    const Policy& policy = planner.policy();
    count_threads =
        planner.threads(std::min(policy.histogram_bucket_threads, std::bit_floor(words / 8)));
    const std::uint32_t room = std::min(words - 2 * count_threads - scan_words(count_threads),
                                        policy.most_histogram_counters);
    bucket_bins = std::min(std::bit_ceil(bins) / policy.histogram_buckets, std::bit_floor(room));
    buckets = ceil_div(bins, bucket_bins);
    // Many buckets need a larger tile, or their runs would be short.
    split_threads = planner.threads(
        std::clamp(std::bit_ceil(buckets) / 2, policy.histogram_split_threads, 1024U));
    while (!split_fits() && split_threads > least_threads) split_threads /= 2;
  }

  // With a few words to spare, for a workgroup's other variables.
  std::uint32_t scan_words(std::uint32_t threads) const {
    return workgroup_scan_words(target, threads, 1) + 16;
  }
  std::uint32_t tile() const { return split_threads * items; }
  std::uint32_t split_counters() const {
    return std::max(std::bit_ceil(buckets), 2 * split_threads);
  }
  bool split_fits() const {
    return tile() / 2 + split_counters() + scan_words(split_threads) <= words;
  }
};

} // namespace

bool plan_histogram_by_buckets(Planner& planner, const HistogramJob& job) {
  const Policy& policy = planner.policy();
  const Capabilities& device = planner.target().device();
  const Shape shape{planner, job.output.length};
  const std::uint32_t tile = shape.tile();
  const std::uint32_t tiles = ceil_div(job.count.capacity, tile);
  const bool pays =
      job.count.capacity >=
          std::max(policy.split_histogram, job.output.length / policy.split_bins_per_sample) &&
      tile >= policy.least_split_run * shape.buckets;
  Launch split{"kernels/histogram_split", shape.split_threads};
  job.binning(split.read("input", job.input, 1).param("first_index", job.first_index));
  if (!pays || !shape.split_fits() || std::uint64_t{tiles} * tile * 2 > device.max_binding_bytes ||
      !check_storage_buffers(split.ports, 4, device)) {
    return false;
  }

  const Array samples = planner.scratch(4, tiles * (tile / 2));
  const Array runs = planner.scratch(4, tiles * shape.buckets);
  const Array totals = planner.scratch(4, shape.buckets);
  plan_fill(planner, "clear totals", totals, {shape.buckets});
  const auto bucket_bits = static_cast<std::uint32_t>(std::countr_zero(shape.bucket_bins));
  split.with(word_sum().shader)
      .constant("ITEMS", shape.items)
      .constant("PAIRS", shape.items / 2)
      .constant("COUNTERS_PER_THREAD", shape.split_counters() / shape.split_threads)
      .write("samples", samples)
      .write("runs", runs)
      .atomic("totals", totals)
      .atomic("output", job.output)
      .param("buckets", shape.buckets)
      .param("bucket_bits", bucket_bits)
      .param("copies",
             std::min(shape.split_counters() / std::bit_ceil(shape.buckets), policy.banks));
  planner.dispatch("split", std::move(split), {job.count, tile});

  // A bucket takes a workgroup for each quota of samples, and rounds that up by at most one.
  const std::uint32_t threads = shape.count_threads;
  const std::uint32_t quotas = policy.resident_threads / threads;
  planner.dispatch(
      "count buckets",
      Launch{"kernels/histogram_buckets", threads}
          .with(word_sum().shader)
          .constant("COUNTERS", std::max(shape.bucket_bins, 1024U))
          .constant("BUCKETS_PER_THREAD", ceil_div(shape.buckets, threads))
          .constant("SEARCH_STEPS", static_cast<std::uint32_t>(std::countr_zero(threads)))
          .constant("ROWS", policy.histogram_bucket_rows)
          .read("samples", samples, 4)
          .read("runs", runs)
          .read("totals", totals)
          .atomic("output", job.output)
          .param("buckets", shape.buckets)
          .param("bucket_bits", bucket_bits)
          .param("tile", tile)
          .param("quotas", quotas),
      {job.count, 1, 0, shape.buckets + quotas});
  return true;
}

} // namespace upsweep::core
