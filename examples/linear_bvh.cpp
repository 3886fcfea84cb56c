// Builds a linear BVH. Sorting by Morton code puts neighbours in space side by side, and then each
// run of 8 boxes gets a parent: a segmented reduction for each level of the tree.

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include <upsweep/host/device.hpp>

#include "check.hpp"

using namespace upsweep;

struct Box { // Each vec3f takes 16 bytes.
  alignas(16) std::array<float, 3> low;
  alignas(16) std::array<float, 3> high;
};

/// Interleaves 10 bits of each coordinate, in [0, 1).
std::uint32_t morton(const Box& box) {
  std::uint32_t code = 0;
  for (std::uint32_t bit = 0; bit < 30; ++bit) {
    code |= (static_cast<std::uint32_t>(box.low[bit % 3] * 1024) >> (bit / 3) & 1U) << bit;
  }
  return code;
}

int main() {
  constexpr std::uint32_t leaves = 10'000;
  constexpr std::uint32_t fan_out = 8;
  std::mt19937 random{1};
  std::uniform_real_distribution<float> unit{0, 0.99F};
  std::vector<Box> boxes(leaves);
  std::vector<std::uint32_t> codes(leaves);
  for (Box& box : boxes) {
    for (int axis = 0; axis < 3; ++axis) box.high[axis] = (box.low[axis] = unit(random)) + 0.01F;
  }
  std::ranges::transform(boxes, codes.begin(), morton);

  const auto device = must(host::Device::open());
  const Monoid bounds{.type = "struct { low: vec3f, high: vec3f }",
                      .identity = "return Value(vec3f(3e38), vec3f(-3e38));",
                      .combine = "return Value(min(a.low, b.low), max(a.high, b.high));"};
  const auto sort = must(device.context().sort({.key = u32, .value = sizeof(Box)}));
  const auto merge = must(device.context().segmented_reduce({.monoid = bounds}));

  const auto keys = must(device.upload(codes));
  std::vector levels{must(device.upload(boxes))};
  must(device.submit([&](WGPUCommandEncoder encoder) {
    must(sort.record(
        encoder, {.keys = keys, .values = levels[0], .count = leaves, .bits = BitRange{0, 30}}));
    for (std::uint32_t nodes = leaves; nodes > 1; nodes = (nodes + fan_out - 1) / fan_out) {
      const auto parents = must(device.buffer((nodes + fan_out - 1) / fan_out * sizeof(Box)));
      must(merge.record(encoder, {levels.back(), parents, nodes, {.row_length = fan_out}}));
      levels.push_back(parents);
    }
  }));

  // The same tree, on the host.
  std::ranges::stable_sort(boxes, {}, morton);
  for (const host::DeviceBuffer& level : levels) {
    const auto built = must(device.read<Box>(level, boxes.size()));
    std::vector<Box> parents;
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      check(built[i].low == boxes[i].low && built[i].high == boxes[i].high, "a box is wrong");
      if (i % fan_out == 0) parents.push_back(boxes[i]);
      for (int axis = 0; axis < 3; ++axis) {
        parents.back().low[axis] = std::min(parents.back().low[axis], boxes[i].low[axis]);
        parents.back().high[axis] = std::max(parents.back().high[axis], boxes[i].high[axis]);
      }
    }
    boxes = parents;
  }
  std::printf("a tree of %zu levels over %u leaves\n", levels.size(), leaves);
}
