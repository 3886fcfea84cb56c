// The primitives that order or bin keys.

#include <algorithm>
#include <cmath>

#include "verify/keys.hpp"
#include "verify/sorting.hpp"

namespace upsweep::verify::recipe {
namespace {

// What top-k and the n-th element share.
struct Selection {
  Keys keys;
  Segmentation rows;

  explicit Selection(Script& s) : keys(s) {
    const std::uint32_t longest = std::max(s.capacity, 1U);
    rows = s.rows(s.config.rows ? 1 + s.random.any_scale(longest - 1) : longest);
  }

  // Each row has room for k results, and gets `wanted` of them, from place `first` on.
  template <class Descriptor>
  void call(Script& s, typename Descriptor::Args args, std::size_t first, std::uint32_t k,
            std::uint32_t wanted) const {
    const CallConfig& f = s.config;
    const Array best =
        f.extras ? s.output("output_keys", size_of(f.type), rows.capacity * k) : Array{};
    const Array places = s.output("output_indices", 4, rows.capacity * k);
    for_range(0, rows.offsets.size() - 1, s.n, [&](std::size_t row) {
      const auto within = std::span{keys.values}.subspan(rows.offsets[row],
                                                         rows.offsets[row + 1] - rows.offsets[row]);
      Indices order = iota(within.size());
      sort_by_keys(order, within, f.type, f.other_way ? Order::ascending : Order::descending);
      for (std::size_t i = 0; i < std::min<std::size_t>({k, wanted, order.size()}); ++i) {
        const std::uint32_t place = order[std::min(first + i, order.size() - 1)];
        s.write(best, row * k + i, within[place]);
        s.write(places, row * k + i, place);
      }
    });
    args.keys = keys.array;
    args.count = s.count;
    args.row_length = f.rows ? rows.given.row_length : 0;
    args.output_keys = best;
    args.output_indices = places;
    s.call(Descriptor{f.type, !f.other_way, keys.transform}, args);
  }
};

constexpr const char* bin_function = "return (x + i) % 1000u;";

// One call's bins, and the bin of each sample: -1 below them, and their count above or for NaN.
struct Binned {
  Bins bins;
  std::vector<std::int64_t> of;

