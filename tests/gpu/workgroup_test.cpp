// The subgroup- and workgroup-level WGSL functions on their own, each in a kernel of a few lines.

#include <algorithm>
#include <numeric>

#include "primitives/scan.hpp"
#include "sort/tile.hpp"
#include "support/guarded.hpp"
#include "support/inputs.hpp"
#include "webgpu/runtime.hpp"

namespace upsweep::test {
namespace {

using Words = std::vector<std::uint32_t>;

struct ProbeArgs {
  View input;
  View output;
};

// One workgroup of kernels/probe.wgsl, with the ports `keys_in` and `output`.
struct Probe {
  using Args = ProbeArgs;
  std::uint32_t threads;
  core::Attachment attach;
  std::uint32_t vector = 0; ///< Of `output`.
};

class ProbeProgram final : public Program<ProbeArgs> {
public:
  explicit ProbeProgram(Probe probe) : probe_(std::move(probe)) {}

  void plan(core::Planner& planner, const ProbeArgs& args) const override {
    core::Launch launch{"kernels/probe", probe_.threads};
    probe_.attach(launch);
    const std::uint32_t count = planner.room(args.input, 4);
    launch.read("keys_in", planner.input("input", args.input, 4, count))
        .write("output", planner.output("output", args.output, 4, planner.room(args.output, 4)),
               probe_.vector);
    launch.atomic("cooldown", planner.persistent());
    planner.dispatch("probe", std::move(launch), {{count}, 1, 1, 1});
  }

private:
  Probe probe_;
};

ProgramResult<ProbeArgs> make_program(const core::Target& /*target*/, const Probe& probe) {
  return {std::make_shared<const ProbeProgram>(probe)};
}

Words run_probe(const std::string& wgsl, const Probe& probe, const Words& input,
                std::size_t outputs, ContextOptions options = base_options()) {
  options.testing.shaders["kernels/probe.wgsl"] = wgsl;
  const Guarded in{input};
  const Guarded out = Guarded::poisoned(outputs * 4);
  run(make_context(options).create(probe), {in, out});
  return out.read<std::uint32_t>();
}

void with_sum(core::Launch& launch) { launch.with(core::word_sum().shader); }

std::uint32_t lanes() {
  static const std::uint32_t size =
      run_probe("fn run(group: u32) { if thread == 0u { output_store(0u, lanes); } }",
                {128, with_sum}, {0}, 1)[0];
  return size;
}

TEST(WorkgroupMatrix, HasTheRequestedSubgroupSize) {
  EXPECT_EQ(lanes(), defaults().subgroups() ? requested_lanes().value_or(lanes()) : 1U);
  EXPECT_EQ(defaults().subgroups(),
            requested_lanes() ? requested_lanes() != 0U : device().info().subgroups);
}

TEST(WorkgroupMatrix, ScanKeepsThreadOrder) {
  // The last operand that is not zero: associative, and far from commutative.
  const auto algebra = ok(core::Algebra::create(
      u32, Op::add, Monoid{"u32", "return 0u;", "return select(b, a, b == 0u);"}));
  for (const std::uint32_t threads : {128U, 256U}) {
    if (threads > device().limits().maxComputeInvocationsPerWorkgroup) continue;
    Words input = random_integers<std::uint32_t>(threads);
    for (std::uint32_t& x : input) x = x % 5 == 0 ? x : 0;
    const Words results =
        run_probe(R"(
        #include "workgroup/scan.wgsl"
        fn run(group: u32) {
          let scanned = workgroup_scan(keys_in_load(thread));
          output_store(thread, scanned.before);
          output_store(THREADS + thread, scanned.total);
        })",
                  {threads, [&](core::Launch& launch) { launch.with(algebra.shader); }}, input,
                  std::size_t{threads} * 2);
    const auto latest = [](std::uint32_t a, std::uint32_t b) { return b == 0 ? a : b; };
    Words expected(results.size(), std::accumulate(input.begin(), input.end(), 0U, latest));
    std::exclusive_scan(input.begin(), input.end(), expected.begin(), 0U, latest);
    EXPECT_TRUE(same(results, expected));
  }
}

TEST(WorkgroupMatrix, TallyCountsLowerLanes) {
  const Words votes = random_integers<std::uint32_t>(128, 1);
  const Words results = run_probe(R"(
      #include "subgroup/vote.wgsl"
      fn run(group: u32) {
        let t = tally(keys_in_load(thread) != 0u);
        output_store(thread, t.below | (t.total << 8u) | (t.last_below << 16u) | (t.last << 24u));
      })",
                                  {128, with_sum}, votes, 128);
  for (std::uint32_t thread = 0; thread < 128; ++thread) {
    const std::uint32_t first = thread / lanes() * lanes();
    std::uint32_t below = 0, total = 0, last_below = 0, last = 0;
    for (std::uint32_t lane = 0; lane < lanes(); ++lane) {
      if (votes[first + lane] == 0) continue;
      ++total;
      last = lane;
      if (first + lane < thread) ++below, last_below = lane;
    }
    ASSERT_EQ(results[thread], below | total << 8U | last_below << 16U | last << 24U) << thread;
  }
}

