// The subgroup- and workgroup-level WGSL functions on their own, each in a kernel of a few lines.

#include <algorithm>
#include <numeric>

#include "primitives/radix_tile.hpp"
#include "primitives/scan.hpp"
#include "support/guarded.hpp"
#include "support/inputs.hpp"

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
};

class ProbeProgram final : public Program<ProbeArgs> {
public:
  explicit ProbeProgram(Probe probe) : probe_(std::move(probe)) {}

  void plan(core::Planner& planner, const ProbeArgs& args) const override {
    core::Launch launch{"probe", probe_.threads};
    probe_.attach(launch);
    const std::uint32_t count = planner.room(args.input, 4);
    launch.read("keys_in", planner.input("input", args.input, 4, count))
        .write("output", planner.output("output", args.output, 4, planner.room(args.output, 4)));
    if (launch.shader.find("WANTS_MEMO") == 1U) launch.atomic("memo", planner.memo());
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

core::Attachment radix_tile(std::uint32_t items, bool by_atomics) {
  return [=](core::Launch& launch) {
    with_sum(launch);
    core::whole_key(u32).attach(launch, 7);
    launch.constant("ITEMS", items).flag("WANTS_MEMO", by_atomics);
  };
}

TEST(WorkgroupMatrix, ExactRankingIsStable) {
  const Words keys = random_integers<std::uint32_t>(128 * 5 - 9, 0x53);
  const Words results = run_probe(R"(
      #include "tile/rank.wgsl"
      fn run(group: u32) {
        choose_tile(0u, work.count);
        choose_digit(0u);
        load_keys();
        stage_tokens();
        output_store(work.count + thread, rank_exactly().count);
        for (var i = 0u; slot(i) < work.count; i++) { output_store(slot(i), take_token(i) & 0xffffu); }
      })",
                                  {128, radix_tile(5, false)}, keys, keys.size() + 128);
  Words expected = iota(keys.size());
  std::ranges::stable_sort(expected, {}, [&](std::uint32_t i) { return keys[i]; });
  for (std::uint32_t digit = 0; digit < 127; ++digit)
    expected.push_back(static_cast<std::uint32_t>(std::ranges::count(keys, digit)));
  expected.push_back(9); // The padding.
  EXPECT_TRUE(same(results, expected));
}

// The emulation's barriers also make any device serve the atomics in order.
TEST(Workgroup, CrowdedTeamsAreRankedByVotes) {
  Words keys = random_integers<std::uint32_t>(std::size_t{128} * 5, 0x53);
  for (std::uint32_t i = 0; i < keys.size(); ++i) {
    if (i % 8 == 0 || i % 3 == 0) keys[i] = 3 + i / 160; // Each team crowds another digit.
  }
  ContextOptions options = base_options();
  options.testing.shaders["subgroup/lanes.wgsl"] = emulated_lanes(32);
  options.testing.on_kernel = {};
  const Words results = run_probe(R"(
      #include "tile/rank.wgsl"
      fn counted(count: u32) {}
      fn run(group: u32) {
        choose_tile(0u, work.count);
        choose_digit(0u);
        load_keys();
        clear_team_counters();
        workgroupBarrier();
        output_store(work.count + thread, u32(rank_in_crowded_team()));
        workgroupBarrier();
        _ = rank_by_atomics();
        for (var i = 0u; i < ITEMS; i++) { output_store(ranked_slot(i), position(i)); }
      })",
                                  {128, radix_tile(5, true)}, keys, keys.size() + 128, options);
  Words expected = iota(keys.size());
  std::ranges::stable_sort(expected, {}, [&](std::uint32_t i) { return keys[i]; });
  expected.resize(results.size(), 1);
  EXPECT_TRUE(same(results, expected));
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
      launch.constant("DIGITS", count).constant("EARLY_PASSES", 0);
    };
    return run_probe(R"(
        #include "kernels/sort_choose.wgsl"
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

TEST(Workgroup, AFailedCheckRestsAtomicsForAWhile) {
  const Words results = run_probe(R"(
      #include "tile/trust.wgsl"
      fn ask(is_first_tile: bool) -> u32 { consult_memo(); return u32(trusts_atomics(is_first_tile)); }
      fn run(group: u32) {
        if thread != 0u { return; }
        output_store(0u, ask(true));
        distrust_atomics();
        output_store(1u, ask(false));
        var passes = 0u;
        while passes < 1000u { if ask(true) != 0u { break; } passes++; }
        output_store(2u, passes);
      })",
                                  {128, radix_tile(1, true)}, {0}, 3);
  EXPECT_EQ(results, (Words{1, 0, 256}));
}

} // namespace
} // namespace upsweep::test
