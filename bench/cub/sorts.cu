// CUB's entry points for sorts, and for the work that CUB's users do with a sort.

#include <algorithm>

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_topk.cuh>
#include <cub/device/device_transform.cuh>
#include <cuda/iterator>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "baseline.hpp"

namespace upsweep::bench {
namespace {

using U32 = std::uint32_t;
using EntryPoints = std::vector<EntryPoint>;

/// Past this size, merging is far slower than a radix sort, and is not timed.
constexpr int most_to_merge = 1 << 20;

/// The two buffers that a sort alternates between. Copies share them.
template <class T> class SortBuffers {
public:
  explicit SortBuffers(const CudaColumn& input)
      : input_(input), sides_{input.like(), input.like()},
        pair_(std::make_shared<cub::DoubleBuffer<T>>(sides_[0].as<T>(), sides_[1].as<T>())) {}

  cub::DoubleBuffer<T>& pair() const { return *pair_; }
  const CudaColumn& result() const { return sides_[pair_->selector]; }
  void restore() const {
    pair_->selector = 0;
    sides_[0].assign(input_);
  }

private:
  CudaColumn input_;
  CudaColumn sides_[2];
  std::shared_ptr<cub::DoubleBuffer<T>> pair_;
};

template <class T> int end_bit(const Problem& p) {
  return static_cast<int>(p.entry.parameters.bits != 0 ? p.entry.parameters.bits : 8 * sizeof(T));
}

std::int64_t segments_of(const CudaColumn& offsets) {
  return static_cast<std::int64_t>(offsets.size() / 4) - 1;
}

/// A radix sort leaves no bucket offsets, so the host finds them, untimed.
void find_buckets(const Problem& p) {
  const U32 bins = p.entry.parameters.bins;
  const Column keys = p.out[0].download(), offsets = zeros(u32, bins + 1);
  for (const U32 key : keys.words()) ++offsets.words()[(key % bins) + 1];
  for (U32 bin = 0; bin < bins; ++bin) offsets.words()[bin + 1] += offsets.words()[bin];
  p.out[1].assign(CudaColumn{offsets});
}

template <class T> EntryPoints sort_keys(const Problem& p) {
  const SortBuffers<T> keys{p.in[0]};
  const auto restore = [=] { keys.restore(); };
  const auto finish = [=] {
    p.out[0].assign(keys.result());
    if (p.entry.work == Work::multisplit) find_buckets(p);
  };
  EntryPoints all{
      {CUB_CALL(DeviceRadixSort::SortKeys, keys.pair(), p.n, 0, end_bit<T>(p)), restore, finish}};
  if constexpr (sizeof(T) == 4) {
    if (p.entry.work == Work::segmented_sort) {
      const CudaColumn starts{p.entry.offsets(p.n)};
      return {{CUB_CALL(DeviceSegmentedSort::StableSortKeys, keys.pair(), p.n, segments_of(starts),
                        starts.as<int>(), starts.as<int>() + 1),
               restore, finish}};
    }
    if (p.n <= most_to_merge && p.entry.parameters.bits == 0) {
      all.push_back({CUB_CALL(DeviceMergeSort::StableSortKeys, keys.pair().Current(), p.n,
                              cuda::std::less<>{}),
                     restore, finish});
    }
  }
  return all;
}

/// An argsort is a sort of the keys with their indices, and a permutation is one of random keys.
template <class T> EntryPoints sort_pairs(const Problem& p) {
  const SortBuffers<T> keys{p.in.empty() ? CudaColumn{generate(u32, p.n, {})} : p.in[0]};
  const SortBuffers<U32> values{p.in.size() == 2 ? p.in[1] : CudaColumn{indices(p.n)}};
  const auto restore = [=] { keys.restore(), values.restore(); };
  const auto finish = [=] {
    if (p.out.size() == 2) p.out[0].assign(keys.result());
    p.out.back().assign(values.result());
  };
  EntryPoints all{
      {CUB_CALL(DeviceRadixSort::SortPairs, keys.pair(), values.pair(), p.n, 0, end_bit<T>(p)),
       restore, finish}};
  if constexpr (sizeof(T) == 4) {
    if (p.entry.work == Work::segmented_sort) {
      const CudaColumn starts{p.entry.offsets(p.n)};
      return {{CUB_CALL(DeviceSegmentedSort::StableSortPairs, keys.pair(), values.pair(), p.n,
                        segments_of(starts), starts.as<int>(), starts.as<int>() + 1),
               restore, finish}};
    }
    if (p.n <= most_to_merge && p.entry.parameters.bits == 0) {
      all.push_back({CUB_CALL(DeviceMergeSort::StableSortPairs, keys.pair().Current(),
                              values.pair().Current(), p.n, cuda::std::less<>{}),
                     restore, finish});
    }
  }
  return all;
}

struct Depth {
  __device__ std::uint16_t operator()(float4 at) const {
    const float depth = (at.x / 4) + (at.y / 8) + at.z;
    return static_cast<std::uint16_t>(fminf(fmaxf(depth * 256, 0), 65535));
  }
};

/// The indices that go in are made beforehand, untimed.
EntryPoints depth_argsort(const Problem& p) {
  using U16 = std::uint16_t;
  const CudaColumn depths{u16, static_cast<std::size_t>(p.n)}, sorted = depths.like();
  const CudaColumn order{indices(p.n)};
  return {{"DeviceTransform, DeviceRadixSort", [=](void* scratch, std::size_t& bytes) {
             if (scratch != nullptr) {
               require(cub::DeviceTransform::Transform(p.in[0].as<float4>(), depths.as<U16>(), p.n,
                                                       Depth{}));
             }
             return cub::DeviceRadixSort::SortPairs(scratch, bytes, depths.as<U16>(),
                                                    sorted.as<U16>(), order.as<U32>(),
                                                    p.out[0].as<U32>(), p.n);
           }}};
}

struct Masked {
  const float* logits;
  const U32* mask;
  __host__ __device__ float operator()(U32 i) const {
    const float logit = logits[i];
    return (mask[i / 32] >> (i % 32)) % 2 != 0 ? logit : -3e38F;
  }
};

/// DeviceTopK takes one row, and leaves its results in no order, so a sort of them follows.
template <class T> EntryPoints top_k(const Problem& p, auto input) {
  if (p.entry.parameters.row_length != 0) return {};
  const auto k = static_cast<int>(p.entry.k(p.n));
  const auto select_and = [&p, k, input](CudaColumn keys, CudaColumn order, EntryPoint sort) {
    return [=, &p](void* scratch, std::size_t& bytes) {
      namespace execution = cuda::execution;
      const auto unordered = execution::require(execution::determinism::not_guaranteed,
                                                execution::output_ordering::unsorted);
      std::size_t select_bytes = bytes;
      require(cub::DeviceTopK::MaxPairs(scratch, select_bytes, input, keys.as<T>(),
                                        cuda::counting_iterator<U32>{0}, order.as<U32>(), p.n, k,
                                        unordered));
      require(sort.run(scratch, bytes));
      bytes = std::max(bytes, select_bytes);
      return cudaSuccess;
    };
  };
  const CudaColumn best = p.out[0].like(), places = p.out[1].like();
  T* keys = p.out[0].as<T>();
  U32* order = p.out[1].as<U32>();
  return {
      {"DeviceTopK, DeviceRadixSort",
       select_and(best, places,
                  {CUB_CALL(DeviceRadixSort::SortPairsDescending, best.as<T>(), keys,
                            places.as<U32>(), order, k)})},
      {"DeviceTopK, DeviceMergeSort", select_and(p.out[0], p.out[1],
                                                 {CUB_CALL(DeviceMergeSort::StableSortPairs, keys,
                                                           order, k, cuda::std::greater<>{})})}};
}

} // namespace

EntryPoints sort_entry_points(const Problem& p) {
  const Type type = p.entry.type;
  switch (p.entry.work) {
  case Work::sort_keys:
  case Work::segmented_sort:
  case Work::multisplit:
    if (type == u8) return sort_keys<std::uint8_t>(p);
    if (p.entry.parameters.pairs) return type == f32 ? sort_pairs<float>(p) : sort_pairs<U32>(p);
    if (size_of(type) == 2) return type == f16 ? sort_keys<__half>(p) : sort_keys<__nv_bfloat16>(p);
    if (size_of(type) == 8) return type == f64 ? sort_keys<double>(p) : sort_keys<std::uint64_t>(p);
    return type == f32 ? sort_keys<float>(p) : sort_keys<U32>(p);
  case Work::sort_pairs:
  case Work::argsort:
  case Work::permutation:
    if (type == i64) return sort_pairs<std::int64_t>(p);
    if (type == u64) return sort_pairs<std::uint64_t>(p);
    return type == f32 ? sort_pairs<float>(p) : sort_pairs<U32>(p);
  case Work::depth_argsort: return depth_argsort(p);
  case Work::top_k:
    return type == f32 ? top_k<float>(p, p.in[0].as<float>()) : top_k<U32>(p, p.in[0].as<U32>());
  case Work::masked_top_k:
    return top_k<float>(p,
                        cuda::transform_iterator{cuda::counting_iterator<U32>{0},
                                                 Masked{p.in[0].as<float>(), p.in[1].as<U32>()}});
  default: return {};
  }
}

} // namespace upsweep::bench
