// A frame graph owns all transient memory. It asks each pass what scratch it needs before any
// buffer exists, gives the passes the same buffers, binds once and records every frame.

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include <upsweep/host/device.hpp>

#include "check.hpp"

using namespace upsweep;

int main() {
  constexpr std::uint32_t count = 50'000;
  const auto device = must(host::Device::open());
  const Sort sort = must(device.context().sort({.key = u32}));
  const Scan scan = must(device.context().scan({.type = u32}));
  const auto sort_args = [](Buffer keys) { return SortArgs{.keys = keys, .count = count}; };
  const auto scan_args = [](Buffer keys, Buffer sums) { return ScanArgs{keys, sums, count}; };

  // Compile the graph. Scratch is dead between passes, so each slot needs only its largest use.
  std::vector<ScratchNeed> slots;
  for (const auto& needs : {must(sort.scratch(sort_args(placeholder(0)))),
                            must(scan.scratch(scan_args(placeholder(0), placeholder(1))))}) {
    slots.resize(std::max(slots.size(), needs.size()));
    for (std::size_t i = 0; i < needs.size(); ++i) {
      slots[i] = {std::max(slots[i].size, needs[i].size), slots[i].usage | needs[i].usage};
    }
  }

  // Allocate, and bind.
  std::vector<host::DeviceBuffer> transients;
  std::vector<View> scratch;
  for (const ScratchNeed& slot : slots) {
    transients.push_back(must(device.buffer(slot.size, slot.usage)));
    scratch.push_back(transients.back().view());
  }
  const auto keys = must(device.buffer(count * sizeof(std::uint32_t)));
  const auto sums = must(device.buffer(count * sizeof(std::uint32_t)));
  const BoundCall passes[] = {must(sort.bind(sort_args(keys), scratch)),
                              must(scan.bind(scan_args(keys, sums), scratch))};

  std::mt19937 random{1};
  std::vector<std::uint32_t> data(count);
  for (int frame = 0; frame < 3; ++frame) {
    std::ranges::generate(data, std::ref(random));
    must(device.write(keys, data));
    must(device.submit([&](WGPUCommandEncoder encoder) {
      WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, nullptr);
      for (const BoundCall& call : passes) call.record(pass);
      wgpuComputePassEncoderEnd(pass);
      wgpuComputePassEncoderRelease(pass);
    }));

    std::ranges::sort(data);
    std::partial_sum(data.begin(), data.end(), data.begin());
    check(must(device.read<std::uint32_t>(sums, count)) == data, "a frame's result is wrong");
  }
  check(device.context().workspace().size() == 0, "the library allocated scratch of its own");
  std::printf("two passes shared %zu transient buffers\n", slots.size());
}
