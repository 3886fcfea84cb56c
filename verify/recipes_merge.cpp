// The primitives that compare keys.

#include <algorithm>

#include "verify/sorting.hpp"

namespace upsweep::verify::recipe {
namespace {

// The config's order of keys: a sort's, or by a comparator under which many keys are equal.
struct Ordering {
  const CallConfig& config;
  bool by_comparator;
  std::optional<BitRange> bits;

  explicit Ordering(Script& s)
      : config(s.config), by_comparator(config.snippet || config.kind == Kind::merge_sort),
        bits(by_comparator ? std::nullopt : bit_range(s)) {}

  template <class Descriptor> Descriptor describe(Descriptor descriptor) const {
    descriptor.key = config.type;
    if (by_comparator) {
      descriptor.less.body = config.type == u32 ? "return a % 1000u > b % 1000u;"
                                                : "return a.x % 1000u > b.x % 1000u;";
    } else if constexpr (requires { descriptor.order; }) {
      descriptor.order = order_of(config);
      descriptor.nan_last = config.nan_last;
    }
    return descriptor;
  }
  /// Stably.
  Indices order(const Values& keys) const {
    Indices order = iota(keys.size());
    const auto field = [&](std::uint32_t i) { return static_cast<std::uint32_t>(keys[i]) % 1000; };
    by_comparator ? sort_by(order, field, std::greater{}) : sort_as(config, order, keys, bits);
    return order;
  }
  void sort(Values& keys, std::uint32_t begin, std::uint32_t end) const {
    const Values part{keys.begin() + begin, keys.begin() + end};
    std::ranges::copy(permuted(part, order(part)), keys.begin() + begin);
  }
};

// Sorted segments of keys, and queries of which half are among the keys.
struct Searched {
  Ordering ordering;
  Side side;
  Values keys, queries;
  std::uint32_t asked;
  Array stored_keys, stored_queries, output;
  Count query_count;