void sort_tile(core::Launch& launch) {
  with_sum(launch);
  core::whole_key(u32).attach(launch, 7);
  launch.constant("ITEMS", 5)
      .constant("STAGING_WORDS", 2048)
      .flag("FULL_TILES", false)
      .flag("HAS_VALUES_OUT", false)
      .choose("sort/token", "position");
  launch.shader.text(R"(
      const SKIPS_EMPTY_WARPS = false;
      const MAY_VOTE = true;
      fn item_digit(i: u32) -> u32 { return select(digit_mask, digit_of(keys[i]), has_position(i)); })");
}

TEST(WorkgroupMatrix, ExactRankingIsStable) {
  const Words keys = random_integers<std::uint32_t>(128 * 5 - 9, 0x53);
  const Words results = run_probe(R"(
      #include "sort/rank/exact.wgsl"
      fn run(group: u32) {
        choose_tile(0u, work.count);
        choose_digit(0u);
        load_keys();
        _ = start_ranking();
        output_store(work.count + thread, count_digits());
        for (var i = 0u; slot(i) < work.count; i++) { output_store(slot(i), token_position(take_token(i))); }
      })",
                                  {128, sort_tile}, keys, keys.size() + 128);
  Words expected = iota(keys.size());
  std::ranges::stable_sort(expected, {}, [&](std::uint32_t i) { return keys[i]; });
  for (std::uint32_t digit = 0; digit < 127; ++digit)
    expected.push_back(static_cast<std::uint32_t>(std::ranges::count(keys, digit)));
  expected.push_back(9); // The padding.
  EXPECT_TRUE(same(results, expected));
}

// Ranks 128 x 5 keys in emulated warps, whose barriers also make any device serve the atomics in
// order. `rank` is WGSL that sets `ranks`, and defines `is_right`.
void check_warp_ranks(const Words& keys, const std::string& rank) {
  ContextOptions options = base_options();
  options.testing.shaders["subgroup/lanes.wgsl"] = emulated_lanes(32);
  options.testing.on_kernel = {};
  const std::string probe = R"(
      #include "sort/rank/atomic.wgsl"
      fn run(group: u32) {
        choose_tile(0u, work.count);
        choose_digit(0u);
        load_keys();
        clear_warp_counters();
        workgroupBarrier();
        find_digits();
        let crowd = find_crowd();)" +
                            rank + R"(
        output_store(work.count + thread, u32(is_right));
        workgroupBarrier();
        _ = rank_keys(count_digits());
        for (var i = 0u; i < ITEMS; i++) { output_store(ranked_slot(i), position(i)); }
      })";
  const Words results = run_probe(probe, {128, sort_tile}, keys, keys.size() + 128, options);
  Words expected = iota(keys.size());
  std::ranges::stable_sort(expected, {}, [&](std::uint32_t i) { return keys[i]; });
  expected.resize(results.size(), 1);
  EXPECT_TRUE(same(results, expected));
}

TEST(Workgroup, AFrequentDigitIsRankedByVotes) {
  if (webgpu::needs_enable_subgroups) GTEST_SKIP() << "Tint refuses the barriers of emulated lanes";
  Words keys = random_integers<std::uint32_t>(std::size_t{128} * 5, 0x53);
  for (std::uint32_t i = 0; i < keys.size(); ++i) {
    if (i % 8 == 0 || i % 3 == 0) keys[i] = 3 + i / 160; // Another digit in each warp.
  }
  check_warp_ranks(keys, R"(
      let is_right = crowd.digit == 3u + thread / 32u;
      rank_by_votes(warp_counters(), crowd.digit);)");
}

TEST(Workgroup, AWarpOfOneDigitIsRankedByPosition) {
  if (webgpu::needs_enable_subgroups) GTEST_SKIP() << "Tint refuses the barriers of emulated lanes";
  Words keys(std::size_t{128} * 5);
  for (std::uint32_t i = 0; i < keys.size(); ++i) keys[i] = 9 - i / 160 % 3;
  keys[319] = 2; // The second warp's last key.
  check_warp_ranks(keys, R"(
      let is_one = rank_one_digit(warp_counters(), crowd.digit);
      let is_right = is_one != (thread / 32u == 1u);
      if !is_one {
        for (var i = 0u; i < ITEMS; i++) {
          ranks[i] = select(position(i) - 160u, 0u, item_digit(i) == 2u) + item_digit(i) * DIGIT_PLACE;
          atomicAdd(&staging[warp_counters() + digit_counter(item_digit(i))], 1u);
        }
      })");
}

