// Drops dead particles and groups the living by grid cell, for a neighbour search. The number of
// particles lives on the GPU, so the same bound calls serve every frame.

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include <upsweep/host/device.hpp>

#include "check.hpp"

using namespace upsweep;

struct Particle {
  float x, y, dies_at;
  bool operator==(const Particle&) const = default;
};

constexpr std::uint32_t capacity = 20'000;
constexpr std::uint32_t cells = 32 * 32;

std::uint32_t cell_of(const Particle& p) {
  return static_cast<std::uint32_t>(p.y) * 32 + static_cast<std::uint32_t>(p.x);
}

int main() {
  std::mt19937 random{1};
  std::uniform_real_distribution<float> within{0, 31.9F};
  std::vector<Particle> expected(capacity);
  for (Particle& p : expected) p = {within(random), within(random), within(random)};

  const auto device = must(host::Device::open());
  const auto particles = must(device.upload(expected));
  const auto counter = must(device.upload(std::array{capacity}));
  const auto clock = must(device.buffer(sizeof(float)));
  const auto order = must(device.buffer(capacity * sizeof(std::uint32_t)));
  const auto starts = must(device.buffer((cells + 1) * sizeof(std::uint32_t)));
  const GpuCount alive{counter};

  const char* particle = "struct { x: f32, y: f32, dies_at: f32 }";
  const auto reap = must(device.context().select(
      {.element = particle, .predicate = "return x.dies_at > u;", .wgsl = {.uniforms = "f32"}}));
  const auto group = must(device.context().multisplit(
      {.output = SortOutput::indices,
       .binning = Binning::function,
       .function = {.input = particle, .body = "return u32(x.y) * 32u + u32(x.x);"}}));
  const BoundCall frame[] = {
      must(reap.bind({.input = particles,
                      .count = alive,
                      .output = particles,
                      .output_count = alive,
                      .wgsl = {.uniforms = clock}})),
      must(group.bind({.keys = particles,
                       .count = alive,
                       .bins = {.count = cells},
                       .output_indices = order,
                       .output_offsets = starts})),
  };

  for (const float now : {5.0F, 15.0F, 25.0F}) {
    must(device.write(clock, std::array{now}));
    must(device.submit([&](WGPUCommandEncoder encoder) {
      for (const BoundCall& call : frame) call.record(encoder);
    }));
    std::erase_if(expected, [&](const Particle& p) { return p.dies_at <= now; });
  }

  // Cell c holds particles[order[i]] for i from starts[c] up to starts[c + 1].
  const auto offsets = must(device.read<std::uint32_t>(starts, cells + 1));
  const auto living = must(device.read<Particle>(particles, offsets.back()));
  const auto indices = must(device.read<std::uint32_t>(order, offsets.back()));
  check(living == expected, "the wrong particles survived");
  std::ranges::stable_sort(expected, {}, cell_of);
  for (std::uint32_t i = 0; i < indices.size(); ++i) {
    const std::uint32_t cell = cell_of(expected[i]);
    check(living[indices[i]] == expected[i] && offsets[cell] <= i && i < offsets[cell + 1],
          "a particle is in the wrong cell");
  }
  std::printf("%zu particles live in %u cells\n", living.size(), cells);
}
