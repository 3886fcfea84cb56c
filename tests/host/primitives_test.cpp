// The host-array forms of the primitives other than sort, scan and reduce.

#include <array>
#include <cmath>
#include <numeric>

#include "support.hpp"

namespace upsweep::host::test {
namespace {

using Words = std::vector<std::uint32_t>;

Words below(std::uint32_t limit, std::size_t count) {
  Words words = random_bits<std::uint32_t>(count);
  for (std::uint32_t& word : words) word %= limit;
  return words;
}

Words iota(std::size_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), 0U);
  return words;
}

template <class T> std::vector<T> at(const std::vector<T>& elements, const Words& indices) {
  std::vector<T> picked;
  for (const std::uint32_t index : indices) picked.push_back(elements[index]);
  return picked;
}

class Host : public testing::Test {
protected:
  const Device device = shared_device();
};

TEST_F(Host, HistogramStreamsAnyLength) {
  for (const std::size_t count : {0, 1, 1001, 2500}) {
    const auto samples = random_bits<std::uint8_t>(count);
    Words expected(10);
    for (const int sample : samples) {
      if (sample >= 50 && sample < 150) ++expected[(sample - 50) / 10];
    }
    for (const std::uint64_t chunk_size : {whole, std::uint64_t{1001}}) {
      EXPECT_EQ(must(shared_device(chunk_size).histogram(samples, {10, 50, 150})), expected);
    }
  }
}

TEST_F(Host, ABinFunctionSeesIndicesIntoTheWholeArray) {
  const HistogramDescriptor by_index{.binning = Binning::function,
                                     .function = {.body = "return i / 1000u;"}};
  EXPECT_EQ(must(shared_device(1200).histogram(Words(2500), {3}, by_index)),
            (Words{1000, 1000, 500}));
}

TEST_F(Host, RefusesBadBins) {
  const Words samples{1, 2};
  EXPECT_TRUE(refused(device.histogram(samples, {}), "bins"));
  EXPECT_TRUE(refused(device.histogram(samples, {4, 2, 1}), "bins"));
  EXPECT_TRUE(refused(device.multisplit(samples, {~0U}), "bins", ErrorCode::limit_exceeded));
  EXPECT_TRUE(refused(device.histogram(samples, {.edges = {0, 2, 1}}, {.binning = Binning::edges}),
                      "edges"));
}

TEST_F(Host, MultisplitIsStableAndGivesOffsets) {
  for (const std::size_t count : {0, 3001}) {
    const Words keys = random_bits<std::uint32_t>(count);
    const auto bin = [&](std::uint32_t i) { return keys[i] >> 4U & 15U; };
    Words order = iota(count);
    std::ranges::stable_sort(order, {}, bin);
    Words offsets;
    for (const std::uint32_t b : iota(17)) {
      offsets.push_back(std::ranges::lower_bound(order, b, {}, bin) - order.begin());
    }
    const auto buckets = must(device.multisplit(keys, {.count = 16, .first_bit = 4}));
    EXPECT_EQ(buckets.indices, order);
    EXPECT_EQ(buckets.keys, at(keys, order));
    EXPECT_EQ(buckets.offsets, offsets);
  }
}

TEST_F(Host, GathersAndScatters) {
  const auto elements = random_bits<std::uint16_t>(333);
  const Words indices = below(333, 1001);
  EXPECT_EQ(must(device.gather(elements, indices)), at(elements, indices));
  Words target{1, 2, 3, 4};
  must(device.scatter(Words{8, 9}, Words{3, 0}, target));
  EXPECT_EQ(target, (Words{9, 2, 3, 8}));

  EXPECT_TRUE(refused(device.gather(target, Words{0, 4}), "indices[1] is 4, but input has 4"));
  EXPECT_TRUE(refused(device.scatter(Words{5}, Words{7}, target), "indices[0] is 7, but output"));
  EXPECT_TRUE(refused(device.scatter(Words{5, 6}, Words{1}, target), "input has 2 elements"));
  EXPECT_EQ(target, (Words{9, 2, 3, 8}));
}

