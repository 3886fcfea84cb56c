// Checks that frames of a bound sort, and cycles that create and destroy everything, leave memory
// flat.
//
//     memory_check FRAMES CYCLES [COMMAND]
//
// It watches the resident set, which on a software device includes the GPU's memory, and the
// handles that wgpu-native holds. WebGPU cannot tell what a real GPU has in use, so the shell runs
// COMMAND, such as nvidia-smi, before and after.

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <string>

#include <malloc.h>
#include <unistd.h>
#if __has_include(<wgpu.h>)
#include <wgpu.h>
#endif

#include "support/device.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

/// A driver keeps command memory for as many steps as were ever in flight at once.
constexpr std::uint32_t in_flight = 4;
constexpr std::uint32_t batch = 100;
constexpr std::uint32_t keys_a_frame = 5000;
/// lavapipe's heap wanders by 4 MiB.
constexpr long slack_kib = 8192;

struct Usage {
  long resident_kib = 0;
  long heap_kib = 0;
  std::size_t handles = 0;
};

Usage measure(const std::string& when) {
  ok(device().wait());
  Usage usage;
  malloc_trim(0);
  long pages = 0;
  std::ifstream{"/proc/self/statm"} >> pages >> pages;
  usage.resident_kib = pages * sysconf(_SC_PAGESIZE) / 1024;
  const auto heap = mallinfo2();
  usage.heap_kib = static_cast<long>((heap.uordblks + heap.hblkhd) / 1024);
#if __has_include(<wgpu.h>)
  WGPUGlobalReport report{};
  wgpuGenerateReport(device().instance(), &report);
  const WGPUHubReport& hub = report.hub;
  for (const WGPURegistryReport& kind :
       {hub.buffers, hub.bindGroups, hub.bindGroupLayouts, hub.pipelineLayouts, hub.shaderModules,
        hub.computePipelines, hub.commandBuffers}) {
    usage.handles += kind.numKeptFromUser;
  }
#endif
  std::printf("%-20s resident %ld KiB, heap %ld KiB, %zu handles\n", when.c_str(),
              usage.resident_kib, usage.heap_kib, usage.handles);
  std::fflush(stdout);
  return usage;
}

using Step = std::function<void(std::uint32_t index)>;

void repeat(std::uint32_t first, std::uint32_t end, const Step& step) {
  for (std::uint32_t index = first; index < end; ++index) {
    step(index);
    if ((index + 1) % in_flight == 0) ok(device().wait());
  }
}

bool stays_flat(const std::string& name, std::uint32_t times, const Step& step) {
  // The pools of WebGPU and the driver grow to what this kind of step needs.
  repeat(0, 3 * batch, step);
  const Usage before = measure("before the " + name);
  Usage after;
  for (std::uint64_t quarter = 1, done = 0; quarter <= 4; ++quarter) {
    const auto end = static_cast<std::uint32_t>(times * quarter / 4);
    repeat(static_cast<std::uint32_t>(std::exchange(done, end)), end, step);
    after = measure(std::to_string(end) + " " + name);
  }
  const bool flat = after.handles == before.handles &&
                    after.heap_kib - before.heap_kib <= slack_kib &&
                    after.resident_kib - before.resident_kib <= slack_kib;
  std::printf("%u %s: %s\n", times, name.c_str(), flat ? "flat" : "MEMORY GREW");
  return flat;
}

bool check(std::uint32_t frames, std::uint32_t cycles, const char* command) {
  const auto input = random_integers<std::uint32_t>(keys_a_frame);
  const host::DeviceBuffer keys = ok(device().upload(input));
  const host::DeviceBuffer sorted = ok(device().buffer(keys.size()));
  const host::DeviceBuffer total = ok(device().buffer(4));
  const SortArgs sort_args{.keys = keys, .count = keys_a_frame, .output_keys = sorted};
  const BoundCall sort = ok(ok(device().context().sort({})).bind(sort_args));
  const Step frame = [&](std::uint32_t) { ok(device().submit(sort)); };
  // Each Context composes its kernels again, so most cycles take a primitive with a small one.
  const Step cycle = [&](std::uint32_t index) {
    const Context context = make_context({.adapter = device().facts()});
    run(context.copy(), {keys, total, 1});
    if (index % batch == 0) run(context.sort({}), sort_args);
  };

  // So that COMMAND sees the driver with its kernels loaded both times.
  repeat(0, batch, frame);
  repeat(0, batch, cycle);
  const auto probe = [&] {
    std::fflush(stdout);
    return command == nullptr || std::system(command) == 0; // NOLINT(bugprone-command-processor)
  };
  bool passed = probe();
  passed = stays_flat("frames", frames, frame) && passed;
  passed = stays_flat("cycles", cycles, cycle) && passed;
  passed = probe() && passed;

  auto expected = input;
  std::ranges::sort(expected);
  const auto right = same(ok(device().read<std::uint32_t>(sorted, keys_a_frame)), expected);
  if (!right) std::printf("the sort is wrong: %s\n", right.message());
  return passed && right;
}

} // namespace
} // namespace upsweep::test

int main(int argc, char** argv) {
  // Threads that compile would get heaps of their own, which malloc_trim does not give back.
  mallopt(M_ARENA_MAX, 1);
  try {
    if (argc < 3 || argc > 4)
      throw std::invalid_argument{"usage: memory_check FRAMES CYCLES [COMMAND]"};
    const auto number = [](const char* text) {
      return static_cast<std::uint32_t>(std::stoul(text));
    };
    return upsweep::test::check(number(argv[1]), number(argv[2]), argv[3]) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "memory_check: %s\n", error.what());
    return 2;
  }
}
