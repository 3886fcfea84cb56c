#include <cstdint>

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_select.cuh>

#include "baseline.hpp"
#include "checks.hpp"
#include "inputs.hpp"

namespace upsweep::bench {
namespace {

using U32 = std::uint32_t;

/// 32-bit counts give CUB's 32-bit offsets, which are its fastest.
int count_of(const Column& input) { return static_cast<int>(input.count()); }

/// The two buffers that a sort alternates between. Its input is the first.
template <class T> class SortBuffers {
public:
  explicit SortBuffers(const Column& input)
      : original_(input), sides_{{input.type(), input.count()}, {input.type(), input.count()}},
        pair_(std::make_shared<cub::DoubleBuffer<T>>(sides_[0].as<T>(), sides_[1].as<T>())) {}

  cub::DoubleBuffer<T>& pair() const { return *pair_; }
  Column download() const { return sides_[pair_->selector].download(); }
  void restore() const {
    pair_->selector = 0;
    sides_[0].assign(original_);
  }

private:
  CudaColumn original_;
  CudaColumn sides_[2];
  std::shared_ptr<cub::DoubleBuffer<T>> pair_;
};

CubCall copy(const Column& input) {
  const CudaColumn in{input}, out{input.type(), input.count()};
  return {[=](void* scratch, std::size_t&) {
            if (scratch != nullptr) out.assign(in);
            return cudaSuccess;
          },
          [=] { return check_copy(input, out.download()); }};
}

template <class T> CubCall scan(const Column& input) {
  const CudaColumn in{input}, out{input.type(), input.count()};
  return {[=](void* scratch, std::size_t& bytes) {
            return cub::DeviceScan::InclusiveSum(scratch, bytes, in.as<T>(), out.as<T>(),
                                                 count_of(input));
          },
          [=] { return check_scan(input, out.download()); }};
}

CubCall reduce(const Column& input) {
  const CudaColumn in{input}, total{Type::u32, 1};
  return {[=](void* scratch, std::size_t& bytes) {
            return cub::DeviceReduce::Sum(scratch, bytes, in.as<U32>(), total.as<U32>(),
                                          count_of(input));
          },
          [=] { return check_sum(input, total.download()); }};
}

template <class T, int Bits = 8 * sizeof(T)> CubCall sort_keys(const Column& input) {
  const SortBuffers<T> keys{input};
  return {[=](void* scratch, std::size_t& bytes) {
            return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys.pair(), count_of(input), 0,
                                                  Bits);
          },
          [=] { return check_sorted(input, keys.download(), Bits); }, [=] { keys.restore(); }};
}

template <class T, int Bits> CubCall sort_pairs(const Column& input) {
  const SortBuffers<T> keys{input};
  const SortBuffers<U32> values{indices(input.count())};
  return {[=](void* scratch, std::size_t& bytes) {
            return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.pair(), values.pair(),
                                                   count_of(input), 0, Bits);
          },
          [=] { return check_pairs(input, keys.download(), values.download(), Bits); },
          [=] {
            keys.restore();
            values.restore();
          }};
}

CubCall segmented_sort(const Column& input) {
  const Column offsets = segment_offsets(input.count(), 2000);
  const CudaColumn starts{offsets};
  const SortBuffers<U32> keys{input};
  return {[=](void* scratch, std::size_t& bytes) {
            return cub::DeviceSegmentedSort::StableSortKeys(scratch, bytes, keys.pair(),
                                                            count_of(input), count_of(offsets) - 1,
                                                            starts.as<int>(), starts.as<int>() + 1);
          },
          [=] { return check_segments(input, offsets, keys.download()); }, [=] { keys.restore(); }};
}

struct IsOdd {
  __host__ __device__ bool operator()(U32 x) const { return x % 2 == 1; }
};

CubCall select_half(const Column& input) {
  const CudaColumn in{input}, out{Type::u32, input.count()}, count{Type::u32, 1};
  return {[=](void* scratch, std::size_t& bytes) {
            return cub::DeviceSelect::If(scratch, bytes, in.as<U32>(), out.as<U32>(),
                                         count.as<int>(), count_of(input), IsOdd{});
          },
          [=] { return check_odd_selected(input, out.download(), count.download()); }};
}

CubCall histogram(const Column& input) {
  constexpr int bin_count = 256;
  const CudaColumn in{input}, bins{Type::u32, bin_count};
  return {[=](void* scratch, std::size_t& bytes) {
            return cub::DeviceHistogram::HistogramEven(scratch, bytes, in.as<float>(),
                                                       bins.as<U32>(), bin_count + 1, -1.0F, 1.0F,
                                                       count_of(input));
          },
          [=] { return check_histogram(input, bins.download()); }};
}

CubCall run_length(const Column& input) {
  const CudaColumn in{input}, count{Type::u32, 1};
  const CudaColumn values{Type::u32, input.count()}, lengths{Type::u32, input.count()};
  return {
      [=](void* scratch, std::size_t& bytes) {
        return cub::DeviceRunLengthEncode::Encode(scratch, bytes, in.as<U32>(), values.as<U32>(),
                                                  lengths.as<int>(), count.as<int>(),
                                                  count_of(input));
      },
      [=] { return check_runs(input, values.download(), lengths.download(), count.download()); }};
}

__global__ void nothing() {}

__global__ void sleep_for(unsigned microseconds) {
  constexpr unsigned nap = 20;
  for (unsigned slept = 0; slept < microseconds; slept += nap) __nanosleep(nap * 1000);
}

} // namespace

std::span<const CubCase> cub_cases() {
  static const CubCase cases[] = {
      {"copy", Type::u32, copy},
      {"scan-u32", Type::u32, scan<U32>},
      {"scan-f32", Type::f32, scan<float>},
      {"reduce-u32", Type::u32, reduce},
      {"sort-keys-u32", Type::u32, sort_keys<U32>},
      {"sort-keys-8bit", Type::u32, sort_keys<U32, 8>},
      {"sort-keys-f32", Type::f32, sort_keys<float>},
      {"sort-keys-u64", Type::u64, sort_keys<std::uint64_t>},
      {"sort-pairs-u32", Type::u32, sort_pairs<U32, 32>},
      {"sort-pairs-f32", Type::f32, sort_pairs<float, 32>},
      {"sort-pairs-16bit", Type::u32, sort_pairs<U32, 16>},
      {"segmented-sort", Type::u32, segmented_sort},
      {"select-half", Type::u32, select_half},
      {"histogram-f32", Type::f32, histogram},
      {"run-length", Type::u32, run_length},
  };
  return cases;
}

void stall(unsigned microseconds) { sleep_for<<<1, 1>>>(microseconds); }
void idle() { nothing<<<1, 1>>>(); }

} // namespace upsweep::bench