TEST_F(Host, ShufflesByTheSeedsPermutation) {
  const Words order = must(device.permutation(1000, 7));
  EXPECT_TRUE(std::ranges::is_permutation(order, iota(1000)));
  EXPECT_NE(order, must(device.permutation(1000, 7 + (1ULL << 32U))));
  const auto elements = random_bits<std::array<std::uint32_t, 3>>(1000);
  EXPECT_EQ(must(device.shuffle(elements, 7)), at(elements, order));
  EXPECT_TRUE(refused(device.permutation(~0ULL, 7), "count", ErrorCode::limit_exceeded));
}

TEST_F(Host, SelectsAndPartitions) {
  for (const std::size_t count : {0, 3001}) {
    const Words input = random_bits<std::uint32_t>(count);
    const auto odd = [](std::uint32_t x) { return x % 2 == 1; };
    Words parts = input;
    const Words kept(parts.begin(), std::ranges::stable_partition(parts, odd).begin());
    std::vector<std::uint8_t> flags(count);
    std::ranges::transform(input, flags.begin(), odd);

    const SelectDescriptor is_odd{.predicate = "return x % 2u == 1u;"};
    EXPECT_EQ(must(device.select_if(input, is_odd)), kept);
    EXPECT_EQ(must(device.select(input, flags)), kept);
    const auto partition = must(device.partition(input, is_odd));
    EXPECT_EQ(partition.elements, parts);
    EXPECT_EQ(partition.kept, kept.size());
  }
  EXPECT_TRUE(refused(device.select(Words{1, 2}, Words{1}), "flags has 1 elements"));
}

TEST_F(Host, SelectWritesOnlyWhatItKeeps) {
  Words payload{10, 11, 12, 13};
  Words indices(4, 99);
  const Words flags{0, 1, 0, 1};
  EXPECT_EQ(must(select(device, {.payload = u32},
                        {.flags = flags,
                         .payload = payload,
                         .output_payload = payload,
                         .output_indices = indices})),
            2U);
  EXPECT_EQ(payload, (Words{11, 13, 12, 13}));
  EXPECT_EQ(indices, (Words{1, 3, 99, 99}));
}

TEST_F(Host, ASmallSelectionHoldsLittleMemory) {
  EXPECT_LT(must(device.select_if(Words(5000), {.predicate = "return i < 3u;"})).capacity(), 100U);
  EXPECT_LT(must(device.run_length(Words(5000))).values.capacity(), 100U);
}

TEST_F(Host, RunsAnyPrimitiveByItsArgumentsNames) {
  const Words input{0, 1, 2};
  const Words weights{5, 6, 7};
  Words sum(1);
  const ReduceDescriptor weigh{.transform = {.body = "return weight(x) * u;"},
                               .wgsl = {.uniforms = "u32", .buffers = {{"weight", "u32"}}}};
  const Words two{2};
  const Arrays arrays{{{"input", input}, {"wgsl.buffers[0]", weights}, {"wgsl.uniforms", two}},
                      {{"output", sum}}};
  EXPECT_EQ(must(device.run(weigh, arrays, {.initial = 100U})), 3U);
  EXPECT_EQ(sum, Words{136});
  EXPECT_TRUE(
      refused(device.run(CopyDescriptor{}, {{{"output", input}}}), "output is not an input"));
  EXPECT_TRUE(refused(device.run(CopyDescriptor{}, {{{"input", input}}}), "output has 0 elements"));
}

TEST_F(Host, RunKeepsAViewInTheArgsAcrossChunks) {
  Words ones(2500, 1);
  const DeviceBuffer total = must(device.buffer(4));
  const Arrays arrays{{{"input", ones}}, {{"output", ones}}};
  must(shared_device(4000).run(ScanDescriptor{}, arrays, {.total = total}));
  EXPECT_EQ(must(device.read<std::uint32_t>(total, 1)), Words{2500});
  EXPECT_TRUE(refused(device.run(ScanDescriptor{}, {}, {.input = total}), "input is a view"));
}

