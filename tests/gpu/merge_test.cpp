// Search, merge, merge sort and expand, which all find their way by searching sorted lists.

#include <algorithm>

#include "support/guarded.hpp"
#include "support/inputs.hpp"

namespace upsweep::test {
namespace {

using Words = std::vector<std::uint32_t>;

// Short inputs take the methods of long ones.
const Context& as_if_long() {
  static const Context context = [] {
    ContextOptions options = base_options();
    options.thresholds = {{"tree_queries", 0}, {"tree_top_words", 256}, {"self_cut_tiles", 0}};
    return make_context(options);
  }();
  return context;
}

Guarded words_out(std::size_t count) { return Guarded::poisoned(count * 4); }

struct Job {
  std::uint32_t owner, cost, id;
  bool operator==(const Job&) const = default;
};

constexpr std::uint32_t owners = 7;
const Words seniority{4, 2, 6, 0, 5, 1, 3};
const Comparator by_seniority{"struct { owner: u32, cost: u32, id: u32 }",
                              "if a.owner != b.owner { return rank(a.owner) < rank(b.owner); }\n"
                              "return a.cost / u > b.cost / u;"};
const SnippetScope scope{.uniforms = "u32", .buffers = {{"rank", "u32"}}};

bool is_senior(const Job& a, const Job& b) {
  return a.owner != b.owner ? seniority[a.owner] < seniority[b.owner] : a.cost / 10 > b.cost / 10;
}

std::vector<Job> random_jobs(std::size_t count) {
  std::vector<Job> jobs;
  for (const std::uint32_t bits : random_integers<std::uint32_t>(count))
    jobs.push_back({bits % owners, bits >> 22U, static_cast<std::uint32_t>(jobs.size())});
  return jobs;
}

TEST(ComparatorMatrix, SortsMergesAndSearchesStructs) {
  const Guarded ranks{seniority};
  const auto step = ok(device().upload(Words{10}));
  const SnippetArgs wgsl{step, {ranks}};
  std::vector<Job> jobs = random_jobs(9001);
  std::vector<Job> others = random_jobs(3000);
  const Guarded sorted{jobs};
  run(defaults().merge_sort({.less = by_seniority, .wgsl = scope}),
      {.keys = sorted, .count = jobs.size(), .wgsl = wgsl});
  std::ranges::stable_sort(jobs, is_senior);
  EXPECT_TRUE(same(sorted.read<Job>(), jobs));

  const Guarded places = words_out(others.size());
  run(defaults().search({.side = Side::upper, .less = by_seniority, .wgsl = scope}),
      {sorted, jobs.size(), Guarded{others}, others.size(), places, {}, wgsl});
  Words expected;
  for (const Job& job : others)
    expected.push_back(std::ranges::upper_bound(jobs, job, is_senior) - jobs.begin());
  EXPECT_TRUE(same(places.read<std::uint32_t>(), expected));

  std::ranges::stable_sort(others, is_senior);
  std::vector<Job> both(jobs.size() + others.size());
  const Guarded merged{both};
  run(as_if_long().merge({.less = by_seniority, .wgsl = scope}), {.keys = sorted,
                                                                  .count = jobs.size(),
                                                                  .other_keys = Guarded{others},
                                                                  .other_count = others.size(),
                                                                  .output_keys = merged,
                                                                  .wgsl = wgsl});
  std::ranges::merge(jobs, others, both.begin(), is_senior);
  EXPECT_TRUE(same(merged.read<Job>(), both));
}

TEST(MergeMatrix, AnEmptyListLeavesTheOtherAsItIs) {
  Words keys = random_integers<std::uint32_t>(20'000);
  std::ranges::sort(keys);
  const Guarded full{keys};
  const Guarded empty{Words{}};
  for (const Context* gpu : {&defaults(), &as_if_long()}) {
    for (const std::size_t first : {keys.size(), std::size_t{0}}) {
      const Guarded merged = words_out(keys.size());
      run(gpu->merge({}), {.keys = first != 0 ? full : empty,
                           .count = first,
                           .other_keys = first != 0 ? empty : full,
                           .other_count = keys.size() - first,
                           .output_keys = merged});
      EXPECT_TRUE(same(merged.read<std::uint32_t>(), keys)) << first;
    }
  }
}

TEST(SearchMatrix, ATreeServesEveryCountWithinItsCapacity) {
  Words keys = random_integers<std::uint32_t>(20'000, 0xffff);
  std::ranges::sort(keys);
  const Words queries = random_integers<std::uint32_t>(2000, 0xffff);
  const Guarded stored{keys};
  const auto search = as_if_long().search({});
  for (const std::uint32_t n : {0U, 1U, 8U, 9U, 63U, 64U, 65U, 513U, 16'384U, 20'000U}) {
    const Guarded places = words_out(queries.size());
    run(search, {stored, TestCount{n, keys.size()}, Guarded{queries}, queries.size(), places});
    Words expected;
    for (const std::uint32_t query : queries)
      expected.push_back(std::lower_bound(keys.begin(), keys.begin() + n, query) - keys.begin());
    EXPECT_TRUE(same(places.read<std::uint32_t>(), expected)) << n;
  }
}

// Reading a Guarded checks the bytes around it.
TEST(Disorder, StaysWithinTheArrays) {
  constexpr std::uint32_t n = 12'345;
  const Words noise = random_integers<std::uint32_t>(n + 1, 0x7fff);
  const Guarded in{noise};
  const auto greatest = [](const Guarded& out) {
    return std::ranges::max(out.read<std::uint32_t>());
  };
  for (const Context* gpu : {&defaults(), &as_if_long()}) {
    const Guarded places = words_out(n);
    run(gpu->search({}), {in, n, in, n, places});
    EXPECT_LE(greatest(places), n);
    const Guarded merged = words_out(2 * n);
    run(gpu->merge({.output = SortOutput::indices}),
        {.keys = in, .count = n, .other_keys = in, .other_count = n, .output_indices = merged});
    EXPECT_LT(greatest(merged), 2 * n);
    run(gpu->merge_sort(
            {.output = SortOutput::indices, .less = {.body = "return (a ^ b) % 3u == 0u;"}}),
        {.keys = in, .count = n, .output_indices = places});
    EXPECT_LT(greatest(places), n);
    const Guarded sources{Words(40'000)};
    run(gpu->expand({.from_offsets = true}),
        {.offsets = in, .count = n, .output_sources = sources});
    EXPECT_LT(greatest(sources), n);
  }
}

TEST(ExpandMatrix, FillsItsCapacityWhenTheTotalPassesAWord) {
  const Guarded counts{Words{3, 0, 0xc0000000, 0xc0000000, 5}};
  for (const Context* gpu : {&defaults(), &as_if_long()}) {
    const Guarded ranks = words_out(6000);
    const Guarded total = words_out(1);
    run(gpu->expand({}), {.counts = counts,
                          .count = 5,
                          .output_ranks = ranks,
                          .output_count = total,
                          .capacity = 5001});
    Words expected = iota(4998);
    expected.insert(expected.begin(), {0, 1, 2});
    EXPECT_TRUE(same(ranks.read<std::uint32_t>(5001), expected));
    EXPECT_EQ(total.read<std::uint32_t>(), Words{~0U});
  }
}

TEST(ExpandMatrix, FindsAFewOutputsAmongManySources) {
  Words offsets{0};
  Words expected;
  for (std::uint32_t source = 0; source < 200'000; ++source) {
    expected.insert(expected.end(), source % 9973 == 9 ? source % 5 : 0, source);
    offsets.push_back(expected.size());
  }
  const Guarded sources = words_out(100);
  const Guarded count{Words{~0U}};
  run(as_if_long().expand({.from_offsets = true}),
      {.offsets = Guarded{offsets}, .count = count.as_count(), .output_sources = sources});
  EXPECT_TRUE(same(sources.read<std::uint32_t>(expected.size()), expected));
}

TEST(Merges, RefuseWhatMakesNoSense) {
  const Context& gpu = defaults();
  const Comparator less{.body = "return a < b;"};
  const Guarded in{iota(8)};
  const Guarded out = words_out(8);
  EXPECT_TRUE(refused(gpu.merge_sort({}), "less.body: is required"));
  EXPECT_TRUE(refused(gpu.merge_sort({.less = {.body = "return a < c;"}}), "less.body, line 1"));
  EXPECT_TRUE(
      refused(gpu.merge_sort({.less = {"array<u32, 17>", "return true;"}}), "the most is 64"));
  EXPECT_TRUE(refused(gpu.search({.order = Order::descending, .less = less}), "leave out `order`"));
  EXPECT_TRUE(refused(ok(gpu.search({.less = less})).bind({in, 8, in, 8, out, BitRange{0, 4}}),
                      "bits: given"));
  EXPECT_TRUE(refused(ok(gpu.search({})).bind({in, 8, in, {}, out}), "query_count: is required"));
  EXPECT_TRUE(
      refused(ok(gpu.segmented_search({})).bind({in, 8, {.row_length = 4}, in, 8, {}, 0, out}),
              "or queries_per_segment"));
  EXPECT_TRUE(refused(
      ok(gpu.merge({}))
          .bind({.keys = in, .count = 8, .other_keys = in, .other_count = 1, .output_keys = out}),
      "output_keys: has room for 8 elements of 4 bytes; the call needs 9"));
  EXPECT_TRUE(refused(gpu.expand({.from_offsets = true, .transform = {.body = "return x;"}}),
                      "not to offsets"));
  EXPECT_TRUE(refused(ok(gpu.expand({.from_offsets = true})).bind({.offsets = in, .count = 8}),
                      "the call needs 9"));
}

} // namespace
} // namespace upsweep::test