  Binned(Script& s, const Values& samples, bool close_last) : of(samples.size()) {
    const Type type = s.config.type;
    bins.count = 1 + s.random.any_scale(s.random.one_in(8) ? 20'000 : 300);
    // More than workgroup memory holds.
    if (s.config.kind == Kind::histogram && s.config.extras) bins.count += 16'384;
    if (s.config.binning == Binning::function) {
      for (std::uint32_t i = 0; i < s.n; ++i)
        of[i] = static_cast<std::uint32_t>(samples[i] + i) % 1000;
    } else if (s.config.binning == Binning::bit_field) {
      const std::uint32_t width =
          std::min<std::uint32_t>(std::bit_width(bins.count) - 1, size_of(type) * 8);
      bins.count = 1U << width;
      bins.first_bit = s.random.up_to(size_of(type) * 8 - width);
      for_each_index(s.n, [&](std::size_t i) {
        of[i] = static_cast<std::int64_t>(
            key_field(type, samples[i], {bins.first_bit, bins.first_bit + width}));
      });
    } else {
      const std::vector<double> edges = choose_edges(s);
      for_each_index(s.n, [&](std::size_t i) {
        const double x = key_value(type, samples[i]);
        const std::int64_t above = std::ranges::upper_bound(edges, x) - edges.begin();
        of[i] = close_last && x == edges.back() ? bins.count - 1 : above - 1;
      });
    }
  }

  // Multiples of a quarter, so that no edge is rounded.
  std::vector<double> choose_edges(Script& s) {
    const bool even = s.config.binning == Binning::even;
    const double step = s.random.pick({0.25, 1.0, 3.0});
    std::vector<double> edges{s.random.up_to(100) - 80.0};
    for (std::uint32_t k = 0; k < bins.count; ++k) {
      // Bins may be empty, but for the last, which may be closed.
      const std::uint32_t steps = even || k + 1 == bins.count ? 1 : s.random.up_to(3);
      edges.push_back(edges.back() + step * steps);
    }
    bins.low = even ? edges.front() : 0;
    bins.high = even ? edges.back() : 0;
    if (!even) bins.edges = edges;
    return edges;
  }
};

Transform function_of(const CallConfig& config) {
  return {.body = config.binning == Binning::function ? bin_function : ""};
}

} // namespace

void sort(Script& s) {
  const CallConfig& f = s.config;
  const Streams streams{s};
  const std::optional<BitRange> bits = bit_range(s);
  Indices order = iota(s.n);
  sort_as(f, order, streams.keys.values, bits);
  s.call(SortDescriptor{f.type, f.payload, f.output, order_of(f), f.algorithm, f.nan_last,
                        streams.keys.transform},
         streams.reorder(s, order, SortArgs{.bits = bits}));
}

void segmented_sort(Script& s) {
  const CallConfig& f = s.config;
  const Streams streams{s};
  const std::optional<BitRange> bits = bit_range(s);
  const Segmentation segments = s.segments();
  const Indices& offsets = segments.offsets;
  const Values& keys = streams.keys.values;
  Indices order = iota(s.n);
  for_range(0, offsets.size() - 1, s.n, [&](std::size_t k) {
    sort_as(f, std::span{order}.subspan(offsets[k], offsets[k + 1] - offsets[k]), keys, bits);
  });
  s.call(SegmentedSortDescriptor{f.type, f.payload, f.output, order_of(f), f.nan_last},
         streams.reorder(s, order, SegmentedSortArgs{.segments = segments.given, .bits = bits}));
}

void top_k(Script& s) {
  const Selection selection{s};
  const std::uint32_t length = selection.rows.given.row_length;
  const std::uint32_t k = s.random.any_scale(std::min(length, s.capacity));
  const std::uint32_t wanted = s.random.one_in(3) ? s.random.any_scale(2 * k) : k;
  const Array gpu_k = wanted != k ? s.input("gpu_k", 4, {wanted}) : Array{};
  selection.call<TopKDescriptor>(s, {.k = k, .gpu_k = gpu_k}, 0, k, wanted);
}

void nth_element(Script& s) {
  const Selection selection{s};
  const std::uint32_t last = selection.rows.given.row_length - 1;
  const bool on_gpu = s.random.one_in(3);
  const std::uint32_t n =
      s.random.pick({0U, last, last / 2, s.random.up_to(last + (on_gpu ? 9 : 0))});
  selection.call<NthElementDescriptor>(
      s, on_gpu ? NthElementArgs{.gpu_n = s.input("gpu_n", 4, {n})} : NthElementArgs{.n = n}, n, 1,
      1);
}

void histogram(Script& s) {
  const CallConfig& f = s.config;
  const Array input = s.source("input");
  const Binned binned{s, s.read(input, s.n), f.other_way};
  const std::uint32_t bins = binned.bins.count;
  const Array output = s.noise("output", 4, bins);
  const bool accumulate = s.random.one_in(3);
  Values counts = accumulate ? s.read(output, bins) : Values(bins);
  const bool weighs = f.payload != 0;
  const Values weights = weighs ? s.draw(i32, s.capacity) : Values(s.n, 1);
  for (std::uint32_t i = 0; i < s.n; ++i) {
    if (binned.of[i] >= 0 && binned.of[i] < bins) counts[binned.of[i]] += weights[i];
  }
  s.write(output, counts);
  s.call(HistogramDescriptor{f.type,
                             f.binning,
                             f.other_way,
                             function_of(f),
                             {},
                             weighs ? std::optional{i32} : std::nullopt},
         {input,
          output,
          s.count,
          binned.bins,
          accumulate,
          {},
          0,
          weighs ? s.input("weights", 4, weights) : Array{}});
}

void multisplit(Script& s) {
  const CallConfig& f = s.config;
  const Streams streams{s};
  const Binned binned{s, streams.keys.values, false};
  const std::uint32_t buckets = binned.bins.count;
  const auto bucket = [&](std::uint32_t i) {
    return std::clamp<std::int64_t>(binned.of[i], 0, buckets - 1);
  };
  Indices order = iota(s.n);
  sort_by(order, [&](std::uint32_t i) { return static_cast<std::uint32_t>(bucket(i)); });
  const Array offsets = f.extras ? s.output("output_offsets", 4, buckets + 1) : Array{};
  for (std::uint32_t k = 0; k < offsets.length; ++k) {
    s.write(offsets, k,
            std::ranges::lower_bound(order, std::int64_t{k}, {}, bucket) - order.begin());
  }
  s.call(MultisplitDescriptor{f.type, f.payload, f.output, f.binning, function_of(f)},
         streams.reorder(s, order, MultisplitArgs{.bins = binned.bins, .output_offsets = offsets}));
}

} // namespace upsweep::verify::recipe
