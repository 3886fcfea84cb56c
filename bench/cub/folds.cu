// CUB's entry points for copies, scans, reductions, selections and histograms.

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/functional>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "baseline.hpp"

namespace upsweep::bench {
namespace {

using U32 = std::uint32_t;
using EntryPoints = std::vector<EntryPoint>;

struct Passes {
  template <class T> __device__ bool operator()(T x) const { return x % 2 == 1; }
  __device__ bool operator()(__half x) const { return x > __half{}; }
};

template <class T> EntryPoints select(const Problem& p) {
  return {{CUB_CALL(DeviceSelect::If, p.in[0].as<T>(), p.out[0].as<T>(), p.out[1].as<int>(), p.n,
                    Passes{})}};
}

template <class T> EntryPoints scan(const Problem& p) {
  return {{CUB_CALL(DeviceScan::InclusiveSum, p.in[0].as<T>(), p.out[0].as<T>(), p.n)}};
}

struct AddHalves {
  template <class A, class B> __host__ __device__ float operator()(A a, B b) const {
    return static_cast<float>(a) + static_cast<float>(b);
  }
};

template <class T, class Sum> EntryPoints sum(const Problem& p) {
  return {{CUB_CALL(DeviceReduce::Sum, p.in[0].as<T>(), p.out[0].as<Sum>(), p.n)}};
}

template <class T, class Level> EntryPoints histogram(const Problem& p, Level low, Level high) {
  return {{CUB_CALL(DeviceHistogram::HistogramEven, p.in[0].as<T>(), p.out[0].as<U32>(),
                    static_cast<int>(p.entry.parameters.bins + 1), low, high, p.n)}};
}

EntryPoint sum_by_key(CudaColumn keys, CudaColumn values, std::vector<CudaColumn> out, int n) {
  return {CUB_CALL(DeviceReduce::ReduceByKey, keys.as<U32>(), out[0].as<U32>(), values.as<float>(),
                   out[1].as<float>(), out[2].as<int>(), cuda::std::plus<>{}, n)};
}

/// The entry points that go by keys get each element's segment number for free.
EntryPoints segmented(const Problem& p) {
  const Column offsets = p.entry.offsets(p.n);
  const CudaColumn starts{offsets}, keys{segment_numbers(offsets)};
  float *in = p.in[0].as<float>(), *out = p.out[0].as<float>();
  if (p.entry.work == Work::segmented_scan) {
    return {{CUB_CALL(DeviceScan::InclusiveSumByKey, keys.as<U32>(), in, out, p.n)}};
  }
  const auto segments = static_cast<std::int64_t>(offsets.count() - 1);
  const auto row = static_cast<int>(p.entry.parameters.row_length);
  EntryPoints all{sum_by_key(keys, p.in[0], {keys.like(), p.out[0], {u32, 1}}, p.n)};
  all.push_back({CUB_CALL(DeviceSegmentedReduce::Sum, in, out, segments, starts.as<int>(),
                          starts.as<int>() + 1)});
  if (row != 0 && p.n % row == 0) {
    all.push_back({CUB_CALL(DeviceSegmentedReduce::Sum, in, out, segments, row)});
  }
  return all;
}

__global__ void nothing() {}

__global__ void sleep_for(unsigned microseconds) {
  constexpr unsigned nap = 20;
  for (unsigned slept = 0; slept < microseconds; slept += nap) __nanosleep(nap * 1000);
}

} // namespace

EntryPoints fold_entry_points(const Problem& p) {
  const Type type = p.entry.type;
  switch (p.entry.work) {
  case Work::copy:
    return {{"cudaMemcpyAsync", [&p](void* scratch, std::size_t&) {
               if (scratch != nullptr) p.out[0].assign(p.in[0]);
               return cudaSuccess;
             }}};
  case Work::scan:
    if (type == f64) return scan<double>(p);
    if (type == u8) {
      return {{CUB_CALL(DeviceScan::InclusiveScanInit, p.in[0].as<std::uint8_t>(),
                        p.out[0].as<U32>(), cuda::std::plus<>{}, U32{}, p.n)}};
    }
    if (type == bf16) {
      return {{CUB_CALL(DeviceScan::InclusiveScanInit, p.in[0].as<__nv_bfloat16>(),
                        p.out[0].as<float>(), AddHalves{}, 0.0F, p.n)}};
    }
    return type == f32 ? scan<float>(p) : type == i64 ? scan<std::int64_t>(p) : scan<U32>(p);
  case Work::reduce:
    if (type == f16) {
      return {{CUB_CALL(DeviceReduce::Reduce, p.in[0].as<__half>(), p.out[0].as<float>(), p.n,
                        AddHalves{}, 0.0F)}};
    }
    if (type == f64) return sum<double, double>(p);
    return type == u8 ? sum<std::uint8_t, U32>(p) : sum<U32, U32>(p);
  case Work::maximum:
    return {{CUB_CALL(DeviceReduce::Max, p.in[0].as<double>(), p.out[0].as<double>(), p.n)}};
  case Work::running_maximum:
    return {{CUB_CALL(DeviceScan::InclusiveScan, p.in[0].as<double>(), p.out[0].as<double>(),
                      cuda::maximum<>{}, p.n)}};
  case Work::argmax:
    return {{CUB_CALL(DeviceReduce::ArgMax, p.in[0].as<float>(), p.out[0].as<float>(),
                      p.out[0].as<int>() + 1, std::int64_t{p.n})}};
  case Work::histogram:
    // With millions of bins, CUB would keep a copy of them all for each thread block.
    if (type == i32) return {};
    return type == f32 ? histogram<float>(p, -1.0F, 1.0F) : histogram<std::uint8_t>(p, 0, 256);
  case Work::select:
    return type == u8 ? select<std::uint8_t>(p) : type == f16 ? select<__half>(p) : select<U32>(p);
  case Work::run_length:
    return {{CUB_CALL(DeviceRunLengthEncode::Encode, p.in[0].as<U32>(), p.out[0].as<U32>(),
                      p.out[1].as<int>(), p.out[2].as<int>(), p.n)}};
  case Work::segmented_sum:
  case Work::segmented_scan: return segmented(p);
  case Work::reduce_by_key: return {sum_by_key(p.in[0], p.in[1], p.out, p.n)};
  default: return {};
  }
}

void stall(unsigned microseconds) { sleep_for<<<1, 1>>>(microseconds); }
void idle() { nothing<<<1, 1>>>(); }

} // namespace upsweep::bench
