// Breadth-first search of a graph in compressed sparse rows, in one submission. A level costs as
// much as its frontier has edges, however unevenly its vertices share them.

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include <upsweep/host/device.hpp>

#include "check.hpp"

using namespace upsweep;

using Words = std::vector<std::uint32_t>;

constexpr std::uint32_t vertices = 10'000;
constexpr std::uint32_t most_levels = 32; // Those after the last have an empty frontier.
constexpr std::uint32_t unreached = 0xff;

Words distances_on_cpu(const Words& offsets, const Words& targets) {
  Words distances(vertices, unreached);
  Words queue{0};
  distances[0] = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const std::uint32_t vertex = queue[next];
    for (std::uint32_t edge = offsets[vertex]; edge < offsets[vertex + 1]; ++edge) {
      if (distances[targets[edge]] != unreached) continue;
      distances[targets[edge]] = distances[vertex] + 1;
      queue.push_back(targets[edge]);
    }
  }
  return distances;
}

int main() {
  // A few vertices have most of the edges.
  std::mt19937 random{1};
  Words offsets{0};
  Words targets;
  for (std::uint32_t vertex = 0; vertex < vertices; ++vertex) {
    for (auto degree = vertex % 1000 == 0 ? 3000 : random() % 3; degree != 0; --degree)
      targets.push_back(random() % vertices);
    offsets.push_back(targets.size());
  }
  // The high byte of a vertex's claim is its level, and the rest is the edge of that level that won
  // it.
  Words first_claims(vertices, ~0U);
  first_claims[0] = 0;

  const auto device = must(host::Device::open());
  const Context& gpu = device.context();
  const auto words = [&](std::size_t count) { return must(device.buffer(count * 4)); };
  const auto starts = must(device.upload(offsets));
  const auto ends_at = must(device.upload(targets));
  const auto claims = must(device.upload(first_claims));
  const auto frontier = words(vertices); // Zeros, so it starts with vertex 0.
  const auto counters = must(device.upload(std::array{1U, 0U}));
  const auto level = words(1);
  const auto owners = words(targets.size());
  const auto neighbours = words(targets.size());
  const GpuCount frontier_size{counters, 0};
  const GpuCount edges{counters, 4};

  const auto next_level =
      must(gpu.transform({.inputs = {{"level"}}, .body = "return level + 1u;"}));
  const auto list_edges =
      must(gpu.expand({.value = u32,
                       .transform = {.body = "return start(x + 1u) - start(x);"},
                       .wgsl = {.buffers = {{"start", "u32"}}}}));
  const auto follow =
      must(gpu.transform({.inputs = {{"owner"}, {"rank"}},
                          .body = "return end_at(start(owner) + rank);",
                          .wgsl = {.buffers = {{"start", "u32"}, {"end_at", "u32"}}}}));
  const auto claim = must(gpu.scatter_reduce({.op = Op::min,
                                              .transform = {.body = "return (u << 24u) | i;"},
                                              .wgsl = {.uniforms = "u32"}}));
  const auto keep_winners =
      must(gpu.select({.predicate = "return claim(x) == ((u << 24u) | i);",
                       .wgsl = {.uniforms = "u32", .buffers = {{"claim", "u32"}}}}));
  const BoundCall one_level[] = {
      must(next_level.bind({.inputs = {level}, .output = level, .count = 1})),
      must(list_edges.bind({.counts = frontier,
                            .values = frontier,
                            .count = frontier_size,
                            .output_ranks = neighbours,
                            .output_values = owners,
                            .output_count = edges,
                            .wgsl = {.buffers = {starts}}})),
      must(follow.bind({.inputs = {owners, neighbours},
                        .output = neighbours,
                        .count = edges,
                        .wgsl = {.buffers = {starts, ends_at}}})),
      must(claim.bind({.input = neighbours,
                       .indices = neighbours,
                       .output = claims,
                       .count = edges,
                       .wgsl = {level}})),
      must(keep_winners.bind({.input = neighbours,
                              .count = edges,
                              .output = frontier,
                              .output_count = frontier_size,
                              .wgsl = {level, {claims}}})),
  };
  must(device.submit([&](WGPUCommandEncoder encoder) {
    for (std::uint32_t turn = 0; turn < most_levels; ++turn) {
      for (const BoundCall& call : one_level) call.record(encoder);
    }
  }));

  Words distances = must(device.read<std::uint32_t>(claims, vertices));
  for (std::uint32_t& distance : distances) distance >>= 24U;
  check(distances == distances_on_cpu(offsets, targets), "a vertex has the wrong distance");
  std::erase(distances, unreached);
  std::printf("%zu vertices are within %u edges of the first\n", distances.size(),
              std::ranges::max(distances));
}
