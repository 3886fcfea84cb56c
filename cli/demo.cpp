// A frame of a splat renderer: sort points from back to front, then scan the number of screen
// tiles that each covers, to find where its entries go in a list of them all.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>
#include <vector>

#include <fmt/format.h>

#include "progress.hpp"
#include "requests.hpp"
#include "upsweep/host/benchmark.hpp"

namespace upsweep::cli {
namespace {

using host::Microseconds;
using Words = std::vector<std::uint32_t>;

struct Cloud {
  std::vector<float> depths;
  Words tiles;
};

/// Points scattered about a trefoil knot, as a camera on the z axis sees them.
Cloud make_cloud(std::uint32_t points) {
  std::mt19937 random{points};
  std::uniform_real_distribution<float> along{0, 2 * std::numbers::pi_v<float>};
  std::normal_distribution<float> scatter{0, 0.2F};
  Cloud cloud;
  for (std::uint32_t i = 0; i < points; ++i) {
    const float t = along(random);
    const float x = std::sin(t) + 2 * std::sin(2 * t) + scatter(random);
    const float y = std::cos(t) - 2 * std::cos(2 * t) + scatter(random);
    const float z = std::sin(3 * t) + scatter(random);
    const float depth = std::hypot(x, y, z - 5);
    cloud.depths.push_back(depth);
    cloud.tiles.push_back(static_cast<std::uint32_t>(std::ceil(200 / (depth * depth))));
  }
  return cloud;
}

struct Frame {
  Words sorted_tiles;
  Words offsets;
  Microseconds sort_time{};
  Microseconds scan_time{};
};

template <class Work> Microseconds time(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::steady_clock::now() - start;
}

Frame on_cpu(const Cloud& cloud) {
  std::vector<std::pair<float, std::uint32_t>> points(cloud.depths.size());
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = {cloud.depths[i], cloud.tiles[i]};
  Frame frame{Words(points.size()), Words(points.size())};
  frame.sort_time = time(
      [&] { std::ranges::stable_sort(points, [](auto a, auto b) { return a.first > b.first; }); });
  Words& tiles = frame.sorted_tiles;
  std::ranges::transform(points, tiles.begin(), [](auto point) { return point.second; });
  frame.scan_time =
      time([&] { std::exclusive_scan(tiles.begin(), tiles.end(), frame.offsets.begin(), 0U); });
  return frame;
}

/// Times a call, and reads the words that it leaves in `output`.
template <class Args>
Status measure(const host::Device& device, const Result<Primitive<Args>>& primitive,
               const Args& args, const View& output, Microseconds& median, Words& result) {
  const auto call = primitive ? primitive->bind(args) : primitive.error();
  const auto timing = call ? host::benchmark(device, *call, {.kernels = false}) : call.error();
  if (!timing) return timing.error();
  median = timing->median;
  return device.read(output, std::span{result});
}

Result<Frame> on_gpu(const host::Device& device, const Cloud& cloud) {
  const std::size_t count = cloud.depths.size();
  const std::size_t bytes = count * sizeof(std::uint32_t);
  const Result<host::DeviceBuffer> buffers[] = {device.upload(cloud.depths),
                                                device.upload(cloud.tiles), device.buffer(bytes),
                                                device.buffer(bytes), device.buffer(bytes)};
  for (const auto& buffer : buffers) {
    if (!buffer) return buffer.error();
  }
  const auto& [depths, tiles, sorted_depths, sorted_tiles, offsets] = buffers;

  Frame frame{Words(count), Words(count)};
  const Context& gpu = device.context();
  Status ok = measure(device, gpu.sort({.key = f32, .value = u32, .order = Order::descending}),
                      {.keys = *depths,
                       .values = *tiles,
                       .count = count,
                       .output_keys = *sorted_depths,
                       .output_values = *sorted_tiles},
                      *sorted_tiles, frame.sort_time, frame.sorted_tiles);
  if (!ok) return ok.error();
  ok = measure(device, gpu.scan({.type = u32, .exclusive = true}),
               {.input = *sorted_tiles, .output = *offsets, .count = count}, *offsets,
               frame.scan_time, frame.offsets);
  if (!ok) return ok.error();
  return frame;
}

} // namespace

Status run(const DemoRequest& request, const GlobalOptions& options) {
  const auto device = open_device(options);
  if (!device) return device.error();
  fmt::print("Device: {} ({}, {})\n", device->facts().device, device->info().backend,
             device->context().subgroups() ? "with subgroups" : "without subgroups");
  fmt::print("Sorting {} points by depth, then scanning the tiles that each covers.\n\n",
             request.points);
  std::fflush(stdout);

  const Cloud cloud = with_progress("making points", [&] { return make_cloud(request.points); });
  const auto gpu = with_progress("timing the device", [&] { return on_gpu(*device, cloud); });
  if (!gpu) return gpu.error();
  const Frame cpu = with_progress("timing the CPU", [&] { return on_cpu(cloud); });
  if (gpu->sorted_tiles != cpu.sorted_tiles) {
    return Error{ErrorCode::device, "the device's sort differs from std::stable_sort"};
  }
  if (gpu->offsets != cpu.offsets) {
    return Error{ErrorCode::device, "the device's scan differs from std::exclusive_scan"};
  }

  const auto row = [](const char* step, Microseconds on_device, Microseconds on_host) {
    fmt::print("{:<6}{:>13.3f} ms{:>13.3f} ms\n", step, on_device.count() / 1000,
               on_host.count() / 1000);
  };
  fmt::print("{:<6}{:>16}{:>16}\n", "", "on the device", "one CPU core");
  row("sort", gpu->sort_time, cpu.sort_time);
  row("scan", gpu->scan_time, cpu.scan_time);
  fmt::print("\nBoth results match the C++ standard library's: {} tiles in all.\n",
             gpu->offsets.back() + gpu->sorted_tiles.back());
  return {};
}

} // namespace upsweep::cli
