#include "support/device.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "core/text.hpp"
#include "support/routes.hpp"
#include "verify/case.hpp"

namespace upsweep::test {
namespace {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

host::Device open_device() {
  const std::string limits = environment("UPSWEEP_TEST_LIMITS");
  const std::uint32_t lanes = requested_lanes().value_or(32);
  host::DeviceOptions options;
  options.subgroups = lanes != 0;
  options.limits = limits == "default"         ? host::Limits::defaults
                   : limits == "compatibility" ? host::Limits::compatibility
                                               : host::Limits::largest;
  if (lanes >= 4 && lanes <= 16) options.adapter = "llvmpipe";
  return ok(host::Device::open(options));
}

} // namespace

// Subgroups are numbered backwards, since nothing promises how they map to invocations.
std::string emulated_lanes(std::uint32_t lanes) {
  return core::cat("const LANES = ", lanes, R"(u;
    var<private> thread: u32;
    var<private> subgroup: u32;
    var<private> lane: u32;
    var<private> lanes: u32;
    var<workgroup> exchange: array<u32, THREADS>;
    struct Invocation {
      @builtin(local_invocation_index) index: u32,
    #if SUBGROUPS
      @builtin(subgroup_id) subgroup: u32, @builtin(num_subgroups) subgroups: u32,
      @builtin(subgroup_invocation_id) lane: u32, @builtin(subgroup_size) lanes: u32,
    #endif
    }
    fn enter(invocation: Invocation) {
      lanes = LANES;
      lane = invocation.index % LANES;
      subgroup = THREADS / LANES - 1u - invocation.index / LANES;
      thread = subgroup * lanes + lane;
    }
    fn lane_read(word: u32, source: u32) -> u32 {
      exchange[thread] = word;
      workgroupBarrier();
      let result = select(0xdeadbeefu, exchange[subgroup * LANES + source % LANES], source < LANES);
      workgroupBarrier();
      return result;
    }
    fn lane_read_below(word: u32, distance: u32) -> u32 { return lane_read(word, lane - distance); }
    fn lane_ballot(vote: bool) -> vec4u {
      exchange[thread] = u32(vote);
      workgroupBarrier();
      var ballot = vec4u();
      for (var i = 0u; i < LANES; i++) { ballot[i / 32u] |= exchange[subgroup * LANES + i] << (i % 32u); }
      workgroupBarrier();
      return ballot;
    })");
}

std::optional<std::uint32_t> requested_lanes() {
  const std::string lanes = environment("UPSWEEP_TEST_LANES");
  if (lanes.empty()) return std::nullopt;
  return static_cast<std::uint32_t>(std::stoul(lanes));
}

const host::Device& device() {
  // Never destroyed: drivers may be unloaded before static destructors run.
  static const auto* opened = new host::Device{open_device()};
  return *opened;
}

ContextOptions base_options() {
  ContextOptions options;
  options.adapter = device().facts();
  if (const std::uint32_t lanes = requested_lanes().value_or(0); lanes >= 64) {
    options.testing.shaders["subgroup/lanes.wgsl"] = emulated_lanes(lanes);
  } else if (const std::filesystem::path folder = environment("UPSWEEP_TEST_KERNELS");
             !folder.empty()) {
    options.testing.on_kernel = [folder](std::string_view source) {
      std::filesystem::create_directories(folder);
      std::ofstream{folder / core::cat(std::hash<std::string_view>{}(source), ".wgsl")} << source;
    };
  }
  return options;
}

Context make_context(const ContextOptions& options) {
  return {device().instance(), device().handle(), options};
}

ContextOptions small_tile_options() {
  ContextOptions options = base_options();
  options.routes = verify::small_tile_routes();
  options.thresholds = {{"run_look_back_threads", 128}};
  return options;
}

const Context& small_tiles() {
  static const auto* context = new Context{make_context(small_tile_options())};
  return *context;
}

const Context& silenced_tiles() {
  static const auto* context = [] {
    ContextOptions options = small_tile_options();
    options.testing.silence_every = 2;
    return new Context{make_context(options)};
  }();
  return *context;
}

const Context& tuned() {
  static const auto* context = [] {
    ContextOptions options = base_options();
    options.adapter = AdapterFacts{.vendor = "nvidia"};
    return new Context{make_context(options)};
  }();
  return *context;
}

ContextOptions long_input_options() {
  ContextOptions options = base_options();
  options.routes = long_input_routes();
  return options;
}

const Context& tuned_for_long_inputs() {
  static const auto* context = new Context{make_context(long_input_options())};
  return *context;
}

const Context& defaults() {
  static const auto* context = new Context{make_context(base_options())};
  return *context;
}

std::uint32_t large_count() { return device().facts().software ? 70'001 : 5'000'011; }

} // namespace upsweep::test
