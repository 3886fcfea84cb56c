// Culls splats by depth, compacts them, sorts them back to front, sums their opacity and writes a
// draw's arguments, all in one encoder. The host learns how many were visible only at the end.

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <vector>

#include <upsweep/host/device.hpp>

#include "check.hpp"

using namespace upsweep;

int main() {
  constexpr std::uint32_t count = 50'000;
  constexpr std::array planes{0.25F, 0.75F};
  std::mt19937 random{1};
  std::uniform_real_distribution<float> unit;
  std::vector<float> depth(count);
  std::vector<float> opacity(count);
  for (float& z : depth) z = unit(random);
  for (float& alpha : opacity) alpha = unit(random);

  const auto device = must(host::Device::open());
  const Context& gpu = device.context();
  const auto cull = must(gpu.select({.type = f32,
                                     .predicate = "return x > u.near && x < u.far;",
                                     .wgsl = {.uniforms = "struct { near: f32, far: f32 }"}}));
  const auto sort = must(gpu.sort({.key = f32, .value = u32, .order = Order::descending}));
  const auto sum = must(gpu.reduce({.type = f32,
                                    .transform = {.input = "u32", .body = "return opacity(x);"},
                                    .wgsl = {.buffers = {{"opacity", "f32"}}}}));
  const auto draw = must(gpu.indirect({IndirectCommand::draw_instances}));

  const auto depths = must(device.upload(depth));
  const auto opacities = must(device.upload(opacity));
  const auto camera = must(device.upload(planes));
  const auto live_depths = must(device.buffer(depths.size()));
  const auto live_ids = must(device.buffer(depths.size()));
  const auto results = must(device.buffer(8));
  const auto draw_args = must(device.buffer(16));
  const GpuCount visible{results, 0, count};
  const View total = results.view(4);

  must(device.submit([&](WGPUCommandEncoder encoder) {
    must(cull.record(encoder, {.input = depths,
                               .count = count,
                               .output = live_depths,
                               .output_indices = live_ids,
                               .output_count = visible,
                               .wgsl = {.uniforms = camera}}));
    must(sort.record(encoder, {.keys = live_depths, .values = live_ids, .count = visible}));
    must(sum.record(
        encoder,
        {.input = live_ids, .output = total, .count = visible, .wgsl = {.buffers = {opacities}}}));
    must(draw.record(encoder, {.count = visible, .output = draw_args, .per_element = 4}));
  }));

  std::vector<std::uint32_t> ids;
  double expected = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (depth[i] <= planes[0] || depth[i] >= planes[1]) continue;
    ids.push_back(i);
    expected += opacity[i];
  }
  std::ranges::stable_sort(ids, std::greater{}, [&](std::uint32_t i) { return depth[i]; });
  const std::uint32_t instances = must(device.read<std::uint32_t>(draw_args, 4))[1];
  check(must(device.read<std::uint32_t>(live_ids, instances)) == ids, "the draw order is wrong");
  check(std::abs(must(device.read<float>(total, 1))[0] / expected - 1) < 1e-4, "the sum is wrong");
  std::printf("%u of %u splats are visible\n", instances, count);
}
