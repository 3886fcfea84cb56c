// The workgroup layer, in kernels written and run as a user's would be.

#include <bit>
#include <numeric>

#include "core/text.hpp"
#include "support/guarded.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

using Words = std::vector<std::uint32_t>;

// `body` sees `thread`, `group` and the words of `data`, which it may change.
Words run_own(const Context& context, const WorkgroupDescriptor& layer, std::string_view body,
              const Words& data, std::uint32_t groups) {
  const std::string source = core::cat(ok(context.workgroup(layer)), R"(
    @group(0) @binding(0) var<storage, read_write> data: array<u32>;
    @compute @workgroup_size()",
                                       layer.threads, R"()
    fn main(invocation: workgroup_Invocation, @builtin(workgroup_id) id: vec3u) {
      let thread = workgroup_enter(invocation);
      let group = id.x;)",
                                       body, "}");
  if (const auto keep = base_options().testing.on_kernel) keep(source);

  WGPUShaderSourceWGSL wgsl{{nullptr, WGPUSType_ShaderSourceWGSL}, {source.data(), source.size()}};
  const WGPUShaderModuleDescriptor text{&wgsl.chain};
  const Guarded buffer{data};
  const View view = buffer;
  ok(device().submit([&](WGPUCommandEncoder encoder) {
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(device().handle(), &text);
    const WGPUComputePipelineDescriptor compute{
        .compute = {.module = module, .entryPoint = {"main", 4}}};
    WGPUComputePipeline pipeline = wgpuDeviceCreateComputePipeline(device().handle(), &compute);
    const WGPUBindGroupEntry entry{.buffer = view.buffer, .offset = view.offset, .size = view.size};
    const WGPUBindGroupDescriptor bindings{.layout =
                                               wgpuComputePipelineGetBindGroupLayout(pipeline, 0),
                                           .entryCount = 1,
                                           .entries = &entry};
    WGPUBindGroup bound = wgpuDeviceCreateBindGroup(device().handle(), &bindings);
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, nullptr);
    wgpuComputePassEncoderSetPipeline(pass, pipeline);
    wgpuComputePassEncoderSetBindGroup(pass, 0, bound, 0, nullptr);
    wgpuComputePassEncoderDispatchWorkgroups(pass, groups, 1, 1);
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
    wgpuBindGroupRelease(bound);
    wgpuBindGroupLayoutRelease(bindings.layout);
    wgpuComputePipelineRelease(pipeline);
    wgpuShaderModuleRelease(module);
  }));
  return buffer.read<std::uint32_t>();
}

// Each thread has six words, and reads the first two.
void check_scans(const Context& context, std::uint32_t threads) {
  const Monoid affine{"struct { a: u32, b: u32 }", "return Value(1u, 0u);",
                      "let main = times(a.a, b.a); return Value(main, a.b * b.a + b.b);"};
  const WorkgroupDescriptor layer{
      threads,
      {{"sums"},
       {"best", f32, Op::argmax},
       {.name = "maps",
        .monoid = affine,
        .declarations = "fn times(x: u32, y: u32) -> u32 { return x * y; }"}}};
  const Words given = random_integers<std::uint32_t>(std::size_t{2} * threads * 6);
  const Words words =
      run_own(context, layer, core::cat("let at = 6u * (group * ", threads, R"(u + thread);
      let x = data[at];
      let y = data[at + 1u];
      let first = sums_scan(x);
      data[at] = first.exclusive;
      data[at + 1u] = sums_scan(first.inclusive).inclusive;
      data[at + 2u] = sums_combine(sums_identity(), sums_reduce(y));
      let best = best_reduce(best_Value(f32(y % 50u) - 60.0, thread));
      data[at + 3u] = best.index;
      data[at + 4u] = u32(-best.value);
      data[at + 5u] = maps_scan(maps_Value(x | 1u, y)).inclusive.b;)"),
              given, 2);

  Words expected(given.size());
  for (std::size_t first = 0; first < given.size(); first += std::size_t{6} * threads) {
    const auto y = [&](std::size_t thread) { return given[first + 6 * thread + 1]; };
    std::uint32_t total = 0;
    std::uint32_t best = 0;
    for (std::uint32_t thread = 0; thread < threads; ++thread) {
      total += y(thread);
      if (y(thread) % 50 > y(best) % 50) best = thread;
    }
    std::uint32_t sum = 0;
    std::uint32_t sum_of_sums = 0;
    std::uint32_t mapped = 0;
    for (std::size_t thread = 0, at = first; thread < threads; ++thread, at += 6) {
      const std::uint32_t before = std::exchange(sum, sum + given[at]);
      sum_of_sums += sum;
      mapped = mapped * (given[at] | 1U) + y(thread);
      std::ranges::copy(Words{before, sum_of_sums, total, best, 60 - y(best) % 50, mapped},
                        &expected[at]);
    }
  }
  EXPECT_TRUE(same(words, expected));
}