TEST_F(Host, RunTakesAViewInTheArgsOrSaysWhyNot) {
  const Words indices{2, 0};
  Words out(2);
  const DeviceBuffer table = must(device.upload(Words{0, 1, 2}));
  must(device.run(GatherDescriptor{}, {{{"indices", indices}}, {{"output", out}}},
                  {.input = table}));
  EXPECT_EQ(out, indices);

  EXPECT_TRUE(
      refused(device.run(SegmentedReduceDescriptor{}, {{{"input", indices}}, {{"output", out}}},
                         {.segments = {table, 2}}),
              "segments.offsets is a view"));
  const Arrays searched{{{"keys", table}, {"queries", indices}}, {{"output", out}}};
  EXPECT_TRUE(refused(device.run(SearchDescriptor{}, searched, {.count = GpuCount{table}}),
                      "count is a GpuCount"));
  EXPECT_TRUE(refused(device.run(SearchDescriptor{}, searched, {.query_count = GpuCount{table}}),
                      "query_count is a GpuCount"));
}

TEST_F(Host, ElementsThatACallLeavesUnwrittenKeepTheirValues) {
  const Words input{2, 1, 0, 3};
  Words out(4, 99);
  EXPECT_EQ(must(device.run(ExpandDescriptor{}, {{{"counts", input}}, {{"output_sources", out}}},
                            {.capacity = 3})),
            6U);
  EXPECT_EQ(out, (Words{0, 0, 1, 99}));

  const Words one{1};
  out.assign(4, 77);
  must(device.run(TopKDescriptor{u32}, {{{"keys", input}, {"gpu_k", one}}, {{"output_keys", out}}},
                  {.k = 2, .row_length = 2}));
  EXPECT_EQ(out, (Words{2, 77, 3, 77}));
}

TEST_F(Host, AShortOutputGetsWhatFitsAndTheTrueCount) {
  const Words keys{4, 4, 5, 6, 6, 7};
  Words room(3, 99);
  const auto two = std::span{room}.first(2);
  EXPECT_EQ(must(run_length(device, {}, {.keys = keys, .output_lengths = two})), 4U);
  EXPECT_EQ(room, (Words{2, 1, 99}));
  EXPECT_EQ(must(select(device, {.predicate = "return x > 4u;"}, {.input = keys, .output = two})),
            4U);
  EXPECT_EQ(room, (Words{5, 6, 99}));
}

TEST_F(Host, AScanAppendsItsTotalAfterAnyChunks) {
  for (const std::size_t count : {0, 744, 2500}) {
    EXPECT_EQ(
        must(shared_device(4000).scan(Words(count, 1), {.exclusive = true, .append_total = true})),
        iota(count + 1));
  }
  Words offsets(4);
  EXPECT_EQ(must(unique(device, {}, {.keys = Words{7, 7, 8}, .output_offsets = offsets})), 2U);
  EXPECT_EQ(offsets, (Words{0, 2, 3, 0}));
}

TEST_F(Host, RunsOfASortKeepNanLast) {
  const auto keys = random_bits<float>(5000);
  Words expected = iota(keys.size());
  std::ranges::stable_sort(expected, [&](std::uint32_t a, std::uint32_t b) {
    return !std::isnan(keys[a]) && (std::isnan(keys[b]) || keys[a] > keys[b]);
  });
  ASSERT_TRUE(std::isnan(keys[expected.back()]));
  EXPECT_EQ(must(shared_device(4000).argsort(keys, {.order = Order::descending, .nan_last = true})),
            expected);
}

TEST_F(Host, FindsRuns) {
  for (const std::size_t count : {0, 3001}) {
    const Words keys = below(2, count);
    const Words values = random_bits<std::uint32_t>(count);
    Words firsts;
    Words lengths;
    Words sums;
    for (std::size_t i = 0; i < count; ++i) {
      if (i == 0 || keys[i] != keys[i - 1]) {
        firsts.push_back(keys[i]);
        lengths.push_back(0);
        sums.push_back(0);
      }
      ++lengths.back();
      sums.back() += values[i];
    }
    EXPECT_EQ(must(device.unique(keys)), firsts);
    EXPECT_EQ(must(device.run_length(keys)).values, lengths);
    const auto reduced = must(device.reduce_by_key(keys, values));
    EXPECT_EQ(reduced.keys, firsts);
    EXPECT_EQ(reduced.values, sums);
  }
  EXPECT_TRUE(refused(device.reduce_by_key(Words{1, 2}, Words{1}), "values has 1 elements"));
}