  Searched(Script& s, const Indices& offsets)
      : ordering(s), side(s.config.in_place ? Side::upper : Side::lower),
        keys(s.draw(s.config.type, s.capacity)),
        queries(
            s.draw(s.config.type, s.random.one_in(2) ? s.capacity : s.random.any_scale(30'000))) {
    const auto most = static_cast<std::uint32_t>(queries.size());
    const bool on_gpu = s.random.one_in(2);
    asked = on_gpu ? most - s.random.any_scale(most) : most;
    for (std::size_t k = 0; k + 1 < offsets.size(); ++k)
      ordering.sort(keys, offsets[k], offsets[k + 1]);
    for (std::uint64_t& query : queries) {
      if (s.n != 0 && s.random.one_in(2)) query = keys[s.random.up_to(s.n - 1)];
    }
    stored_keys = s.input("keys", size_of(s.config.type), keys);
    stored_queries = s.input("queries", size_of(s.config.type), queries);
    query_count = s.count_of(asked, most, on_gpu);
    output = s.output("output", 4, most);
  }

  // A stable sort of queries and keys together puts each query where a search must find its place.
  void answer(Script& s, const Indices& which, std::uint32_t begin, std::uint32_t end,
              std::uint32_t base) const {
    const std::size_t first_query = side == Side::upper ? end - begin : 0;
    Values all = permuted(queries, which);
    all.insert(side == Side::upper ? all.begin() : all.end(), keys.begin() + begin,
               keys.begin() + end);
    for (const std::uint32_t i : ordering.order(all)) {
      if (i - first_query < which.size()) {
        s.write(output, which[i - first_query], base);
      } else {
        ++base;
      }
    }
  }
};

} // namespace

// `in_place` stands for the upper bound.
void search(Script& s) {
  const Searched f{s, {0, s.n}};
  f.answer(s, iota(f.asked), 0, s.n, 0);
  s.call(f.ordering.describe(SearchDescriptor{.side = f.side}),
         {f.stored_keys, s.count, f.stored_queries, f.query_count, f.output, f.ordering.bits});
}

// With `extras` each query names its segment, and its result counts from that segment's start.
void segmented_search(Script& s) {
  Segmentation segments = s.segments();
  const Searched f{s, segments.offsets};
  const bool names = s.config.extras;
  segments.offsets.push_back(s.n); // An empty segment stands for all past the last.
  const auto past = static_cast<std::uint32_t>(segments.offsets.size() - 2);
  const std::uint32_t each = names ? 0 : 1 + s.random.any_scale(2 * f.asked / (past + 1));
  Values named(f.queries.size());
  std::vector<Indices> asking(past + 1);
  for (std::uint32_t i = 0; i < f.asked; ++i) {
    named[i] = names ? s.random.up_to(s.random.one_in(50) ? ~0U : past) : i / each;
    asking[std::min<std::uint64_t>(named[i], past)].push_back(i);
  }
  for (std::uint32_t k = 0; k <= past; ++k)
    f.answer(s, asking[k], segments.offsets[k], segments.offsets[k + 1],
             names ? 0 : segments.offsets[k]);
  s.call(f.ordering.describe(SegmentedSearchDescriptor{.side = f.side, .within_segment = names}),
         {f.stored_keys, s.count, segments.given, f.stored_queries, f.query_count,
          names ? s.input("query_segments", 4, named) : Array{}, each, f.output, f.ordering.bits});
}

// The script's elements are shared between the two lists.
void merge(Script& s) {
  const CallConfig& f = s.config;
  const Ordering ordering{s};
  const std::uint32_t scaled = s.random.one_in(2) ? s.random.up_to(s.n) : s.random.any_scale(s.n);
  const std::uint32_t first = s.random.one_in(2) ? scaled : s.n - scaled;
  const std::uint32_t most = first + (s.capacity - s.n) / 2;
  Values both = s.draw(f.type, s.n);
  ordering.sort(both, 0, first);
  ordering.sort(both, first, s.n);
  const auto list = [&](const char* name, Values keys, std::uint32_t length) {
    keys.resize(length);
    return s.input(name, size_of(f.type), keys);
  };
  const Array keys = list("keys", {both.begin(), both.begin() + first}, most);
  const Array other_keys =
      list("other_keys", {both.begin() + first, both.end()}, s.capacity - most);
  const Array values = s.noise("values", f.payload, most);
  const Array other_values = s.noise("other_values", f.payload, s.capacity - most);
  const auto output = [&](bool is_used, const char* name, std::uint32_t bytes) {
    return is_used ? s.output(name, bytes, s.capacity) : Array{};
  };
  const Array output_keys = output(f.output != SortOutput::indices, "output_keys", keys.bytes);
  const Array output_values = output(f.payload != 0, "output_values", f.payload);
  const Array output_indices = output(f.output != SortOutput::keys, "output_indices", 4);
  const Array total = s.output("output_count", 4, 1);

  const Indices order = ordering.order(both);
  Indices places(s.n);
  for (std::uint32_t i = 0; i < s.n; ++i) places[order[i]] = i;
  s.write(output_keys, permuted(both, order));
  s.scatter(values, output_values, {places.begin(), places.begin() + first});
  s.scatter(other_values, output_values, {places.begin() + first, places.end()});
  s.write(output_indices, order);
  s.write(total, 0, s.n);
  s.offer(output_keys, total);
  const bool on_gpu = s.count.gpu.has_value();
  const Count count = s.count_of(first, most, on_gpu && (most != first || s.random.one_in(2)));
  s.call(ordering.describe(MergeDescriptor{.value = f.payload, .output = f.output}),
         {keys, values, count, other_keys, other_values,
          s.count_of(s.n - first, s.capacity - most, on_gpu), output_keys, output_values,
          output_indices, total, ordering.bits});
}

void merge_sort(Script& s) {
  const Streams streams{s};
  const Ordering ordering{s};
  s.call(
      ordering.describe(MergeSortDescriptor{.value = s.config.payload, .output = s.config.output}),
      streams.reorder(s, ordering.order(streams.keys.values), MergeSortArgs{}));
}

} // namespace upsweep::verify::recipe