enum class Gives : std::uint8_t { indices, keys_alone };

// Where a sort of keys alone puts a float among those that equal it.
std::uint64_t place_among_equals(const WorkgroupSort& sort, std::uint64_t key) {
  const std::uint64_t sign = std::uint64_t{1} << (8 * size_of(sort.key) - 1);
  const bool is_zero = (key & ~sign) == 0;
  const std::uint64_t place = is_zero ? key ^ sign : key < sign ? key : key ^ (sign - 1);
  return sort.order == Order::ascending ? place : ~place;
}

// Each key has three words: its own two, and its index. Workgroup g sorts `counts[g]` keys.
void check_sort(const Context& context, std::uint32_t threads, WorkgroupSort sort,
                Gives gives = Gives::indices) {
  const bool alone = gives == Gives::keys_alone;
  const std::uint32_t size = threads * sort.items;
  const Words counts{size, size / 3, 0};
  const std::vector<std::uint64_t> keys = awkward_keys(sort.key, counts.size() * size);
  Words given;
  for (std::size_t i = 0; i < keys.size(); ++i)
    given.insert(given.end(),
                 {std::uint32_t(keys[i]), std::uint32_t(keys[i] >> 32U), std::uint32_t(i % size)});
  const bool wide = size_of(sort.key) == 8;
  sort.name = "by";
  const Words words =
      run_own(context, {threads, {{"sums"}}, {sort}},
              core::cat("const N = ", sort.items, "u; let at = 3u * N * (group * ", threads,
                        "u + thread);", "var keys: array<", wide ? "vec2u" : name(sort.key),
                        ", N>; for (var i = 0u; i < N; i++) { let w = at + 3u * i; keys[i] "
                        "= ",
                        wide ? "vec2u(data[w], data[w + 1u]);"
                             : core::cat("bitcast<", name(sort.key), ">(data[w]);"),
                        "}", "let count = sums_reduce(u32(thread == 5u) * array(", counts[0], "u, ",
                        counts[1], "u, 0u)[group]);",
                        alone ? "var sorted = by_Sorted(); sorted.keys = by_sort_keys(keys, count);"
                              : "var sorted = by_sort(keys, count);",
                        "for (var i = 0u; i < N; i++) { let w = at + 3u * i;",
                        wide ? "data[w] = sorted.keys[i].x; data[w + 1u] = sorted.keys[i].y;"
                             : "data[w] = bitcast<u32>(sorted.keys[i]);",
                        "data[w + 2u] = sorted.indices[i]; }"),
              given, 3);

  Words expected;
  for (std::size_t group = 0; group < counts.size(); ++group) {
    Words order = iota(size);
    if (alone && !sort.bits) {
      std::ranges::sort(std::span{order}.first(counts[group]), {}, [&](std::uint32_t i) {
        return place_among_equals(sort, keys[group * size + i]);
      });
    }
    verify::sort_by_keys(std::span{order}.first(counts[group]),
                         std::span{keys}.subspan(group * size), sort.key, sort.order, sort.bits);
    for (const std::uint32_t i : order) {
      const std::size_t at = 3 * (group * size + i);
      expected.insert(expected.end(), {given[at], given[at + 1], alone ? 0 : i});
    }
  }
  EXPECT_TRUE(same(words, expected));
}

