// Times CUB for bench/compare.py, and speaks the line protocol of `upsweep bench --serve`:
//
//   echo "sort-pairs-u32 1048576 uniform" | cub_baseline
//
// With --blocks, it uses the block layer in place of the device calls.

#include <algorithm>
#include <array>
#include <chrono>
#include <iostream>
#include <optional>
#include <string>

#include <cub/version.cuh>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "baseline.hpp"
#include "input_file.hpp"

namespace upsweep::bench {
namespace {

using namespace std::chrono_literals;
using Json = nlohmann::json;

template <class T> T must(Result<T> result) {
  if (!result) throw std::runtime_error{result.error().message};
  return *std::move(result);
}

/// The median microseconds between two events around `work`, over batches that fill `duration`. A
/// batch waits behind a stall until it is enqueued, so the host's launch costs are not timed.
double median_span(std::chrono::milliseconds duration, const auto& restore, const auto& work) {
  static const auto batch = [] {
    std::array<std::array<cudaEvent_t, 2>, 12> pairs{};
    for (auto& pair : pairs) {
      for (cudaEvent_t& event : pair) require(cudaEventCreate(&event));
    }
    return pairs;
  }();
  std::vector<float> milliseconds;
  const auto deadline = std::chrono::steady_clock::now() + duration;
  while (milliseconds.empty() || std::chrono::steady_clock::now() < deadline) {
    stall(1000);
    for (const auto& [begin, end] : batch) {
      restore();
      require(cudaEventRecord(begin));
      work();
      require(cudaEventRecord(end));
    }
    require(cudaDeviceSynchronize());
    for (const auto& [begin, end] : batch) {
      require(cudaEventElapsedTime(&milliseconds.emplace_back(), begin, end));
    }
  }
  std::ranges::sort(milliseconds);
  return milliseconds[milliseconds.size() / 2] * 1000.0;
}

/// Takes off what a pair of events costs by itself, as upsweep::host::benchmark does for a pass.
double without_timer(double span) {
  const auto kernels = [](int count) {
    return median_span(
        0ms, [] {},
        [count] {
          for (int i = 0; i < count; ++i) idle();
        });
  };
  const double one = kernels(1);
  const double kernel = (kernels(9) - one) / 8;
  if (kernel <= 0 || kernel >= one) return span;
  return std::max(span - (one - kernel), std::min(span, kernel));
}

/// A request's entry points, each of which has given the right result.
class Prepared {
public:
  Prepared(const std::string& line, bool blocks) {
    Task task = must(parse_request(line));
    task.layout = {};
    const Job job = must(load_job(task));
    problem_ = {task.entry, static_cast<int>(task.count)};
    for (const Array& array : job.arrays) {
      if (array.contents) problem_.in.emplace_back(*array.contents);
      if (array.is_result) problem_.out.emplace_back(array.type, array.count);
    }
    if (blocks) entry_points_ = block_entry_points(problem_);
    for (const auto find : {sort_entry_points, fold_entry_points, paired_entry_points}) {
      if (!blocks && entry_points_.empty()) entry_points_ = find(problem_);
    }
    for (const EntryPoint& entry : entry_points_) {
      std::size_t bytes = 0;
      require(entry.run(nullptr, bytes));
      if (bytes > scratch_.size()) scratch_ = CudaColumn{u8, bytes};
    }
    for (const EntryPoint& entry : entry_points_) validate(entry, job);
  }

  /// Times them all, and answers with the fastest.
  Json time() const {
    if (entry_points_.empty()) return {{"skipped", "CUB has no entry point for it"}};
    std::vector<std::pair<double, std::string>> times;
    for (const EntryPoint& entry : entry_points_) {
      median_span(20ms, entry.restore, [&] { run(entry); });
      times.emplace_back(median_span(10ms, entry.restore, [&] { run(entry); }), entry.name);
    }
    const auto [span, name] = std::ranges::min(times);
    return {{"resident_us", without_timer(span)}, {"raw_us", span}, {"entry_point", name}};
  }

private:
  void run(const EntryPoint& entry) const {
    std::size_t bytes = scratch_.size();
    require(entry.run(scratch_.as<void>(), bytes));
  }

  void validate(const EntryPoint& entry, const Job& job) const {
    for (const CudaColumn& out : problem_.out) require(cudaMemset(out.as<void>(), 0, out.size()));
    entry.restore();
    run(entry);
    entry.finish();
    std::vector<Column> results;
    for (const CudaColumn& result : problem_.out) results.push_back(result.download());
    const Status right = job.check(results, Ties::any);
    if (!right) throw std::runtime_error{entry.name + (": " + right.error().message)};
  }

  Problem problem_;
  std::vector<EntryPoint> entry_points_;
  CudaColumn scratch_{u8, 0};
};

void answer(const Json& reply) { std::cout << reply << '\n' << std::flush; }

void serve(bool blocks) {
  cudaDeviceProp device{};
  require(cudaGetDeviceProperties(&device, 0));
  require(cudaSetDevice(0));
  Json greeting{{"device", std::string{device.name}},
                {"version", fmt::format("CUB {}.{}.{}", CUB_MAJOR_VERSION, CUB_MINOR_VERSION,
                                        CUB_SUBMINOR_VERSION)}};
  for (const Case& entry : all_cases()) greeting["cases"].push_back(entry.name);
  answer(greeting);

  std::optional<Prepared> prepared;
  for (std::string line, last; std::getline(std::cin, line); last = line) {
    try {
      if (!prepared || line != last) prepared.emplace(line, blocks);
      answer(prepared->time());
    } catch (const std::exception& error) {
      // After a fault in a kernel, CUDA refuses all further work, and the program has to end.
      require(cudaDeviceSynchronize());
      cudaGetLastError();
      answer({{"error", error.what()}});
    }
  }
}

} // namespace
} // namespace upsweep::bench

int main(int count, char** words) {
  try {
    upsweep::bench::serve(count > 1 && std::string_view{words[1]} == "--blocks");
  } catch (const std::exception& error) {
    std::cerr << "cub_baseline: " << error.what() << '\n';
    return 1;
  }
}
