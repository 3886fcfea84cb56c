// CUB's and Thrust's entry points for searches, merges, expansions, scatters and transforms.

#include <cub/device/device_copy.cuh>
#include <cub/device/device_for.cuh>
#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_transform.cuh>
#include <thrust/binary_search.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/sequence.h>
#include <thrust/system/cuda/execution_policy.h>

#include "baseline.hpp"

namespace upsweep::bench {
namespace {

using U32 = std::uint32_t;
using EntryPoints = std::vector<EntryPoint>;
using Less = cuda::std::less<>;

int length(const CudaColumn& words) { return static_cast<int>(words.size() / 4); }

EntryPoints search(const Problem& p) {
  if (p.entry.parameters.row_length != 0) return {};
  return {direct("thrust::lower_bound", [&p] {
    const float *keys = p.in[0].as<float>(), *queries = p.in[1].as<float>();
    thrust::lower_bound(thrust::cuda::par_nosync, keys, keys + p.n, queries, queries + p.n,
                        p.out[0].as<U32>());
  })};
}

EntryPoints merge(const Problem& p) {
  const int first = length(p.in[0]);
  U32 *keys = p.in[0].as<U32>(), *others = p.in[1].as<U32>(), *out = p.out[0].as<U32>();
  if (!p.entry.parameters.pairs)
    return {{CUB_CALL(DeviceMerge::MergeKeys, keys, first, others, p.n - first, out)}};
  return {{CUB_CALL(DeviceMerge::MergePairs, keys, p.in[2].as<U32>(), first, others,
                    p.in[3].as<U32>(), p.n - first, out, p.out[1].as<U32>())}};
}

EntryPoints merge_sort(const Problem& p) {
  U32 *keys = p.in[0].as<U32>(), *out = p.out[0].as<U32>();
  if (!p.entry.parameters.pairs)
    return {{CUB_CALL(DeviceMergeSort::StableSortKeysCopy, keys, out, p.n, Less{})}};
  return {{CUB_CALL(DeviceMergeSort::SortPairsCopy, keys, p.in[1].as<U32>(), out,
                    p.out[1].as<U32>(), p.n, Less{})}};
}

struct Repeated {
  __host__ __device__ auto operator()(int value) const {
    return thrust::constant_iterator<int>{value};
  }
};
struct Placed {
  int* output;
  __host__ __device__ int* operator()(int offset) const { return output + offset; }
};

/// The run-length decoding that CUB's manual gives for DeviceCopy.
EntryPoints expand(const Problem& p) {
  const int sources = length(p.in[0]);
  int* counts = p.in[0].as<int>();
  const auto values = thrust::make_transform_iterator(p.in[1].as<int>(), Repeated{});
  return {
      {"DeviceScan, DeviceCopy::Batched",
       [=, offsets = p.in[0].like(), out = p.out[0].as<int>()](void* scratch, std::size_t& bytes) {
         std::size_t scan_bytes = bytes;
         require(cub::DeviceScan::ExclusiveSum(scratch, scan_bytes, counts, offsets.as<int>(),
                                               sources));
         const cudaError_t status = cub::DeviceCopy::Batched(
             scratch, bytes, values,
             thrust::make_transform_iterator(offsets.as<int>(), Placed{out}), counts, sources);
         bytes = std::max(bytes, scan_bytes);
         return status;
       }}};
}

template <class T> struct AtomicAdd {
  const T* values;
  const int* indices;
  T* totals;
  __device__ void operator()(int i) const { atomicAdd(totals + indices[i], values[i]); }
};

/// Float sums differ from run to run here.
template <class T> EntryPoints scatter_add(const Problem& p) {
  return {direct("DeviceFor::Bulk, atomicAdd", [&p] {
    require(cudaMemsetAsync(p.out[0].as<void>(), 0, p.out[0].size()));
    require(cub::DeviceFor::Bulk(
        p.n, AtomicAdd<T>{p.in[0].as<T>(), p.in[1].as<int>(), p.out[0].as<T>()}));
  })};
}

struct DoubledSum {
  __device__ float operator()(float x, float y) const { return (2 * x) + y; }
};

EntryPoints transform(const Problem& p) {
  return {direct("DeviceTransform::Transform", [&p] {
    require(
        cub::DeviceTransform::Transform(cuda::std::tuple{p.in[0].as<float>(), p.in[1].as<float>()},
                                        p.out[0].as<float>(), p.n, DoubledSum{}));
  })};
}

EntryPoints sequence(const Problem& p) {
  return {direct("thrust::sequence", [&p] {
    thrust::sequence(thrust::cuda::par_nosync, p.out[0].as<int>(), p.out[0].as<int>() + p.n);
  })};
}

} // namespace

EntryPoints paired_entry_points(const Problem& p) {
  switch (p.entry.work) {
  case Work::search: return search(p);
  case Work::merge: return merge(p);
  case Work::merge_sort: return merge_sort(p);
  case Work::expand: return expand(p);
  case Work::transform: return transform(p);
  case Work::sequence: return sequence(p);
  case Work::scatter_add:
  case Work::weighted_histogram:
    return p.entry.type == f32 ? scatter_add<float>(p) : scatter_add<int>(p);
  case Work::scan_by_key:
    return {{CUB_CALL(DeviceScan::InclusiveSumByKey, p.in[0].as<U32>(), p.in[1].as<float>(),
                      p.out[0].as<float>(), p.n)}};
  default: return {};
  }
}

} // namespace upsweep::bench
