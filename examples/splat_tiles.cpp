// The tile stage of a splat renderer: for each tile of the screen, the splats that touch it,
// nearest first. Only the GPU knows how many splats there are, and how many pairs of a splat and a
// tile.

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include <upsweep/host/device.hpp>

#include "check.hpp"

using namespace upsweep;

/// A projected splat: the rectangle of tiles that it touches, and a depth of 16 bits.
struct Splat {
  std::uint32_t left, top, width, height, depth;
};

constexpr std::uint32_t columns = 40;
constexpr std::uint32_t rows = 24;
constexpr std::uint32_t tiles = columns * rows;
constexpr std::uint32_t most_splats = 5000;
constexpr std::uint32_t most_pairs = 100'000;

int main() {
  // Most splats are small, some are off the screen, and a few are as large as they can be.
  std::mt19937 random{1};
  const auto below = [&](std::uint32_t limit) {
    return static_cast<std::uint32_t>(random() % limit);
  };
  std::vector<Splat> scene(most_splats);
  for (Splat& s : scene) {
    const std::uint32_t size = below(100) == 0 ? columns : below(5);
    s = {below(columns), below(rows), 0, 0, below(65'536)};
    s.width = std::min(size, columns - s.left);
    s.height = std::min(size, rows - s.top);
  }
  constexpr std::uint32_t visible = 4321;

  const auto device = must(host::Device::open());
  const Context& gpu = device.context();
  const auto words = [&](std::uint32_t count) {
    return must(device.buffer(std::uint64_t{count} * 4));
  };
  const auto splats = must(device.upload(scene));
  const auto counters = must(device.upload(std::array{visible, 0U}));
  const auto ids = words(most_pairs);
  const auto keys = words(most_pairs);
  const auto first_keys = words(tiles + 1);
  const auto starts = words(tiles + 1);
  const GpuCount splat_count{counters, 0};
  const GpuCount pairs{counters, 4};

  const char* splat = "struct { left: u32, top: u32, width: u32, height: u32, depth: u32 }";
  const auto pair_up = must(gpu.expand({.transform = {splat, "return x.width * x.height;"}}));
  const auto make_keys = must(gpu.transform(
      {.inputs = {{"id"}, {"rank"}},
       .body = "let s = splat(id);\n"
               "let tile = (s.top + rank / s.width) * COLUMNS + s.left + rank % s.width;\n"
               "return (tile << 16u) | s.depth;",
       .wgsl = {.declarations = "const COLUMNS = " + std::to_string(columns) + ";",
                .buffers = {{"splat", splat}}}}));
  const auto sort = must(gpu.sort({.value = u32}));
  const auto make_first_keys = must(gpu.transform({.body = "return i << 16u;"}));
  const auto find_starts = must(gpu.search({}));
  const BoundCall frame[] = {
      must(pair_up.bind({.counts = splats,
                         .count = splat_count,
                         .output_sources = ids,
                         .output_ranks = keys,
                         .output_count = pairs})),
      must(make_keys.bind(
          {.inputs = {ids, keys}, .output = keys, .count = pairs, .wgsl = {.buffers = {splats}}})),
      must(sort.bind({.keys = keys, .values = ids, .count = pairs, .bits = BitRange{0, 26}})),
      must(make_first_keys.bind({.output = first_keys, .count = tiles + 1})),
      must(find_starts.bind({.keys = keys,
                             .count = pairs,
                             .queries = first_keys,
                             .query_count = tiles + 1,
                             .output = starts})),
  };
  must(device.submit([&](WGPUCommandEncoder encoder) {
    for (const BoundCall& call : frame) call.record(encoder);
  }));

  // Tile t draws the splats ids[i] for i from starts[t] up to starts[t + 1].
  const auto offsets = must(device.read<std::uint32_t>(starts, tiles + 1));
  const auto lists = must(device.read<std::uint32_t>(ids, offsets.back()));
  for (std::uint32_t tile = 0; tile < tiles; ++tile) {
    std::vector<std::uint32_t> expected;
    for (std::uint32_t id = 0; id < visible; ++id) {
      const Splat& s = scene[id];
      if (tile % columns - s.left < s.width && tile / columns - s.top < s.height)
        expected.push_back(id);
    }
    std::ranges::stable_sort(expected, {}, [&](std::uint32_t id) { return scene[id].depth; });
    check(std::equal(expected.begin(), expected.end(), lists.begin() + offsets[tile],
                     lists.begin() + offsets[tile + 1]),
          "a tile has the wrong splats");
  }
  std::printf("%u splats touch %u tiles %u times\n", visible, tiles, offsets.back());
}