TEST(Workgroup, ConstantDigitsAreLeftOutInPairs) {
  const auto passes = [](std::string_view digits) {
    // Offsets for as many keys as there are words: all of one value, or evenly spread.
    const auto count = static_cast<std::uint32_t>(digits.size());
    Words offsets;
    for (const char digit : digits) {
      for (std::uint32_t value = 0; value < 256; ++value)
        offsets.push_back(digit != 'c' ? value * count : value > 7 ? 256 * count : 0);
    }
    const auto attach = [&](core::Launch& launch) {
      launch.constant("DIGITS", count).constant("EARLY_PASSES", 0).param("bucket_bits", 8);
    };
    return run_probe(R"(
        #include "sort/schedule.wgsl"
        fn status_load(i: u32) -> u32 { return keys_in_load(i); }
        fn schedule_store(i: u32, word: u32) { output_store(i, word); })",
                     {256, attach}, offsets, 3)[0];
  };
  EXPECT_EQ(passes("...."), 0xffff3210);
  EXPECT_EQ(passes("...c"), 0xffff3210);
  EXPECT_EQ(passes("..cc"), 0xffff1ff0);
  EXPECT_EQ(passes("c.c."), 0xffff3ff1);
  EXPECT_EQ(passes("cccc"), 0xffff3ff2);
  EXPECT_EQ(passes("...ccccc"), 0x7ffff210);
}

TEST(Workgroup, AFailedCheckStartsACooldown) {
  const Words results = run_probe(R"(
      #include "sort/parts/cooldown.wgsl"
      fn ask(is_first_tile: bool) -> u32 { read_cooldown(); return u32(cooldown_is_over(is_first_tile)); }
      fn run(group: u32) {
        if thread != 0u { return; }
        output_store(0u, ask(true));
        start_cooldown();
        output_store(1u, ask(false));
        var passes = 0u;
        while passes < 1000u { if ask(true) != 0u { break; } passes++; }
        output_store(2u, passes);
      })",
                                  {128, with_sum}, {0}, 3);
  EXPECT_EQ(results, (Words{1, 0, 256}));
}

ContextOptions switched(bool TestSwitches::* on) {
  ContextOptions options = base_options();
  options.testing.*on = true;
  options.testing.on_kernel = {};
  return options;
}

TEST(Ports, OfVectorsCannotStoreOneComponent) {
  for (const char* store : {"output_store(thread, 1u);", "output_store_word(thread, 0u, 1u);",
                            "output_write(thread, array(1u));"}) {
    const std::string wgsl = core::cat("fn run(group: u32) { ", store, " }");
    EXPECT_EQ(run_probe(wgsl, {128, with_sum}, {0}, 128), Words(128, 1));
    EXPECT_THROW(run_probe(wgsl, {128, with_sum, 4}, {0}, 128), std::runtime_error);
  }
}

// Each switch must break a kernel that relies on what it takes away.

TEST(Switches, WholeVectorStoresLoseANeighboursStore) {
  const std::string wgsl = "fn run(group: u32) { binding3[thread / 4u][thread % 4u] = 1u; }";
  const Probe probe{128, with_sum, 4};
  const auto kept = std::ranges::count(
      run_probe(wgsl, probe, {0}, 128, switched(&TestSwitches::whole_vector_stores)), 1U);
  EXPECT_GE(kept, 32);
  EXPECT_LT(kept, 128);
}

TEST(Switches, StrayAccessesLandInTheBinding) {
  const std::string wgsl =
      "fn run(group: u32) { if thread == 0u { output_store(0u, keys_in_load(9999u)); } }";
  EXPECT_EQ(run_probe(wgsl, {128, with_sum}, {7, 8}, 1, switched(&TestSwitches::stray_accesses)),
            Words{7});
}

TEST(Switches, PartialSubgroupsLeaveEachInvocationAlone) {
  const std::string wgsl = "fn run(group: u32) { output_store(thread, lanes); }";
  EXPECT_EQ(run_probe(wgsl, {128, with_sum}, {0}, 128, switched(&TestSwitches::partial_subgroups)),
            Words(128, 1));
}

TEST(Switches, PermutedLanesKeepEveryThreadOnce) {
  const std::string wgsl = R"(
      var<workgroup> turns: atomic<u32>;
      fn run(group: u32) {
        if thread == 0u { atomicStore(&turns, 0u); }
        workgroupBarrier();
        output_store(atomicAdd(&turns, 1u), thread);
      })";
  Words order = run_probe(wgsl, {128, with_sum}, {0}, 128, switched(&TestSwitches::permuted_lanes));
  if (device().facts().software) {
    EXPECT_NE(order, iota(128));
  }
  std::ranges::sort(order);
  EXPECT_EQ(order, iota(128));
}

} // namespace
} // namespace upsweep::test
