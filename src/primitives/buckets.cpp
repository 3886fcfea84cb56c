#include "primitives/buckets.hpp"

#include <algorithm>
#include <bit>

#include "primitives/algebra.hpp"

namespace upsweep::core {

Buckets::Buckets(const Planner& planner, std::uint32_t bins, const Extent& count,
                 const Shape& shape)
    : target_(planner.target()), bins_(bins), count_(count), shape_(shape) {
  const Policy& policy = planner.policy();
  walk_threads_ =
      planner.threads(std::min(policy.histogram_bucket_threads, std::bit_floor(words() / 8)));
  const std::uint32_t slots = std::min(words() - 2 * walk_threads_ - scan_words(walk_threads_),
                                       policy.most_histogram_counters);
  bucket_bins_ = std::clamp(std::bit_ceil(bins) / policy.histogram_buckets, 1U,
                            std::bit_floor(slots / bin_words()));
  buckets_ = ceil_div(bins, bucket_bins_);
  // Many buckets need a larger tile, or their strips would be short.
  split_threads_ = planner.threads(std::clamp(std::bit_ceil(buckets_) / 2, shape.threads, 1024U));
  while (!split_fits() && split_threads_ > least_threads) split_threads_ /= 2;
}

// With a few words to spare, for a workgroup's other variables.
std::uint32_t Buckets::scan_words(std::uint32_t threads) const {
  return workgroup_scan_words(target_, threads, 1) + 16;
}

std::uint32_t Buckets::split_counters() const {
  return std::max(std::bit_ceil(buckets_), 2 * split_threads_);
}

// Values take turns with the counters. Without them, the staged bins lie beside those.
std::uint32_t Buckets::staging_words() const {
  return std::max(split_counters() + scan_words(split_threads_), shape_.has_values ? tile() : 0);
}

bool Buckets::split_fits() const {
  return staging_words() + (shape_.has_values ? 0 : tile() / 2 + 16) <= words();
}

bool Buckets::serve(const Launch& split, std::uint32_t own_ports) const {
  const Policy& policy = target_.policy();
  const bool pays = count_.capacity >= bins_ / policy.split_bins_per_sample &&
                    tile() >= policy.least_split_strip * buckets_;
  return pays && split_fits() &&
         std::uint64_t{room()} * 2 * bin_words() <= target_.device().max_binding_bytes &&
         check_storage_buffers(split.ports, 3 + own_ports, target_.device());
}

void Buckets::plan_split(Planner& planner, Launch split, const Array& totals) {
  samples_ = planner.scratch(4, room() / 2);
  strips_ = planner.scratch(4, room() / tile() * buckets_);
  totals_ = totals;
  split.constant("ITEMS", shape_.items)
      .constant("STAGING_WORDS", staging_words())
      .constant("PAIRS", shape_.items / 2)
      .constant("COUNTERS_PER_THREAD", split_counters() / split_threads_)
      .write("samples", samples_)
      .write("strips", strips_)
      .atomic("totals", totals)
      .param("buckets", buckets_)
      .param("bucket_bits", bits_for(bucket_bins_))
      .param("copies",
             std::min(split_counters() / std::bit_ceil(buckets_), planner.policy().banks));
  planner.dispatch("split", std::move(split), {count_, tile()});
}

Launch Buckets::walk_launch(std::string kernel) const {
  const std::uint32_t slots = std::max(bucket_bins_, 1024U) * bin_words();
  Launch launch{std::move(kernel), walk_threads_};
  return launch.with(word_sum().shader)
      .constant("VECTOR", vector())
      .constant("SLOTS", slots)
      .constant("BINS_PER_THREAD", slots / bin_words() / walk_threads_)
      .constant("BUCKETS_PER_THREAD", ceil_div(buckets_, walk_threads_))
      .constant("SEARCH_STEPS", bits_for(walk_threads_))
      .constant("ROWS", shape_.rows)
      .read("samples", samples_, vector() / 2)
      .read("strips", strips_)
      .read("totals", totals_)
      .param("buckets", buckets_)
      .param("bucket_bits", bits_for(bucket_bins_))
      .param("tile", tile());
}

// A bucket takes a workgroup for each quota of elements, and rounds that up by at most one.
void Buckets::plan_walk(Planner& planner, std::string_view label, Launch walk) const {
  const std::uint32_t quotas = planner.policy().resident_threads / walk_threads_;
  planner.dispatch(label, walk.param("quotas", quotas), {count_, 1, 0, buckets_ + quotas});
}

} // namespace upsweep::core
