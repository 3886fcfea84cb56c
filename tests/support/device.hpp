#pragma once

// The device under test. The environment picks its cell of the matrix:
//
//     UPSWEEP_TEST_LANES    0 for no subgroups; 4, 8 or 16 for lavapipe at that width; 64 or 128 to
//                           emulate them; unset for the best adapter as it is
//     UPSWEEP_TEST_LIMITS   largest (if unset), default or compatibility
//
// With UPSWEEP_TEST_KERNELS, every kernel is also written to that folder, for another compiler.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "support/expect.hpp"
#include "upsweep/host/device.hpp"

namespace upsweep::test {

/// A missing device fails the test.
const host::Device& device();

/// UPSWEEP_TEST_LANES.
std::optional<std::uint32_t> requested_lanes();

/// Stands in for shaders/subgroup/lanes.wgsl.
std::string emulated_lanes(std::uint32_t lanes);

/// What every Context of this cell needs.
ContextOptions base_options();
Context make_context(const ContextOptions& options);

/// Elements in a tile of small_tiles(), of 4 bytes each.
inline constexpr std::uint32_t small_tile = 512;

/// Routes with tiny tiles and short windows, so that small inputs cross every boundary.
ContextOptions small_tile_options();
const Context& small_tiles();
/// The same, with every second tile silenced.
const Context& silenced_tiles();
/// The routes that were measured on NVIDIA's GPU, shrunk to this device.
const Context& tuned();
/// Their rows for the longest inputs, at every count.
ContextOptions long_input_options();
const Context& tuned_for_long_inputs();
/// What a user of this device gets.
const Context& defaults();

/// A count that fills the device many times over, and is no multiple of anything.
std::uint32_t large_count();

/// Records a primitive with its arguments, and submits it.
template <class Args> void run(const Result<Primitive<Args>>& primitive, const Args& args) {
  ok(device().submit(ok(ok(primitive).bind(args))));
}

} // namespace upsweep::test
