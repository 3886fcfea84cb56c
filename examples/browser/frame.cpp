// A frame in a browser: culls splats by depth, sorts them back to front and sums their opacity.
// Upsweep's calls are the same as anywhere else, but none of them waits.

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>
#include <vector>

#include "device.hpp"

using namespace upsweep;

namespace {

constexpr std::uint32_t count = 50'000;

void check_frame(const std::vector<float>& depth, const std::vector<float>& opacity,
                 std::span<const std::uint32_t> results) {
  std::vector<std::uint32_t> ids;
  double total = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (depth[i] >= 0.5F) continue;
    ids.push_back(i);
    total += opacity[i];
  }
  std::ranges::stable_sort(ids, std::greater{}, [&](std::uint32_t i) { return depth[i]; });
  check(results[0] == ids.size(), "the count is wrong");
  check(std::abs(std::bit_cast<float>(results[1]) / total - 1) < 1e-4, "the sum is wrong");
  check(std::ranges::equal(results.subspan(64, ids.size()), ids), "the draw order is wrong");
  std::printf("%u of %u splats are visible\n", results[0], count);
}

void frame(const Gpu& gpu) {
  std::mt19937 random{1};
  std::uniform_real_distribution<float> unit;
  std::vector<float> depth(count);
  std::vector<float> opacity(count);
  for (float& z : depth) z = unit(random);
  for (float& alpha : opacity) alpha = unit(random);

  // A call's own checks fail at once. What WebGPU finds, such as an error in a snippet, comes here.
  const auto on_late_error = [](const Error& error) { must(error); };
  const Context context{
      gpu.instance, gpu.device, {.adapter = adapter_facts(gpu.adapter)}, on_late_error};
  const auto cull = must(context.select({.type = f32, .predicate = "return x < 0.5;"}));
  const auto sort = must(context.sort({.key = f32, .value = u32, .order = Order::descending}));
  const auto sum = must(context.reduce({.type = f32,
                                        .transform = {.input = "u32", .body = "return opacity(x);"},
                                        .wgsl = {.buffers = {{"opacity", "f32"}}}}));

  WGPUBuffer live_depths = gpu.buffer(4 * count);
  WGPUBuffer results = gpu.buffer(256 + 4 * count);
  const GpuCount visible{results, 0, count};
  const View total{results, 4, 4};
  const View live_ids{results, 256};

  WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(gpu.device, nullptr);
  must(cull.record(encoder, {.input = gpu.upload(depth),
                             .count = count,
                             .output = live_depths,
                             .output_indices = live_ids,
                             .output_count = visible}));
  must(sort.record(encoder, {.keys = live_depths, .values = live_ids, .count = visible}));
  must(sum.record(encoder, {.input = live_ids,
                            .output = total,
                            .count = visible,
                            .wgsl = {.buffers = {gpu.upload(opacity)}}}));
  gpu.submit(encoder, results, [=](auto words) { check_frame(depth, opacity, words); });
}

} // namespace

int main() { open_gpu(frame); }
