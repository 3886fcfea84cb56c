// What holds for the plans of every primitive, on every kind of device.

#include <random>
#include <regex>
#include <set>

#include "core/planning.hpp"
#include "core/workgroup_memory.hpp"
#include "support/routes.hpp"

namespace upsweep::test {
namespace {

using core::BindingType;
using core::cat;

struct Call {
  std::string name;
  std::function<void(core::Planner&, const Count&)> plan;
};

template <class Descriptor>
Call call(std::string name, const Descriptor& descriptor, const typename Descriptor::Args& args) {
  return {std::move(name), [program = ok(make_program(plain, descriptor)),
                            args](core::Planner& planner, const Count& count) {
            auto counted = args;
            counted.count = count;
            if constexpr (std::is_same_v<Descriptor, TopKDescriptor>) {
              counted.k =
                  static_cast<std::uint32_t>(std::min<std::uint64_t>(args.k, count.capacity));
            }
            program->plan(planner, counted);
          }};
}

// In place where they can be, since that asks the most of a planner. "wide" ones have elements of
// more than 4 bytes.
std::vector<Call> every_call() {
  using enum Algorithm;
  const Monoid widest{"mat4x4f", "return Value();", "return a + b;"};
  const Segments offsets{f, GpuCount{counter, 4, 1000}};
  const View table{a, 0, 4000};
  return {
      call("copy", CopyDescriptor{2}, {a, b}),
      call("gather", GatherDescriptor{}, {table, b, c}),
      call("scatter", ScatterDescriptor{}, {b, c, table}),
      call("copy words", CopyDescriptor{}, {a, b}),
      call("wide scatter", ScatterDescriptor{8}, {b, c, table}),
      call("indirect", IndirectDescriptor{}, {{}, a}),
      call("scan", ScanDescriptor{}, {a, b, {}, 1U, c}),
      call("scan in place", ScanDescriptor{.algorithm = single_pass}, {a, a}),
      call("wide scan", ScanDescriptor{.monoid = widest, .algorithm = single_pass}, {a, b}),
      call("wide argmin", ReduceDescriptor{i64, Op::argmin}, {a, b}),
      call("sort", SortDescriptor{}, {a}),
      call("sort by four bits", SortDescriptor{.algorithm = four_bit}, {a}),
      call("sort by counts", SortDescriptor{.algorithm = reduce_then_scan}, {a}),
      call("sort pairs", SortDescriptor{u32, u32}, {a, b}),
      call("sort 3 digits", SortDescriptor{u32, u32}, {a, b, {}, {}, {}, {}, BitRange{0, 20}}),
      call("wide sort", SortDescriptor{f64, 12, {}, {}, onesweep}, {a, b}),
      call("argsort", SortDescriptor{f32, {}, SortOutput::indices}, {a, {}, {}, {}, {}, b}),
      call("histogram", HistogramDescriptor{}, {a, b, {}, {5000, 0, 1}}),
      call("histogram of ids", HistogramDescriptor{u32},
           {a, b, {}, {1U << 21U, 0, 1U << 21U}, true}),
      call("histogram of bytes", HistogramDescriptor{u8}, {a, b, {}, {256, 0, 256}}),
      call("multisplit", MultisplitDescriptor{f32, u32, {}, Binning::even},
           {a, b, {}, {1000, 0, 1}, {}, {}, {}, c}),
      call("shuffle", ShuffleDescriptor{}, {a, a}),
      call("select", SelectDescriptor{.payload = 4}, {a, b, c, {}, a, c, d, e}),
      call("partition", SelectDescriptor{.payload = 4, .partition = true},
           {a, b, c, {}, a, c, d, e}),
      call("select by predicate", SelectDescriptor{.predicate = "return x > 0u;"},
           {a, {}, {}, {}, b}),
      call("unique", UniqueDescriptor{}, {a, {}, a, b, c}),
      call("run length", RunLengthDescriptor{}, {a, {}, b, c, d}),
      call("reduce by key", ReduceByKeyDescriptor{}, {a, b, {}, a, b, c}),
      call("wide segmented scan", SegmentedScanDescriptor{.monoid = widest}, {a, b, {}, offsets}),
      call("wide segmented reduce", SegmentedReduceDescriptor{.monoid = widest},
           {a, b, {}, offsets}),
      call("segmented reduce", SegmentedReduceDescriptor{}, {a, b, {}, offsets}),
      call("segmented sort", SegmentedSortDescriptor{u32, u32}, {a, b, {}, offsets}),
      call("sort of 300 segments", SegmentedSortDescriptor{u32, u32},
           {a, b, {}, {offsets.offsets, 300}}),
      call("sort of 3,000 segments", SegmentedSortDescriptor{},
           {a, {}, {}, {offsets.offsets, 3000}}),
      call("wide row sort", SegmentedSortDescriptor{u64}, {a, {}, {}, {.row_length = 9000}}),
      call("search", SearchDescriptor{}, {a, {}, b, GpuCount{counter, 4, 600'000}, c}),
      call("segmented search", SegmentedSearchDescriptor{}, {a, {}, offsets, b, 5000, c, 0, d}),
      call("merge", MergeDescriptor{u32, u32}, {a, b, {}, c, d, 0, e, f}),
      call("merge sort", MergeSortDescriptor{u32, u32, {}, {.body = "return a < b;"}}, {a, b}),
      call("wide merge sort", MergeSortDescriptor{.less = {"mat4x4f", "return a[0].x < b[0].x;"}},
           {a}),
      call("expand", ExpandDescriptor{u32}, {a, {}, b, {}, c, d, e, f, 3'000'000}),
      call("scatter-add", ScatterReduceDescriptor{f32}, {b, c, table}),
      call("wide scatter-add", ScatterReduceDescriptor{u64}, {b, c, table, {}, true}),
      call("scan by key", ScanByKeyDescriptor{}, {a, b, b}),
      call("top-k", TopKDescriptor{}, {a, {}, 1000, 0, b, c}),
      call("top-k of long rows", TopKDescriptor{}, {a, {}, 100, 6500, b, c}),
      call("top-k of sieved rows", TopKDescriptor{}, {a, {}, 100, 60'000, b, c}),
      call("n-th element", NthElementDescriptor{.transform = {.body = "return -x;"}},
           {.keys = a, .output_keys = b, .output_indices = c, .gpu_n = d}),
      call("sort by computed keys", SortDescriptor{.key = u16, .transform = {"u32", "return x;"}},
           {a, {}, {}, b}),
      call("top-k of rows", TopKDescriptor{}, {a, {}, 5, 3000, b, c}),
  };
}

// Every threshold at one of its bounds.
Target target_at(std::uint32_t core::Tunable::* bound, const Capabilities& limits) {
  ContextOptions options{.adapter = AdapterFacts{.vendor = "nvidia"}};
  for (const core::Tunable& tunable : core::tunables())
    options.thresholds.push_back({cat(tunable.name), tunable.*bound});
  return {limits, options};
}

std::vector<Target> every_target() {
  return {h100,
          target_at(&core::Tunable::least, h100_limits),
          target_at(&core::Tunable::most, {}),
          Target{h100_limits, {.routes = long_input_routes()}},
          plain,
          target_of("nvidia", {.subgroups = true}),
          target_of("nvidia", {.max_threads = 128}),
          target_of("arm", {.max_threads = 128})};
}

Count count_of(std::uint32_t n, bool on_gpu) { return on_gpu ? GpuCount{counter, 0, n} : Count{n}; }

// WebGPU's rules for one dispatch.
void check_dispatch(const Plan& planned, const core::Dispatch& dispatch,
                    const Capabilities& limits) {
  const auto& types = dispatch.kernel->bindings;
  ASSERT_EQ(dispatch.bindings.size(), types.size());
  EXPECT_LE(types.size() - std::ranges::count(types, BindingType::uniform),
            limits.max_storage_buffers);
  EXPECT_LE(std::max(dispatch.groups_x, dispatch.groups_y), limits.max_groups);
  for (std::size_t i = 0; i < types.size(); ++i) {
    const auto& [buffer, offset, size] = dispatch.bindings[i];
    EXPECT_TRUE(offset % 256 == 0 && size % 4 == 0 && size > 0 && size <= limits.max_binding_bytes);
    if (buffer.kind == core::BufferId::Kind::scratch) {
      EXPECT_LE(offset + size, planned.scratch.at(buffer.scratch).size);
    }
    if (types[i] != BindingType::storage) continue;
    EXPECT_FALSE(dispatch.indirect && dispatch.indirect->buffer == buffer);
    for (std::size_t j = 0; j < types.size(); ++j) {
      const core::Range& other = dispatch.bindings[j];
      if (j == i || other.buffer != buffer) continue;
      EXPECT_EQ(types[j], BindingType::storage);
      EXPECT_TRUE(offset + size <= other.offset || other.offset + other.size <= offset);
    }
  }
}

// A fallback reads other tiles' input. Returns the number of inputs checked.
int check_fallback_inputs(const std::string& wgsl) {
  if (wgsl.find("< MAX_SPINS") == std::string::npos) return 0;
  int checked = 0;
  for (const char* port : {"input", "keys", "keys_in"}) {
    const std::size_t reader = wgsl.find(cat("fn ", port, "_read("));
    if (reader == std::string::npos) continue;
    // A port's functions follow its binding.
    EXPECT_EQ(wgsl.substr(wgsl.rfind("var<storage", reader), 18), "var<storage, read>") << port;
    ++checked;
  }
  return checked;
}

// Metal stores a whole vector for one component, and naga's HLSL cannot construct two aliases of a
// type.
void check_translatable(const std::string& wgsl) {
  const auto tokens = core::tokenize(wgsl);
  std::set<std::string_view> aliases;
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    if (tokens[at - 1] == "alias") aliases.insert(tokens[at]);
  }
  for (std::size_t at = 1; at < tokens.size(); ++at)
    EXPECT_FALSE(tokens[at] == "(" && aliases.contains(tokens[at - 1])) << tokens[at - 1];
  static const std::regex component_store{R"(binding\d+\[[^=;]*\]\[[^=;]*\] = .*)"};
  for (const std::string_view line : core::split(wgsl, '\n'))
    EXPECT_FALSE(std::regex_match(line.begin(), line.end(), component_store)) << line;
}

TEST(Plans, KeepWebGpusRulesAndTheDevicesLimits) {
  int fallback_inputs = 0;
  std::uint32_t most_bytes = 0;
  const std::vector<Call> calls = every_call();
  for (const Target& target : every_target()) {
    const Capabilities& limits = target.device();
    std::set<std::uint32_t> seen;
    for (const Call& each : calls) {
      for (const std::uint32_t n : {0U, 1000U, 4000U, 70'001U, 1'500'000U}) {
        SCOPED_TRACE(cat(each.name, " of ", n, " at ", limits.max_threads, " threads"));
        const Plan planned = ok(plan(
            target, [&](core::Planner& planner) { each.plan(planner, count_of(n, n % 2 == 1)); }));
        for (const core::Dispatch& dispatch : planned.dispatches) {
          SCOPED_TRACE(dispatch.label);
          check_dispatch(planned, dispatch, limits);
          if (!seen.insert(dispatch.kernel->id).second) continue;
          const std::string& wgsl = dispatch.kernel->source;
          const std::uint32_t bytes = workgroup_bytes(wgsl);
          EXPECT_LE(bytes, limits.max_workgroup_bytes);
          EXPECT_LE(std::stoul(wgsl.substr(wgsl.find("const THREADS =") + 15, 8)),
                    limits.max_threads);
          most_bytes = std::max(most_bytes, bytes);
          fallback_inputs += check_fallback_inputs(wgsl);
          check_translatable(wgsl);
        }
      }
    }
  }
  EXPECT_GT(fallback_inputs, 20);
  EXPECT_GT(most_bytes, 32768U);
}

TEST(Plans, ReachTheLargestCount) {
  Capabilities limits = h100_limits;
  limits.max_binding_bytes = std::uint64_t{4} << 30U;
  for (const Target& target : {target_of("nvidia", limits), target_of("", limits)}) {
    for (const Call& each : every_call()) {
      SCOPED_TRACE(each.name);
      const auto planned =
          plan(target, [&](core::Planner& planner) { each.plan(planner, max_count); });
      if (each.name.starts_with("wide")) {
        EXPECT_FALSE(planned);
        continue;
      }
      const Plan finished = ok(planned);
      for (const auto& dispatch : finished.dispatches) check_dispatch(finished, dispatch, limits);
    }
  }
}

// A launch that a GPU count does not shrink may have only so many workgroups.
TEST(Plans, CostFollowsAGpuCountAndNotItsCapacity) {
  for (const char* vendor : {"nvidia", "arm", ""}) {
    const Target target = target_of(vendor, h100_limits);
    const std::uint32_t most = std::string_view{vendor} == "nvidia" ? 8192 : 32;
    for (const Call& each : every_call()) {
      SCOPED_TRACE(cat(each.name, " on ", vendor));
      const auto fixed_groups = [&](std::uint32_t capacity) {
        const Plan planned = ok(plan(
            target, [&](core::Planner& planner) { each.plan(planner, count_of(capacity, true)); }));
        EXPECT_GT(planned.dispatches.size(), 1U);
        std::uint32_t groups = 0;
        for (const core::Dispatch& dispatch : planned.dispatches) {
          if (!dispatch.indirect) groups = std::max(groups, dispatch.groups_x * dispatch.groups_y);
        }
        return groups;
      };
      EXPECT_LE(fixed_groups(1U << 24U), most);
    }
  }
}

TEST(Plans, ASmallSortPaysLittleForAGpuCount) {
  for (const std::uint32_t n : {1U << 16U, 1U << 20U}) {
    const auto dispatches = [&](bool on_gpu) {
      return ok(plan(SortDescriptor{.value = u32}, {a, b, count_of(n, on_gpu)}, h100))
          .dispatches.size();
    };
    // A merge adds the count's dispatch. OneSweep's clearing rides along with it.
    EXPECT_EQ(dispatches(true), dispatches(false) + (n == 1U << 16U ? 1 : 0));
  }
}

// What warming composed must serve, so no kernel may be new.
template <class Descriptor> void check_warm(const Descriptor& descriptor, const auto& args_at) {
  constexpr std::uint32_t capacity = 5'000'000;
  for (const Target& target : {target_of("nvidia", h100_limits), target_of("")}) {
    const auto program = ok(make_program(target, descriptor));
    const Plan warmed = ok(core::plan_every_kernel(target, facts, [&](core::Planner& planner) {
      program->plan(planner, args_at(capacity, 0));
    }));
    std::set<std::uint32_t> known;
    for (const core::Dispatch& dispatch : warmed.dispatches) known.insert(dispatch.kernel->id);
    std::mt19937 random{1};
    for (int turn = 0; turn < 300; ++turn) {
      const auto n = static_cast<std::uint32_t>(random() % capacity >> random() % 23);
      const std::uint64_t offset = turn % 2 * (random() % 1000 * 8);
      const Plan planned = ok(plan(
          target, [&](core::Planner& planner) { program->plan(planner, args_at(n, offset)); }));
      for (const core::Dispatch& dispatch : planned.dispatches)
        ASSERT_TRUE(known.contains(dispatch.kernel->id))
            << dispatch.label << " of " << n << " at " << offset;
    }
  }
}

TEST(Warming, CoversEveryCountAndOffset) {
  using Offset = std::uint64_t;
  check_warm(SortDescriptor{f32, u32},
             [](std::uint32_t n, Offset at) { return SortArgs{{a, at}, {b, at / 2}, n}; });
  check_warm(SortDescriptor{u64},
             [](std::uint32_t n, Offset at) { return SortArgs{{a, at}, {}, count_of(n, true)}; });
  // Neighbours in an arena, which share a binding or not.
  check_warm(ScanDescriptor{}, [](std::uint32_t n, Offset at) {
    return ScanArgs{{a, at}, {a, at + Offset{n} * 4}, n};
  });
  check_warm(SelectDescriptor{.partition = true},
             [](std::uint32_t n, Offset at) { return SelectArgs{{a, at}, b, {}, n, {c, at}}; });
  check_warm(CopyDescriptor{8}, [](std::uint32_t n, Offset at) { return CopyArgs{a, {b, at}, n}; });
  check_warm(HistogramDescriptor{u16}, [](std::uint32_t n, Offset at) {
    return HistogramArgs{{a, at / 4}, b, n, {65536, 0, 65536}};
  });
  check_warm(ShuffleDescriptor{},
             [](std::uint32_t n, Offset at) { return ShuffleArgs{{a, at}, b, n}; });
  check_warm(SearchDescriptor{}, [](std::uint32_t n, Offset at) {
    return SearchArgs{{a, at}, n, b, n == 5'000'000 ? 600'000 : n * 7 % 600'000, c};
  });
  check_warm(MergeSortDescriptor{.less = {.body = "return a < b;"}},
             [](std::uint32_t n, Offset at) { return MergeSortArgs{{a, at}, {}, n}; });
  check_warm(TopKDescriptor{},
             [](std::uint32_t n, Offset at) { return TopKArgs{{a, at}, n + 50, 50, 0, b}; });
  check_warm(NthElementDescriptor{},
             [](std::uint32_t n, Offset at) { return NthElementArgs{{a, at}, n, n / 2, 0, b}; });
  check_warm(SegmentedSortDescriptor{}, [](std::uint32_t n, Offset at) {
    return SegmentedSortArgs{{a, at}, {}, n, {c, n == 5'000'000 ? 20'000 : n * 7 % 20'000}};
  });
}

TEST(Scratch, IsEnoughForEverySmallerCount) {
  const std::vector<Call> calls = every_call();
  for (const Target& target : every_target()) {
    for (const Call& each : calls) {
      for (const std::uint32_t most : {70'001U, 450'000U, 5'000'000U, 20'000'001U}) {
        if (most > 1'000'000 && each.name.starts_with("wide")) continue;
        const bool on_gpu = most % 2 == 1;
        const auto needs = ok(core::scratch_needs(
            target, [&](core::Planner& planner) { each.plan(planner, count_of(most, on_gpu)); }));
        for (std::uint32_t n = most; n > 0; n = n > most / 2 ? n - n / 32 : n * 2 / 3) {
          core::Planner planner{target, {}, {max_count, max_count}};
          each.plan(planner, count_of(n, on_gpu));
          const auto used = ok(planner.finish()).scratch;
          bool enough = used.size() <= needs.size();
          for (std::size_t i = 0; enough && i < used.size(); ++i) {
            enough = used[i].size <= needs[i].size && (used[i].usage & ~needs[i].usage) == 0;
          }
          EXPECT_TRUE(enough) << each.name << " of " << n << " in scratch for " << most << " at "
                              << target.device().max_threads << " threads";
        }
      }
    }
  }
}

TEST(Scratch, OfAMergeGrowsWithItsOtherCount) {
  std::uint64_t least = 0;
  for (std::uint32_t n = 100'000; n < 3'000'000; n += n / 32) {
    const MergeArgs args{
        .keys = a, .count = 1000, .other_keys = b, .other_count = n, .output_keys = c};
    const auto needs = ok(plan(MergeDescriptor{}, args, h100)).scratch;
    const std::uint64_t bytes = needs.empty() ? 0 : needs[0].size;
    EXPECT_GE(bytes, std::exchange(least, bytes)) << n;
  }
  EXPECT_GT(least, 0);
}

template <class Descriptor>
auto scratch_of(const Descriptor& descriptor, const typename Descriptor::Args& args) {
  const auto program = ok(make_program(plain, descriptor));
  return core::scratch_needs(plain, [&](core::Planner& planner) { program->plan(planner, args); });
}

TEST(Scratch, OfAScatterReduceNeedsTheOutputsSize) {
  const ScatterReduceDescriptor exact_sums{f32};
  const ScatterReduceArgs sized{a, b, View{c, 0, 40'000}, 100};
  EXPECT_GE(ok(scratch_of(exact_sums, sized)).at(0).size,
            ok(plan(exact_sums, sized)).scratch.at(0).size);
  EXPECT_TRUE(refused(scratch_of(exact_sums, {a, b, c, 100}), "output: the scratch depends on"));
  EXPECT_TRUE(refused(scratch_of(ScatterReduceDescriptor{u64}, {a, b, c, 100}), "output: "));
  EXPECT_TRUE(ok(scratch_of(ScatterReduceDescriptor{u32}, {a, b, c, 100})).empty());
}

TEST(Scratch, OfAnExpansionServesAnyOutputThatFitsABinding) {
  ExpandArgs args{.counts = a, .count = 100, .output_sources = b};
  const auto needs = ok(scratch_of(ExpandDescriptor{}, args));
  args.output_sources.size = plain.device().max_binding_bytes;
  const auto used = ok(plan(ExpandDescriptor{}, args)).scratch;
  ASSERT_GE(needs.size(), used.size());
  for (std::size_t i = 0; i < used.size(); ++i) EXPECT_GE(needs[i].size, used[i].size);
}

TEST(Scratch, IsSmallOnAnH100) {
  const auto beyond_fixed = [](const Result<Plan>& planned) {
    double bytes = -(1 << 20);
    for (const ScratchNeed& need : ok(planned).scratch) bytes += static_cast<double>(need.size);
    return bytes;
  };
  for (std::uint32_t n = 1U << 28U; n > 1000; n /= 2) {
    SCOPED_TRACE(n);
    const double keys = 4.0 * n;
    EXPECT_LE(beyond_fixed(plan(ScanDescriptor{}, {a, b, n}, h100)), 0.01 * keys);
    EXPECT_LE(beyond_fixed(plan(ScanDescriptor{}, {a, a, n}, h100)), 0.01 * keys);
    EXPECT_LE(beyond_fixed(plan(SortDescriptor{}, {a, {}, n}, h100)), 1.1 * keys);
    EXPECT_LE(beyond_fixed(plan(SortDescriptor{u32, u32}, {a, b, n}, h100)), 2.1 * keys);
    EXPECT_LE(beyond_fixed(plan(SortDescriptor{u64}, {a, {}, n}, h100)), 1.1 * 2 * keys);
    const SortDescriptor argsort{f32, {}, SortOutput::indices};
    EXPECT_LE(beyond_fixed(plan(argsort, {a, {}, n, {}, {}, b}, h100)), 3.1 * keys);
  }
}

TEST(Plans, ABufferOfOddSizeIsReadByVectorsIfABindingIsSpare) {
  for (const std::uint32_t buffers : {2U, 3U}) {
    const Target target{{.max_storage_buffers = buffers}, {}};
    const Plan sum = ok(plan(ReduceDescriptor{}, {of_42_bytes, a, 10}, target));
    const std::string& source = sum.dispatches.back().kernel->source;
    EXPECT_EQ(source.find("array<vec4") != std::string::npos, buffers == 3);
  }
}

TEST(Plans, OnlyTintGetsDirectivesForSubgroups) {
  for (const bool is_tint : {true, false}) {
    Capabilities limits = h100_limits;
    limits.needs_enable_subgroups = is_tint;
    const Plan scan = ok(plan(ScanDescriptor{}, {a, b, 100}, Target{limits, {}}));
    const std::string& source = scan.dispatches.back().kernel->source;
    for (const char* directive : {"enable subgroups;", "diagnostic("})
      EXPECT_EQ(source.find(directive) != std::string::npos, is_tint) << directive;
  }
}

TEST(Labels, FollowTheNesting) {
  const SortDescriptor sort{u8, {}, {}, {}, Algorithm::reduce_then_scan};
  std::vector<std::string> labels;
  for (const auto& dispatch : ok(plan(sort, {a, {}, GpuCount{c, 0, 9000}, b})).dispatches) {
    labels.push_back(dispatch.label);
  }
  EXPECT_EQ(labels,
            (std::vector<std::string>{"count", "sort/pass 0/count",
                                      "sort/pass 0/spine/scan/scan tile", "sort/pass 0/scatter"}));
}

TEST(Plans, OnlyLargeGridsAreIndirect) {
  const auto indirect = [](const Count& count, const Target& target = h100) {
    const Plan planned = ok(plan(SortDescriptor{.value = u32}, {a, b, count}, target));
    return std::ranges::count_if(planned.dispatches,
                                 [](const core::Dispatch& d) { return d.indirect.has_value(); });
  };
  EXPECT_EQ(indirect(1U << 28U), 0);
  EXPECT_EQ(indirect(GpuCount{counter, 0, 1U << 26U}), 0);
  EXPECT_EQ(indirect(GpuCount{counter, 0, 1U << 28U}), 4);
  EXPECT_EQ(indirect(GpuCount{counter, 0, 1U << 20U}, plain), 8);
}

} // namespace
} // namespace upsweep::test
