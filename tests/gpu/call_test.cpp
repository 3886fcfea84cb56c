// What every primitive shares: composing calls, scratch, arenas and long dispatches.

#include <algorithm>
#include <set>

#include "gpu/scan_case.hpp"
#include "gpu/sort_case.hpp"
#include "support/inputs.hpp"
#include "webgpu/runtime.hpp"

namespace upsweep::test {
namespace {

using Words = std::vector<std::uint32_t>;
constexpr std::uint32_t T = small_tile;

Words sorted(Words words) {
  std::ranges::sort(words);
  return words;
}

Words summed(Words words) {
  std::inclusive_scan(words.begin(), words.end(), words.begin());
  return words;
}

TEST(Calls, ShareAnEncoderAPassAndAWorkspace) {
  const Sort sort = ok(small_tiles().sort({}));
  const Scan scan = ok(small_tiles().scan({}));
  const Workspace workspace;
  std::vector<Words> inputs;
  std::vector<Guarded> buffers;
  std::vector<BoundCall> calls;
  // The workspace grows under calls that are bound but not yet submitted.
  for (const std::uint32_t n : {3U, 5U, 4 * T, T + 1, 9 * T}) {
    const Guarded& buffer =
        buffers.emplace_back(inputs.emplace_back(random_integers<std::uint32_t>(n)));
    calls.push_back(ok(sort.bind({.keys = buffer, .count = n}, workspace)));
    calls.push_back(ok(scan.bind({buffer, buffer, n}, workspace)));
  }
  ok(device().submit([&](WGPUCommandEncoder encoder) {
    const webgpu::Handle pass{wgpuCommandEncoderBeginComputePass(encoder, nullptr)};
    for (const BoundCall& call : calls) call.record(pass.get());
    wgpuComputePassEncoderEnd(pass);
  }));
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    EXPECT_TRUE(same(buffers[i].read<std::uint32_t>(), summed(sorted(inputs[i]))));
  }
}

TEST(Calls, EncodersMayBeSubmittedInAnyOrder) {
  const Sort sort = ok(small_tiles().sort({}));
  const Words a = random_integers<std::uint32_t>(3 * T);
  const Words b = random_integers<std::uint32_t>(5);
  const Guarded first{a};
  const Guarded second{b};
  ok(device().submit([&](WGPUCommandEncoder outer) {
    ok(sort.record(outer, {.keys = first, .count = a.size()}));
    return device().submit([&](WGPUCommandEncoder inner) {
      return sort.record(inner, {.keys = second, .count = b.size()});
    });
  }));
  EXPECT_TRUE(same(first.read<std::uint32_t>(), sorted(a)));
  EXPECT_TRUE(same(second.read<std::uint32_t>(), sorted(b)));
}

TEST(Calls, ReplayFollowsTheGpuCount) {
  const Words input = random_integers<std::uint32_t>(4 * T);
  const Guarded in{input};
  const Guarded out = Guarded::poisoned(4);
  const auto count = ok(device().buffer(4));
  const BoundCall call = ok(ok(small_tiles().reduce({})).bind({in, out, GpuCount{count}}));
  for (const std::uint32_t n : {3 * T, 0U, 7U}) {
    ok(device().write(count, Words{n}));
    ok(device().submit(call));
    EXPECT_EQ(out.read<std::uint32_t>()[0], std::accumulate(input.begin(), input.begin() + n, 0U));
  }
}

TEST(Calls, OutliveTheirContext) {
  const Guarded buffer{Words{1, 2, 3}};
  const BoundCall call =
      ok(ok(make_context(small_tile_options()).scan({})).bind({buffer, buffer, 3}));
  ok(device().submit(call));
  EXPECT_EQ(buffer.read<std::uint32_t>(), (Words{1, 3, 6}));
}

TEST(Calls, UnknownAdapter) {
  const Context bare{device().instance(), device().handle()};
  check_sort(bare, {{.value = u32}, awkward_keys(u32, 5000)});
  EXPECT_TRUE(refused(Context(device().instance(), nullptr).sort({}), "device: is null"));
}

template <class Args>
void run_on_dirty_scratch(const Primitive<Args>& primitive, const Args& args) {
  std::vector<Guarded> buffers;
  std::vector<View> views;
  for (const ScratchNeed& need : ok(primitive.scratch(args))) {
    views.push_back(buffers.emplace_back(Bytes(need.size, std::byte{0xff})));
  }
  ok(device().submit(ok(primitive.bind(args, views))));
  for (const Guarded& buffer : buffers) static_cast<void>(buffer.bytes()); // Checks the guards.
}

TEST(Scratch, MayBeTheCallersAndDirty) {
  const Words input = random_integers<std::uint32_t>(7 * T + 1);
  const TestCount count{7 * T + 1, 7 * T + 1};
  for (const Algorithm algorithm : {Algorithm::onesweep, Algorithm::reduce_then_scan}) {
    const Guarded keys{input};
    run_on_dirty_scratch(ok(small_tiles().sort({.algorithm = algorithm})),
                         {.keys = keys, .count = count});
    EXPECT_TRUE(same(keys.read<std::uint32_t>(), sorted(input)));
  }
  for (const Algorithm algorithm : {Algorithm::single_pass, Algorithm::hierarchical}) {
    const Guarded in{input};
    const Guarded out = Guarded::poisoned(input.size() * 4);
    run_on_dirty_scratch(ok(small_tiles().scan({.algorithm = algorithm})), {in, out, count});
    EXPECT_TRUE(same(out.read<std::uint32_t>(), summed(input)));
  }
}

TEST(Scratch, GrowsSeldomAsACountCreepsUp) {
  const Sort sort = ok(defaults().sort({.value = u32}));
  const Guarded keys{Words(160'000)}, values{Words(160'000)};
  Workspace workspace;
  std::set<std::uint64_t> sizes;
  for (std::uint32_t n = 100'000; n < 160'000; n += 1000) {
    ok(sort.bind({keys, values, n}, workspace));
    sizes.insert(workspace.size());
  }
  EXPECT_LE(sizes.size(), 8U);
  EXPECT_LE(*sizes.rbegin(), *sizes.begin() * 12 / 5);
  workspace.clear();
  EXPECT_EQ(workspace.size(), 0U);
}

TEST(Calls, CompileNothingOnceWarm) {
  ContextOptions options = small_tile_options();
  int compiled = 0;
  options.testing.on_kernel = [&](std::string_view) { ++compiled; };
  const Scan scan = ok(make_context(options).scan({}));
  const Words input = random_integers<std::uint32_t>(5 * T);
  const Guarded arena{Words(12 * T)};
  const Guarded in{input};
  ok(scan.warm({in, arena, 5 * T}));
  EXPECT_GT(compiled, 0);
  compiled = 0;
  for (const std::uint32_t n : {1U, T + 1, 5 * T}) {
    for (const std::uint32_t shift : {0U, 4U, 8U, 16U}) {
      const Guarded out = Guarded::poisoned(std::size_t{n} * 4, shift);
      ok(device().submit(ok(scan.bind({in, out, n}))));
      EXPECT_TRUE(same(out.read<std::uint32_t>(), summed({input.begin(), input.begin() + n})));
    }
  }
  EXPECT_EQ(compiled, 0);
}

TEST(Arena, NeighbouringViewsShareBindings) {
  // count | keys | values | sorted keys | sums | total, with no gaps.
  const std::uint32_t n = 2 * T + 3;
  const Words keys = random_integers<std::uint32_t>(n, 0xffff);
  Words contents{n};
  for (const Words& part : {keys, iota(n), Words(n), Words(n), Words(1)}) {
    contents.insert(contents.end(), part.begin(), part.end());
  }
  const Guarded arena{contents};
  const auto part = [&](std::uint64_t index) {
    return View{arena.view().buffer, arena.view().offset + 4 + index * n * 4, std::uint64_t{n} * 4};
  };
  run(small_tiles().sort({.value = u32}),
      {.keys = part(0), .values = part(1), .count = arena.as_count(), .output_keys = part(2)});
  run(small_tiles().scan({}),
      {.input = part(2), .output = part(3), .count = arena.as_count(), .total = part(4)});

  const Words order = expected_order({{}, {keys.begin(), keys.end()}}, n);
  Words expected{n};
  for (const Words& words :
       {keys, order, sorted(keys), summed(sorted(keys)), Words{summed(keys).back()}}) {
    expected.insert(expected.end(), words.begin(), words.end());
  }
  EXPECT_TRUE(same(arena.read<std::uint32_t>(), expected));
}

TEST(Dispatch, MoreTilesThanOneDimensionHolds) {
  ContextOptions options = small_tile_options();
  options.testing.max_workgroups_per_dimension = 4;
  const Context narrow = make_context(options);
  const std::uint32_t n = 10 * T + 1;
  for (const std::optional<std::uint32_t> gpu_count :
       {std::optional<std::uint32_t>{}, std::optional{7 * T - 1}}) {
    check_scan(narrow, {}, random_integers<std::uint32_t>(n), std::plus<std::uint32_t>{}, 0U,
               {.gpu_count = gpu_count});
    for (const Algorithm algorithm : {Algorithm::onesweep, Algorithm::reduce_then_scan}) {
      check_sort(narrow, {{.algorithm = algorithm}, awkward_keys(u32, n), false, {}, 0, gpu_count});
    }
  }
}

TEST(Composer, KernelsPassWithoutUnrolling) {
  ContextOptions options = small_tile_options();
  options.testing.no_unrolling = true;
  const Context rolled = make_context(options);
  check_scan(rolled, {.type = u64}, random_bits(9 * T + 1), std::plus<std::uint64_t>{},
             std::uint64_t{0});
  check_sort(rolled, {{}, awkward_keys(u32, 5 * T + 1)});
  check_sort(rolled, {{f64, u32}, awkward_keys(f64, 3 * T + 1)});
}

} // namespace
} // namespace upsweep::test
