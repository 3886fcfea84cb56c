#pragma once

// The names that the manual's C++ samples take for granted. They are compiled, and never linked.

#include <iostream>
#include <vector>

#include "bench/cases/case.hpp"
#include "upsweep/host/benchmark.hpp"

namespace manual {

using namespace upsweep;

extern WGPUInstance instance;
extern WGPUAdapter adapter;
extern WGPUDevice device;
extern WGPUCommandEncoder encoder;
extern WGPUComputePassEncoder pass;
extern Context gpu;
extern Result<Sort> sort;
extern std::uint32_t n;
extern WGPUBuffer input, output, keys, values, indices, offsets, counts, counters, flags, depths,
    live_depths, live_ids, planes, particles, arena;

namespace host_page {
extern host::Input input;
extern host::Output output;
} // namespace host_page

namespace benchmarking_page {
using namespace upsweep::bench;
extern host::Device device;
} // namespace benchmarking_page

} // namespace manual