TEST_F(Host, WorksOnSegments) {
  const Words input = random_bits<std::uint32_t>(2500);
  const Words uneven{0, 0, 1, 700, 700, 2500};
  for (const auto& [offsets, cuts] :
       {std::pair{uneven, Cuts{uneven}}, {Words{0, 1000, 2000, 2500}, Cuts{.row_length = 1000}}}) {
    Words scanned = input;
    Words sorted = input;
    Words sums;
    for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
      const auto of = [&, begin = offsets[s], end = offsets[s + 1]](Words& all) {
        return std::span{all}.subspan(begin, end - begin);
      };
      sums.push_back(std::reduce(of(sorted).begin(), of(sorted).end()));
      std::partial_sum(of(scanned).begin(), of(scanned).end(), of(scanned).begin());
      std::ranges::sort(of(sorted), std::greater{});
    }
    EXPECT_EQ(must(device.segmented_scan(input, cuts)), scanned);
    EXPECT_EQ(must(device.segmented_reduce(input, cuts)), sums);
    EXPECT_EQ(must(device.segmented_sort(input, cuts, Order::descending)), sorted);
  }
}

TEST_F(Host, RefusesBadOffsets) {
  const Words input{1, 2, 3};
  EXPECT_TRUE(
      refused(device.segmented_scan(input, {Words{0, 2, 1, 3}}), "offsets[2] is 1, after 2"));
  EXPECT_TRUE(refused(device.segmented_sort(input, {Words{1, 3}}), "offsets[0] is 1"));
  EXPECT_TRUE(refused(device.segmented_reduce(input, {Words{0, 4}}), "offsets end at 4"));
  EXPECT_TRUE(refused(device.segmented_reduce(input, {}), "either offsets or a row_length"));
}

TEST_F(Host, FindsTheTopOfAnArrayAndOfRows) {
  const Words keys = below(100, 3000);
  Words order = iota(keys.size());
  std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t i) { return keys[i]; });
  order.resize(50);
  const auto best = must(device.top_k(keys, 50));
  EXPECT_EQ(best.indices, order);
  EXPECT_EQ(best.keys, at(keys, order));

  const Words rows{3, 1, 2, 7, 9, 7};
  EXPECT_EQ(must(device.top_k(rows, 2, {.largest = false, .row_length = 3})).indices,
            (Words{1, 2, 0, 2}));
  EXPECT_TRUE(refused(device.top_k(rows, 7), "k:"));
  EXPECT_EQ(must(device.top_k(rows, 2, {.row_length = 5})).keys, (Words{9, 7, 7}));
}

TEST_F(Host, SortsSegmentsByADescriptor) {
  const std::vector<float> keys{NAN, 1, 2};
  const auto sorted = must(device.segmented_sort(keys, {.row_length = 3},
                                                 {.order = Order::descending, .nan_last = true}));
  EXPECT_TRUE(same(sorted, {2, 1, NAN}));
}

TEST_F(Host, SearchesAndMerges) {
  using Ints = std::vector<std::int32_t>;
  const Ints keys{-1, 2, 2, 5};
  const Ints queries{2, -3};
  EXPECT_EQ(must(device.search(keys, queries, {.side = Side::upper})), (Words{3, 0}));
  EXPECT_EQ(must(device.segmented_search(keys, {Words{0, 1, 4}}, queries, Words{0, 1})),
            (Words{1, 1}));
  EXPECT_EQ(must(device.merge(keys, Ints{-3, 3})), (Ints{-3, -1, 2, 2, 3, 5}));

  using Pair = std::array<std::uint32_t, 2>;
  const std::vector<Pair> pairs{{1, 9}, {2, 4}, {3, 4}};
  EXPECT_EQ(must(device.merge_sort(pairs, {.less = {"vec2u", "return a.y < b.y;"}})),
            (std::vector<Pair>{{2, 4}, {3, 4}, {1, 9}}));
  EXPECT_TRUE(refused(device.merge(pairs, pairs), "less.type: a struct needs"));
}

TEST_F(Host, ExpandsAndRepeats) {
  const Words counts{2, 0, 3};
  const Expansion expansion = must(device.expand(counts));
  EXPECT_EQ(expansion.sources, (Words{0, 0, 2, 2, 2}));
  EXPECT_EQ(expansion.ranks, (Words{0, 1, 0, 1, 2}));
  EXPECT_EQ(must(device.repeat(Words{7, 8, 9}, counts)), (Words{7, 7, 9, 9, 9}));
  EXPECT_TRUE(must(device.repeat(Words{7}, Words{0})).empty());
  EXPECT_TRUE(refused(device.expand(Words{~0U, 2}), "their sum", ErrorCode::limit_exceeded));
}