TEST(OwnKernelMatrix, ThreeScansShareAShader) { check_scans(defaults(), 128); }

TEST(OwnKernel, ThreadsNeedNotFillSubgroupsOrBeInOrder) {
  ContextOptions options = base_options();
  options.testing.permuted_lanes = true;
  check_scans(make_context(options), 16);
  check_sort(make_context(options), 64, {.key = f32, .order = Order::descending});
  options.testing.partial_subgroups = true;
  check_scans(make_context(options), 256);
}

TEST(OwnKernel, SortsStablyAndKeepsBits) {
  check_sort(defaults(), 256, {.key = i32, .items = 8, .bits = BitRange{20, 32}});
  check_sort(defaults(), 16, {.key = f64, .items = 2});
  check_sort(defaults(), 32, {.key = i64, .items = 5, .bits = BitRange{30, 62}});
  check_sort(defaults(), 128, {.key = u64, .items = 1, .bits = BitRange{3, 40}});
}

TEST(OwnKernel, WholeIntegersComeBackFromTheirFields) {
  check_sort(defaults(), 64, {.key = i32, .items = 6, .order = Order::descending});
  check_sort(defaults(), 32, {.key = i64, .items = 16});
  check_sort(defaults(), 16, {.key = u64, .items = 3, .order = Order::descending});
}

TEST(OwnKernel, SortsKeysAloneAndKeepsTheirBits) {
  for (const Type key : {u32, i32, f32, u64, i64, f64}) {
    SCOPED_TRACE(name(key));
    check_sort(defaults(), 32, {.key = key, .items = 10}, Gives::keys_alone);
    check_sort(defaults(), 64, {.key = key, .order = Order::descending}, Gives::keys_alone);
  }
}

TEST(OwnKernel, KeysAloneStayStableOnABitRange) {
  check_sort(defaults(), 32, {.key = f64, .bits = BitRange{58, 64}}, Gives::keys_alone);
}

TEST(OwnKernel, SortsAnyNumberOfItems) {
  for (std::uint32_t items = 1; items <= 16; ++items) {
    SCOPED_TRACE(items);
    check_sort(defaults(), 32, {.key = f32, .items = items});
  }
}

TEST(OwnKernel, RefusalsNameTheField) {
  const Context& gpu = defaults();
  EXPECT_TRUE(refused(gpu.workgroup({96}), "threads: is 96"));
  EXPECT_TRUE(refused(gpu.workgroup({1U << 20U}), "the device's limit"));
  EXPECT_TRUE(refused(gpu.workgroup({128, {{"a"}}, {{"a"}}}), "sorts[0].name: 'a'"));
  EXPECT_TRUE(refused(gpu.workgroup({128, {{"a b"}}}), "scans[0].name"));
  EXPECT_TRUE(refused(gpu.workgroup({128, {{"a", f16}}}), "scans[0].type"));
  EXPECT_TRUE(refused(gpu.workgroup({128, {{"a", f32, Op::bit_or}}}), "scans[0].op"));
  EXPECT_TRUE(refused(gpu.workgroup({128, {{"a", Type{99}}}}), "is not a Type"));
  EXPECT_TRUE(refused(gpu.workgroup({128, {}, {{"a", u32, 17}}}), "items: is 17"));
  EXPECT_TRUE(refused(gpu.workgroup({128, {}, {{.name = "a", .bits = BitRange{0, 33}}}}), "bits"));
  EXPECT_TRUE(refused(gpu.workgroup({256, {}, {{"a", u64, 16}, {"b", u64, 16}}}),
                      "69632 bytes of workgroup memory"));
}

} // namespace
} // namespace upsweep::test
