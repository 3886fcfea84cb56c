// Kernels that give each row to one thread block, and call CUB's block layer. A thread loads and
// stores neighbouring elements by vectors, as in bench/workgroup.py.

#include <type_traits>

#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

#include "baseline.hpp"

namespace upsweep::bench {
namespace {

using U32 = std::uint32_t;
using EntryPoints = std::vector<EntryPoint>;

template <int Threads, class T, int Items> __device__ void load(T* rows, T (&items)[Items]) {
  cub::LoadDirectBlockedVectorized(threadIdx.x, rows + (blockIdx.x * Threads * Items), items);
}

template <int Threads, class T, int Items> __device__ void store(T* rows, T (&items)[Items]) {
  cub::StoreDirectBlockedVectorized(threadIdx.x, rows + (blockIdx.x * Threads * Items), items);
}

template <int Threads, int Items, cub::BlockReduceAlgorithm Algorithm>
__global__ __launch_bounds__(Threads) void sum(float* in, float* out, U32*) {
  float items[Items];
  load<Threads>(in, items);
  const float total = cub::BlockReduce<float, Threads, Algorithm>{}.Sum(items);
  if (threadIdx.x == 0) out[blockIdx.x] = total;
}

template <int Threads, int Items, cub::BlockScanAlgorithm Algorithm>
__global__ __launch_bounds__(Threads) void scan(float* in, float* out, U32*) {
  float items[Items];
  load<Threads>(in, items);
  cub::BlockScan<float, Threads, Algorithm>{}.InclusiveSum(items, items);
  store<Threads>(out, items);
}

/// A radix sort by digits of so many bits, or for zero a merge sort.
template <class T, bool Pairs, int Threads, int Items, int Bits>
__global__ __launch_bounds__(Threads) void sort(T* in, T* out, U32* order) {
  using Value = std::conditional_t<Pairs, U32, cub::NullType>;
  T keys[Items];
  Value values[Items];
  load<Threads>(in, keys);
  if constexpr (Pairs) {
    for (int k = 0; k < Items; ++k)
      values[k] = (((blockIdx.x * Threads) + threadIdx.x) * Items) + k;
  }
  if constexpr (Bits == 0) {
    cub::BlockMergeSort<T, Threads, Items, Value>{}.StableSort(keys, values, cuda::std::less<>{});
  } else {
    cub::BlockRadixSort<T, Threads, Items, Value, Bits>{}.Sort(keys, values);
  }
  store<Threads>(out, keys);
  if constexpr (Pairs) store<Threads>(order, values);
}

/// Adds the entry points of one shape, if that is a row.
template <int Threads, int Items> struct Shape {
  const Problem& p;
  EntryPoints& all;

  template <class T> void add(const char* name, void (*kernel)(T*, T*, U32*)) const {
    constexpr int row = Threads * Items;
    if (p.entry.parameters.row_length != row || p.n % row != 0) return;
    all.push_back(direct(name, [kernel, &p = p] {
      kernel<<<p.n / row, Threads>>>(p.in[0].as<T>(), p.out[0].as<T>(), p.out.back().as<U32>());
    }));
  }

  template <class T, bool Pairs> void add_sorts() const {
    add("BlockMergeSort", sort<T, Pairs, Threads, Items, 0>);
    add("BlockRadixSort", sort<T, Pairs, Threads, Items, 4>);
    add("BlockRadixSort", sort<T, Pairs, Threads, Items, 5>);
    if constexpr (Threads <= 256) add("BlockRadixSort", sort<T, Pairs, Threads, Items, 6>);
  }

  void add_all() const {
    if (p.entry.work == Work::segmented_sum) {
      add("BlockReduce", sum<Threads, Items, cub::BLOCK_REDUCE_WARP_REDUCTIONS>);
      add("BlockReduce", sum<Threads, Items, cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>);
    } else if (p.entry.work == Work::segmented_scan) {
      add("BlockScan", scan<Threads, Items, cub::BLOCK_SCAN_WARP_SCANS>);
      add("BlockScan", scan<Threads, Items, cub::BLOCK_SCAN_RAKING_MEMOIZE>);
    } else if (p.entry.work == Work::segmented_sort && p.entry.parameters.pairs) {
      p.entry.type == f32 ? add_sorts<float, true>() : add_sorts<U32, true>();
    } else if (p.entry.work == Work::segmented_sort) {
      p.entry.type == f32 ? add_sorts<float, false>() : add_sorts<U32, false>();
    }
  }
};

} // namespace

EntryPoints block_entry_points(const Problem& p) {
  EntryPoints all;
  Shape<256, 4>{p, all}.add_all();
  Shape<128, 8>{p, all}.add_all();
  Shape<64, 16>{p, all}.add_all();
  Shape<32, 32>{p, all}.add_all();
  Shape<512, 8>{p, all}.add_all();
  Shape<256, 16>{p, all}.add_all();
  Shape<128, 32>{p, all}.add_all();
  return all;
}

} // namespace upsweep::bench