TEST_F(Host, CombinesByIndexBinAndKey) {
  const std::vector<std::int8_t> values{-1, 2, 4};
  const Words indices{1, 1, 0};
  std::vector<std::int32_t> totals{10, 20};
  must(device.scatter_reduce(values, indices, totals));
  EXPECT_EQ(totals, (std::vector{14, 21}));
  EXPECT_EQ(must(device.weighted_histogram(indices, values, {2, 0, 2})), (std::vector{4, 1}));
  must(histogram(device, {.type = u32, .weight = i8},
                 {indices, totals, {2, 0, 2}, {}, values, /*accumulate=*/true}));
  EXPECT_EQ(totals, (std::vector{18, 22}));
  EXPECT_EQ(must(device.scan_by_key(indices, values)), (std::vector{-1, 1, 4}));
}

TEST_F(Host, TransformsInputsOfSeveralTypes) {
  const TransformDescriptor scaled{.inputs = {{"x"}, {"y"}}, .body = "return f32(x) * y;"};
  const std::vector<std::int8_t> x{-2, 3};
  EXPECT_EQ(must(device.transform<float>(scaled, x, std::vector{0.5F, 2.0F})),
            (std::vector{-1.0F, 6.0F}));
  EXPECT_TRUE(refused(device.transform<float>(scaled, x), "inputs: "));
}

TEST_F(Host, SelectsPlacesAndComputedKeys) {
  const Words keys{3, 1, 2, 7, 9, 8, 5};
  const auto third = must(device.nth_element(keys, 2, {.largest = true, .row_length = 3}));
  EXPECT_EQ(third.keys, (Words{1, 7, 5}));
  EXPECT_EQ(third.indices, (Words{1, 0, 0}));

  const DeviceBuffer modulus = must(device.upload(Words{4}));
  const Transform remainder{.body = "return x % u;"};
  Words order(keys.size());
  must(sort(device,
            {.output = SortOutput::indices, .transform = remainder, .wgsl = {.uniforms = "u32"}},
            {.keys = keys, .output_indices = order, .wgsl = {modulus}}));
  EXPECT_EQ(order, (Words{5, 1, 4, 6, 2, 0, 3}));
  order.resize(2);
  must(top_k(device, {u32, true, remainder, {.uniforms = "u32"}},
             {.keys = keys, .k = 2, .output_indices = order, .wgsl = {modulus}}));
  EXPECT_EQ(order, (Words{0, 3}));
}

TEST_F(Host, MixesResidentAndHostArrays) {
  const Words keys = random_bits<std::uint32_t>(2500);
  Words expected = keys;
  std::ranges::sort(expected);
  std::partial_sum(expected.begin(), expected.end(), expected.begin());

  const DeviceBuffer there = must(device.upload(keys));
  Words sorted(keys.size());
  must(sort(device, {}, {.keys = there, .output_keys = sorted}));
  EXPECT_EQ(must(device.read<std::uint32_t>(there, keys.size())), keys);

  const DeviceBuffer total = must(device.buffer(4));
  must(scan(shared_device(4000), {}, {.input = sorted, .output = there, .total = total}));
  EXPECT_EQ(must(device.read<std::uint32_t>(there, keys.size())), expected);
  EXPECT_EQ(must(device.read<std::uint32_t>(total, 1))[0], expected.back());

  const Output all{there};
  EXPECT_TRUE(refused(scan(device, {}, {all.subspan(0, 8), all.subspan(4, 8)}), "overlaps input"));
}

TEST_F(Host, AnObserverSeesEachCallAndCanStopIt) {
  Device observed = shared_device(4000);
  int calls = 0;
  observed.observe([&](const BoundCall&) -> Status {
    return ++calls < 4 ? Status{} : Error{.message = "enough"};
  });
  EXPECT_EQ(must(observed.reduce(Words(2500, 1))), 2500U);
  EXPECT_EQ(calls, 3);
  EXPECT_TRUE(refused(observed.reduce(Words{1}), "enough"));
}

} // namespace
} // namespace upsweep::host::test
