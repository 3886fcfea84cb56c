// The kinds of Work that pair the input with a second array, and their close relatives.

#include "builder.hpp"

namespace upsweep::bench {
namespace {

constexpr const char* ascending = "return a < b;";

Column sorted_segments(In in, In offsets) {
  const Column sorted{in.type(), in.count()};
  cpu_sort(offsets)(in, sorted);
  return sorted;
}

Column part_of(In whole, std::size_t begin, std::size_t end) {
  const Column part{whole.type(), end - begin};
  std::ranges::copy(whole.bytes().subspan(begin * size_of(whole.type()), part.bytes().size()),
                    part.bytes().begin());
  return part;
}

/// Indices that repeat as the input's elements do, but at other places. They are i32 for PyTorch.
Column targets_of(In in, std::size_t bins) {
  const Column targets{i32, in.count()};
  for (std::size_t i = 0; i < in.count(); ++i)
    targets.words()[i] = static_cast<std::uint32_t>(scramble(in[in.count() - 1 - i]) % bins);
  return targets;
}

void check_ordered(Builder& b, In keys) {
  b.job.check = [keys](Results out, Ties) {
    return out.size() == 2 ? check_pairs(keys, out[0], out[1]) : check_sorted(keys, out[0]);
  };
}

/// An eighth as many bins as elements.
void scatter(Builder& b, Op op) {
  const std::size_t bins = (b.n + 7) / 8;
  const Column targets = targets_of(b.in, bins);
  b.call(ScatterReduceDescriptor{b.in.type(), op}, {.input = b.input(b.in),
                                                    .indices = b.input(targets),
                                                    .output = b.output(b.in.type(), bins),
                                                    .count = b.count(),
                                                    .clear = true});
  b.check([targets, op](In in, Results out) {
    return check_scattered(in, targets, op == Op::add, out[0]);
  });
}

} // namespace

/// The input is the queries, and its sorted rows are the keys.
void search(Builder& b) {
  const Type type = b.in.type();
  const std::uint32_t row = b.entry.parameters.row_length;
  const Column keys = sorted_segments(b.in, b.entry.offsets(b.n));
  const View key_view = b.input(keys);
  const View queries = b.input(b.in);
  const View output = b.output(u32);
  const Count count = b.count();
  if (row == 0) {
    b.call(SearchDescriptor{type}, {key_view, count, queries, count, output});
  } else {
    b.call(SegmentedSearchDescriptor{.key = type, .within_segment = true},
           {key_view, count, {.row_length = row}, queries, count, {}, row, output});
  }
  b.check([keys, row](In in, Results out) {
    return check_places(keys, row == 0 ? in.count() : row, in, out[0]);
  });
}

/// The lists are the input's sorted halves.
void merge(Builder& b) {
  const bool pairs = b.entry.parameters.pairs;
  const std::size_t half = (b.n + 1) / 2;
  const Column lists =
      sorted_segments(b.in, segment_offsets(b.n, Lengths::rows, static_cast<std::uint32_t>(half)));
  MergeArgs args{.keys = b.other_input(part_of(lists, 0, half))};
  // A buffer cannot be empty.
  args.other_keys = b.other_input(part_of(lists, std::min(half, b.n - 1), b.n));
  args.output_keys = b.output(lists.type());
  if (pairs) {
    args.values = b.other_input(part_of(indices(b.n), 0, half));
    args.other_values = b.other_input(part_of(indices(b.n), std::min(half, b.n - 1), b.n));
    args.output_values = b.output(u32);
  }
  args.count = b.count(half, half);
  args.other_count = b.count(b.n - half, b.n - half);
  b.call(MergeDescriptor{lists.type(), pairs ? 4U : 0U}, args);
  check_ordered(b, lists);
}

void merge_sort(Builder& b) {
  const bool pairs = b.entry.parameters.pairs;
  b.call(MergeSortDescriptor{.key = b.in.type(),
                             .value = pairs ? 4U : 0U,
                             .less = {.body = ascending}},
         {.keys = b.input(b.in),
          .values = pairs ? b.input(indices(b.n)) : View{},
          .count = b.count(),
          .output_keys = b.output(b.in.type()),
          .output_values = pairs ? b.output(u32) : View{}});
  check_ordered(b, b.in);
}

/// Each segment is filled with one of the input's first elements. The size is that of the output.
void expand(Builder& b) {
  const Column offsets = b.entry.offsets(b.n);
  const std::size_t sources = offsets.count() - 1;
  const Column counts{i32, sources};
  const Column expected{b.in.type(), b.n};
  for (std::size_t k = 0; k < sources; ++k) {
    counts.words()[k] = offsets.words()[k + 1] - offsets.words()[k];
    std::ranges::fill(expected.words().subspan(offsets[k], counts[k]), b.in.words()[k]);
  }
  b.call(ExpandDescriptor{b.in.type()}, {.counts = b.other_input(counts),
                                         .values = b.other_input(part_of(b.in, 0, sources)),
                                         .count = b.count(sources, sources),
                                         .output_values = b.output(b.in.type())});
  b.check([expected](In, Results out) { return check_copy(expected, out[0]); });
}

void scatter_add(Builder& b) { scatter(b, Op::add); }
void scatter_max(Builder& b) { scatter(b, Op::max); }

/// The input is the weights.
void weighted_histogram(Builder& b) {
  const std::uint32_t bins = b.entry.parameters.bins;
  const Column samples = targets_of(b.in, bins);
  const View weights = b.input(b.in);
  b.call(HistogramDescriptor{.type = i32, .weight = f32}, {.input = b.input(samples),
                                                           .output = b.output(f32, bins),
                                                           .count = b.count(),
                                                           .bins = {bins, 0, bins},
                                                           .weights = weights});
  b.check([samples](In in, Results out) { return check_scattered(in, samples, true, out[0]); });
}

void scan_by_key(Builder& b) {
  const Column offsets = b.entry.offsets(b.n);
  b.call(ScanByKeyDescriptor{.type = f32}, {.keys = b.input(segment_numbers(offsets)),
                                            .values = b.input(b.in),
                                            .output = b.output(f32),
                                            .count = b.count()});
  b.check([offsets](In in, Results out) { return check_segment_sums(in, offsets, out[0], false); });
}

/// Doubling is exact, so a fused multiply-add gives the same result.
void transform(Builder& b) {
  const Column others = generate(f32, b.n, Distribution::normal);
  b.call(TransformDescriptor{{{"x", f32}, {"y", f32}}, f32, {}, "return 2 * x + y;"},
         {{b.input(b.in), b.input(others)}, b.output(f32), b.count()});
  b.check([others](In in, Results out) { return check_doubled_sums(in, others, out[0]); });
}

void sequence(Builder& b) {
  b.call(TransformDescriptor{.type = i32, .body = "return i32(i);"},
         {.output = b.output(i32), .count = b.count()});
  b.check([](In in, Results out) { return check_copy(indices(in.count()), out[0]); });
}

/// The input is logits, of which a bit mask allows half.
void masked_top_k(Builder& b) {
  const Column mask = generate(i32, (b.n + 31) / 32, Distribution::uniform);
  const Column allowed{f32, b.n};
  for (std::size_t i = 0; i < b.n; ++i)
    allowed.as<float>()[i] = (mask[i / 32] >> (i % 32)) % 2 != 0 ? b.in.as<float>()[i] : -3e38F;
  const std::uint32_t k = b.entry.k(b.n);
  b.call(
      TopKDescriptor{
          .transform = {.body = "return select(-3e38, x, (mask(i / 32u) >> i) % 2u != 0u);"},
          .wgsl = {.buffers = {{"mask", "u32"}}}},
      {.keys = b.input(b.in),
       .count = b.count(),
       .k = k,
       .output_keys = b.output(f32, k),
       .output_indices = b.output(u32, k),
       .wgsl = {.buffers = {b.other_input(mask)}}});
  b.job.check = [allowed, offsets = b.entry.offsets(b.n), k](Results out, Ties ties) {
    return check_top(allowed, offsets, k, out[0], out[1], ties);
  };
}

} // namespace upsweep::bench
