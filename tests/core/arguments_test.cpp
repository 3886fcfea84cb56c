// Every refusal names its argument, and what may share a buffer does.

#include <cmath>

#include "core/planning.hpp"
#include "upsweep/workgroup.hpp"

namespace upsweep::test {
namespace {

Result<Plan> scan(const ScanArgs& args) { return plan(ScanDescriptor{}, args); }

template <class Descriptor> auto create(const Descriptor& descriptor) {
  return make_program(plain, descriptor);
}

TEST(Views, AreRefusedByName) {
  EXPECT_TRUE(refused(scan({{}, b, 1}), "input: is required"));
  EXPECT_TRUE(refused(scan({a, only_uniform, 1}), "output: the buffer lacks the usage Storage"));
  EXPECT_TRUE(refused(scan({View{a, 2}, b, 1}), "input: the offset 2 is not a multiple of 4"));
  EXPECT_TRUE(refused(scan({View{a}.strided(6), b, 1}), "input: the stride 6"));
  EXPECT_TRUE(refused(scan({View{a, 0, 11}, b, 3}), "input: has room for 2 elements"));
  EXPECT_TRUE(refused(scan({a, b, 1, {}, View{of_42_bytes, 40}}), "total: has room for 0"));
  EXPECT_TRUE(refused(scan({a, b, GpuCount{c, 1, 8}}), "count: the offset 1"));
  EXPECT_TRUE(refused(scan({a, b, GpuCount{nullptr, 0, 8}}), "count: is required"));
  EXPECT_TRUE(refused(scan({a, b, 1, 1.0F}), "initial: is of type f32, not u32"));
  EXPECT_TRUE(refused(plan(CopyDescriptor{1}, {of_42_bytes, b, 41}), "whole 4-byte words"));
  EXPECT_TRUE(scan({of_42_bytes, b, 10}));
}

TEST(NthElement, NeedsOnePlaceWithinTheRow) {
  const NthElementDescriptor d;
  EXPECT_TRUE(refused(plan(d, {a, 5}), "n: give either n or gpu_n"));
  EXPECT_TRUE(refused(plan(d, {.keys = a, .count = 5, .n = 0, .gpu_n = b}), "n: give either"));
  EXPECT_TRUE(refused(plan(d, {a, 5, 5}), "n: 5 is not below the count, 5"));
  EXPECT_TRUE(refused(plan(d, {a, 50, 7, 7}), "n: 7 is not below the row length, 7"));
}

TEST(ComputedKeys, AreRefusedByName) {
  EXPECT_TRUE(refused(create(SortDescriptor{.transform = {"vec4f"}}), "transform.body: is empty"));
  SortDescriptor sort{.transform = {"vec4f", "return 0u;"}};
  EXPECT_TRUE(refused(plan(sort, {a, {}, 5}), "output_keys: is required"));
  EXPECT_TRUE(refused(plan(sort, {a, {}, 5, a}), "output_keys: "));
  // A short call would fit the device, but a long one would not.
  const TopKDescriptor top_k{.transform = {.body = "return x;"},
                             .wgsl = {.buffers = {{"p", "u32"}, {"q", "u32"}, {"r", "u32"}}}};
  EXPECT_TRUE(refused(plan(top_k, {.keys = a, .count = 5, .k = 1, .wgsl = {.buffers = {b, c, d}}}),
                      "needs 9 storage buffers"));
}

TEST(Views, AbsurdNumbersDoNotWrap) {
  for (const std::uint64_t offset : {whole - 3, whole - 255, whole / 2 + 1}) {
    EXPECT_TRUE(refused(scan({View{a, offset}, b, 0}), "input: the offset"));
    EXPECT_TRUE(refused(scan({a, b, GpuCount{c, offset, 8}}), "count: the offset"));
    const Segments segments{View{c, offset}, GpuCount{counter}};
    EXPECT_TRUE(refused(plan(SegmentedScanDescriptor{}, {a, b, 8, segments}), "segments."));
  }
  EXPECT_TRUE(refused(scan({View{of_42_bytes, 8, whole - 1}, b, 9}), "input: has room for 8"));
  EXPECT_TRUE(refused(scan({View{a}.strided(~3U), b, 6}), "input: has room for 5"));
  EXPECT_TRUE(refused(scan({View{a}.strided(~3U), b, 2}), "input: needs a binding of"));
  for (const std::uint64_t count : {std::uint64_t{max_count} + 1, (1UL << 32U) + 1, whole}) {
    const auto planned = scan({a, b, count});
    EXPECT_TRUE(refused(planned, "count: "));
    EXPECT_EQ(planned.error().code, ErrorCode::limit_exceeded);
  }
}

TEST(Counts, MayNotBeLeftOut) {
  EXPECT_TRUE(refused(plan(SortDescriptor{}, {.keys = a}), "count: is required"));
  EXPECT_TRUE(refused(plan(IndirectDescriptor{}, {.output = a}), "count: is required"));
  EXPECT_TRUE(
      refused(plan(SegmentedScanDescriptor{}, {a, b, 8, {c}}), "segments.count: is required"));
  EXPECT_TRUE(
      refused(plan(TopKDescriptor{}, {.keys = a, .count = 8, .output_keys = b}), "k: is required"));
  EXPECT_TRUE(plan(SortDescriptor{}, {.keys = a, .count = 0}));
}

TEST(Counts, AreNeverShortenedByAnOutput) {
  const View in{a, 0, 400}, out{b, 0, 64};
  const GpuCount count{counter};
  const auto is_short = [](const Result<Plan>& planned) {
    return refused(planned, "has room for 16");
  };
  EXPECT_TRUE(is_short(scan({in, out, count})));
  EXPECT_TRUE(is_short(plan(CopyDescriptor{}, {in, out, count})));
  EXPECT_TRUE(is_short(plan(GatherDescriptor{}, {View{c, 0, 8}, in, out, count})));
  EXPECT_TRUE(is_short(plan(ShuffleDescriptor{}, {in, out, count})));
  EXPECT_TRUE(is_short(plan(SortDescriptor{}, {in, {}, count, out})));
  EXPECT_TRUE(is_short(plan(SegmentedScanDescriptor{}, {in, out, count, {.row_length = 4}})));
  EXPECT_TRUE(is_short(plan(SegmentedReduceDescriptor{}, {c, out, 8, {in, count}})));
  EXPECT_TRUE(is_short(plan(SelectDescriptor{.partition = true}, {in, c, {}, count, out})));
  EXPECT_TRUE(refused(scan({in, out, count}), "a GpuCount without a capacity"));
  EXPECT_TRUE(scan({in, out, GpuCount{counter, 0, 16}}));
}

TEST(Snippets, BuffersFitAtEveryCountOrAtNone) {
  for (std::uint32_t buffers = 0; buffers <= 7; ++buffers) {
    SnippetScope scope;
    SnippetArgs wgsl;
    while (scope.buffers.size() < buffers) {
      scope.buffers.push_back({core::cat("table", scope.buffers.size()), "u32"});
      wgsl.buffers.emplace_back(of_42_bytes);
    }
    const auto fits = [&](std::uint32_t n) {
      const Segments rows{.row_length = 10};
      return std::vector{
          !!plan(ScanDescriptor{.wgsl = scope}, {a, b, n, {}, {}, wgsl}),
          !!plan(ScanDescriptor{.wgsl = scope}, {a, a, n, 1U, c, wgsl}),
          !!plan(ReduceDescriptor{.wgsl = scope}, {a, b, n, 1U, wgsl}),
          !!plan(SegmentedScanDescriptor{.wgsl = scope}, {a, b, n, rows, wgsl}),
          !!plan(SegmentedReduceDescriptor{.wgsl = scope}, {a, b, n, {c, 5}, wgsl}),
          !!plan(ReduceByKeyDescriptor{.wgsl = scope}, {a, b, n, c, d, e, wgsl}),
          !!plan(ExpandDescriptor{.transform = {.body = "return x;"}, .wgsl = scope},
                 {.counts = a, .count = 9, .output_sources = b, .capacity = n, .wgsl = wgsl}),
          !!plan(SelectDescriptor{.predicate = "return true;", .payload = 4, .wgsl = scope},
                 {a, {}, b, n, c, d, e, f, wgsl})};
    };
    for (const std::uint32_t n : {1U, 50'000U, 30'000'000U})
      EXPECT_EQ(fits(n), fits(100)) << buffers;
    EXPECT_EQ(fits(100).front(), buffers <= 5);
    EXPECT_EQ(fits(100).back(), buffers <= 6);
  }
}

TEST(Views, OverlapOnlyInPlace) {
  EXPECT_TRUE(refused(scan({a, View{a, 36}, 10}), "output: bytes 36 to 76 overlap input"));
  EXPECT_TRUE(refused(scan({a, View{a}.strided(8), 10}), "in place, the two views must be"));
  EXPECT_TRUE(refused(scan({a, b, 10, {}, View{b, 36}}), "total: bytes 36 to 40 overlap output"));
  EXPECT_TRUE(refused(plan(GatherDescriptor{}, {View{a, 0, 40}, b, a, 10}), "overlap input"));
  EXPECT_TRUE(refused(plan(SortDescriptor{.value = u32}, {a, a, 10}), "overlap values"));
  EXPECT_TRUE(refused(plan(SortDescriptor{.value = u32}, {a, b, 10, b, a}), "output_keys: "));
  EXPECT_TRUE(ok(scan({a, View{a, 40}, 10})).overwritten.empty());
  EXPECT_EQ(ok(scan({View{a, 8}, View{a, 8}, 10})).overwritten, (std::vector{View{a, 8, 40}}));
  // A count is read before anything is written.
  EXPECT_TRUE(scan({a, b, GpuCount{c, 0, 10}, {}, c}));
}

TEST(Views, InPlaceAreRefusedWithTheTrueCause) {
  EXPECT_TRUE(refused(plan(ScanDescriptor{u8}, {a, a, 10}),
                      "have elements of one size, not 4 and 1 bytes"));
  const MergeSortDescriptor sort{.less = {.body = "return a < b;"}};
  EXPECT_TRUE(refused(plan(sort, {a, {}, 40'000'000}), "keys: needs a binding of 160000000"));
}

TEST(Transforms, WithTooManyInputsAreRefusedByThatName) {
  TransformDescriptor sum{.body = "return 0u;"};
  TransformArgs args{.output = b, .count = 1};
  for (int i = 0; i < 8; ++i) {
    sum.inputs.push_back({core::cat("x", i)});
    args.inputs.emplace_back(a);
  }
  EXPECT_TRUE(refused(plan(sum, args), "inputs: with these, the call needs 9 storage buffers"));
}

TEST(WorkgroupLayer, KeepsItsOwnPrefix) {
  EXPECT_TRUE(refused(workgroup_wgsl(plain, {64, {{"upsweep1"}}}), "scans[0].name: 'upsweep1'"));
}

TEST(Views, InterleaveIfTheirFieldsAreApart) {
  const auto sort = [](std::uint64_t values_at) {
    return plan(SortDescriptor{u32, 8}, {View{a}.strided(12), View{a, values_at}.strided(12), 99});
  };
  EXPECT_TRUE(sort(4));
  EXPECT_TRUE(sort(16));
  EXPECT_TRUE(refused(sort(8), "overlap"));
  EXPECT_TRUE(refused(sort(12), "overlap"));
}

TEST(Views, NeighboursShareABindingWithinTheLimit) {
  const auto bindings = [](std::uint64_t output_at) {
    return ok(plan(CopyDescriptor{}, {a, View{a, output_at}, 10})).dispatches[0].bindings;
  };
  EXPECT_EQ(bindings(256).size(), core::first_port_binding + 2);
  EXPECT_EQ(bindings(40).size(), core::first_port_binding + 1);
  EXPECT_EQ(bindings(40).back().size, 80U);

  const std::uint32_t n = (1U << 24U) + 1;
  EXPECT_TRUE(refused(plan(CopyDescriptor{}, {a, View{a, n * 4}, GpuCount{counter, 0, n}}),
                      "as neighbours they share"));
  EXPECT_TRUE(plan(CopyDescriptor{}, {a, View{a, n * 4 + 252}, n}));
}

TEST(Snippets, InputsAreRefusedByName) {
  const ScanDescriptor uses{.transform = {.body = "return u + table(i);"},
                            .wgsl = {.uniforms = "u32", .buffers = {{"table", "u32"}}}};
  const auto with = [&](View uniforms, std::vector<View> buffers) {
    return plan(uses,
                {.input = a, .output = b, .count = 8, .wgsl = {uniforms, std::move(buffers)}});
  };
  EXPECT_TRUE(with(c, {of_42_bytes}));
  EXPECT_TRUE(refused(with(only_storage, {of_42_bytes}), "wgsl.uniforms: the buffer lacks"));
  EXPECT_TRUE(refused(with(View{c, 16}, {of_42_bytes}), "not a multiple of 256"));
  EXPECT_TRUE(refused(with(View{b, 512}, {of_42_bytes}), "wgsl.uniforms: shares a buffer with"));
  EXPECT_TRUE(refused(with(c, {}), "wgsl.buffers: 0 given"));
  EXPECT_TRUE(refused(with(c, {View{d, 0, 0}}), "wgsl.buffers[0]: has room for 0"));

  ScanDescriptor many;
  ScanArgs args{a, b, 8};
  for (int i = 0; i < 7; ++i) {
    many.wgsl.buffers.push_back({core::cat("table", i), "u32"});
    args.wgsl.buffers.emplace_back(of_42_bytes);
  }
  EXPECT_TRUE(refused(plan(many, args), "maxStorageBuffersPerShaderStage is 8"));
}

TEST(Scratch, OfTheCallerIsChecked) {
  const auto program = ok(create(CopyDescriptor{}));
  core::Planner planner{plain, facts};
  program->plan(planner, {a, b, GpuCount{counter, 0, 99'999}});
  const Plan planned = ok(planner.finish());
  const auto check = [&](View view) { return planner.check_scratch(planned, {&view, 1}); };
  EXPECT_TRUE(check(View{c, 256}));
  EXPECT_TRUE(refused(planner.check_scratch(planned, {}), "scratch: the call needs 1"));
  EXPECT_TRUE(refused(check({}), "scratch[0]: has no buffer"));
  EXPECT_TRUE(refused(check(only_storage), "scratch[0]: the buffer lacks the usage Uniform"));
  EXPECT_TRUE(refused(check(View{c, 4}), "scratch[0]: the offset 4"));
  EXPECT_TRUE(refused(check(View{c, whole - 255}), "scratch[0]: has 0 bytes"));
  EXPECT_TRUE(refused(check(View{counter, 256}), "scratch[0]: needs a buffer that no argument"));
}

template <class Enum> constexpr auto invalid = static_cast<Enum>(200);

TEST(Descriptors, InvalidEnumsAreRefusedByName) {
  EXPECT_TRUE(refused(create(ScanDescriptor{invalid<Type>}), "type: "));
  EXPECT_TRUE(refused(create(ReduceDescriptor{u32, invalid<Op>}), "op: "));
  EXPECT_TRUE(refused(create(ScanDescriptor{.algorithm = invalid<Algorithm>}), "algorithm: "));
  EXPECT_TRUE(refused(create(SortDescriptor{invalid<Type>}), "key: "));
  EXPECT_TRUE(refused(create(SortDescriptor{u32, invalid<Type>}), "value: "));
  EXPECT_TRUE(refused(create(SortDescriptor{.output = invalid<SortOutput>}), "output: "));
  EXPECT_TRUE(refused(create(SortDescriptor{.order = invalid<Order>}), "order: "));
  EXPECT_TRUE(refused(create(SortDescriptor{.algorithm = invalid<Algorithm>}), "algorithm: "));
  EXPECT_TRUE(refused(create(HistogramDescriptor{f32, invalid<Binning>}), "binning: "));
  EXPECT_TRUE(refused(create(SelectDescriptor{.flag = invalid<Type>}), "flag: "));
  EXPECT_TRUE(refused(create(IndirectDescriptor{invalid<IndirectCommand>}), "command: "));
  EXPECT_TRUE(refused(create(TopKDescriptor{invalid<Type>}), "key: "));
  EXPECT_TRUE(refused(create(UniqueDescriptor{invalid<Type>}), "key: "));
  EXPECT_TRUE(refused(create(ReduceByKeyDescriptor{invalid<Type>}), "key: "));
  const Route route{invalid<Workload>, 30, invalid<Algorithm>};
  EXPECT_TRUE(refused(read_profile({}, write_profile({}, {{route}})), "not a route"));
}

TEST(Descriptors, WhatCannotBeDoneIsRefusedWithTheReason) {
  EXPECT_TRUE(refused(create(ScanDescriptor{f64, Op::bit_xor}), "integer type, not f64"));
  EXPECT_TRUE(refused(create(ScanDescriptor{f32, Op::bit_or}), "op: "));
  EXPECT_TRUE(refused(create(ScanDescriptor{.type = i64, .transform = {"f16"}}),
                      "type i64 cannot hold f16"));
  EXPECT_TRUE(refused(create(ScanDescriptor{.monoid = Monoid{"f16", "x", "x"}}),
                      "monoid.type: cannot be f16"));
  EXPECT_TRUE(refused(create(SortDescriptor{u32, 6}), "value: has 6 bytes"));
  EXPECT_TRUE(refused(create(SortDescriptor{u32, 4, SortOutput::indices}), "value: "));
  EXPECT_TRUE(refused(create(GatherDescriptor{0}), "element: has no size"));
  EXPECT_TRUE(refused(create(ScanDescriptor{.monoid = Monoid{"array<u32, 17>", "x", "x"}}),
                      "monoid.type: takes 68 bytes"));
}

TEST(Arguments, OfSortsAndSegments) {
  EXPECT_TRUE(refused(plan(SortDescriptor{}, {a, b, 8}), "values: given, but"));
  EXPECT_TRUE(refused(plan(SortDescriptor{.output = SortOutput::indices}, {a, {}, 8}),
                      "output_indices: is required"));
  for (const BitRange bits : {BitRange{5, 4}, {0, 17}, {~0U, ~0U}}) {
    EXPECT_TRUE(
        refused(plan(SortDescriptor{u16}, {.keys = a, .count = 8, .bits = bits}), "bits: "));
  }
  EXPECT_TRUE(refused(plan(SegmentedScanDescriptor{}, {a, b, 8}), "segments: give either"));
  EXPECT_TRUE(refused(plan(SegmentedScanDescriptor{}, {a, b, 8, {of_42_bytes, 10}}),
                      "segments.offsets: has room for 10"));
  EXPECT_TRUE(refused(plan(TopKDescriptor{}, {a, 8, 9}), "k: 9 is more than the count"));
  EXPECT_TRUE(refused(plan(TopKDescriptor{}, {a, 80, 9, 8}), "k: 9 is more than the row length"));
  EXPECT_TRUE(refused(plan(IndirectDescriptor{}, {8, a, 0}), "per_element: "));
}

TEST(Arguments, OfBins) {
  const auto histogram = [](Binning binning, const Bins& bins) {
    return plan(HistogramDescriptor{f32, binning}, {a, b, 8, bins});
  };
  using enum Binning;
  EXPECT_TRUE(refused(histogram(even, {0, 0, 1}), "bins: there are no bins"));
  EXPECT_TRUE(refused(histogram(even, {~0U, 0, 1}), "bins: 4294967295 are more than"));
  for (const double high : {1.0, 0.0, double{NAN}, double{INFINITY}}) {
    EXPECT_TRUE(refused(histogram(even, {4, 1, high}), "bins: the range is empty"));
  }
  EXPECT_TRUE(refused(histogram(edges, {.edges = {0, 2, 1}}), "bins.edges: edge 2"));
  EXPECT_TRUE(refused(histogram(edges, {.edges = {NAN, 1}}), "bins.edges: edge 0"));
  EXPECT_TRUE(refused(histogram(edges, {.edges = {1}}), "bins: there are no bins"));
  EXPECT_TRUE(refused(histogram(edges, {4}), "bins: give either edges or gpu_edges"));
  EXPECT_TRUE(refused(histogram(bit_field, {3}), "bins: a bit field has a power of two"));
  EXPECT_TRUE(refused(histogram(bit_field, {.count = 4, .first_bit = ~0U}), "do not fit in f32"));
  EXPECT_TRUE(refused(plan(HistogramDescriptor{f64}, {a, b, 8, {max_bins, 0, 1}}), "bins: needs"));
}

} // namespace
} // namespace upsweep::test
