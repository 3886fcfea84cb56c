#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "upsweep/host/functions.hpp"

namespace upsweep::host {

struct SortOptions {
  Order order = Order::ascending;
  std::optional<BitRange> bits;
  Algorithm algorithm = Algorithm::automatic;
  bool nan_last = false; ///< NaNs come last in a descending sort too.
};

struct TopKOptions {
  bool largest = true;
  std::uint32_t row_length = 0;
};

struct NthElementOptions {
  bool largest = false; ///< Places count from the largest key.
  std::uint32_t row_length = 0;
};

template <class Key, class Value> struct Pairs {
  std::vector<Key> keys;
  std::vector<Value> values;
};

template <class Key> struct Best {
  std::vector<Key> keys;
  std::vector<std::uint32_t> indices;
};

template <class Key> struct Buckets {
  std::vector<Key> keys;
  std::vector<std::uint32_t> indices; ///< Where each key came from.
  std::vector<std::uint32_t> offsets; ///< Bucket b runs from offsets[b] to offsets[b + 1].
};

struct Expansion {
  std::vector<std::uint32_t> sources;
  std::vector<std::uint32_t> ranks; ///< Each output's place among those of its source.
};

template <class T> struct Partition {
  std::vector<T> elements;
  std::size_t kept = 0; ///< The first so many passed.
};

/// A scan's or a reduction's result for elements of type T.
template <class T>
using Widened =
    std::conditional_t<std::is_integral_v<T> && sizeof(T) < 4,
                       std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t>, T>;

/// The type that the caller named, or else the input's.
template <class Named, class R>
using FoldResult = std::conditional_t<std::is_void_v<Named>, Widened<Element<R>>, Named>;

/// The calls of a Device that take any Array and return vectors. A number's type replaces the
/// descriptor's; a struct's WGSL type must be in the descriptor.
///
/// Scans and reductions give the input's type, of at least 32 bits, unless another is named, as in
/// `reduce<double>(floats)` or `reduce<Indexed<float>>(floats, {.op = Op::argmax})`.
template <class Self> class TypedCalls {
  template <class R> using Elements = std::vector<Element<R>>;
  template <class R> using SpanOf = std::span<const Element<R>>;
  using Words = std::vector<std::uint32_t>;
  using Indices = std::span<const std::uint32_t>;

public:
  template <Array K>
  Result<Elements<K>> sort(const K& keys, const SortOptions& options = {}) const {
    Elements<K> out(std::size(keys));
    return filled(out, sort_into(keys, {}, {.output_keys = out}, options));
  }

  /// A value's size is a multiple of 4 bytes.
  template <Array K, Array V>
  Result<Pairs<Element<K>, Element<V>>> sort_pairs(const K& keys, const V& values,
                                                   const SortOptions& options = {}) const {
    Pairs<Element<K>, Element<V>> out{Elements<K>(std::size(keys)), Elements<V>(std::size(keys))};
    const SortArrays arrays{.values = values, .output_keys = out.keys, .output_values = out.values};
    return filled(out, sort_into(keys, {.value = bytes<V>}, arrays, options));
  }

  /// For each place in sorted order, the index of the key that belongs there.
  template <Array K> Result<Words> argsort(const K& keys, const SortOptions& options = {}) const {
    Words out(std::size(keys));
    return filled(
        out, sort_into(keys, {.output = SortOutput::indices}, {.output_indices = out}, options));
  }

  /// Sorts stably by `descriptor.less`.
  template <Array K>
  Result<Elements<K>> merge_sort(const K& keys, MergeSortDescriptor descriptor,
                                 const SnippetArgs& wgsl = {}) const {
    if (const Status typed = set_key<K>(descriptor); !typed) return typed.error();
    Elements<K> out(std::size(keys));
    return filled(out, host::merge_sort(self(), descriptor,
                                        {.keys = keys, .output_keys = out, .wgsl = wgsl}));
  }

  template <Array K>
  Result<Elements<K>> merge(const K& keys, SpanOf<K> other_keys, MergeDescriptor descriptor = {},
                            const SnippetArgs& wgsl = {}) const {
    if (const Status typed = set_key<K>(descriptor); !typed) return typed.error();
    Elements<K> out(std::size(keys) + other_keys.size());
    const MergeArrays arrays{
        .keys = keys, .other_keys = other_keys, .output_keys = out, .wgsl = wgsl};
    return filled(out, host::merge(self(), descriptor, arrays));
  }

  /// For each query, the number of the sorted keys that go before it.
  template <Array K>
  Result<Words> search(const K& keys, SpanOf<K> queries, SearchDescriptor descriptor = {},
                       const SnippetArgs& wgsl = {}) const {
    if (const Status typed = set_key<K>(descriptor); !typed) return typed.error();
    Words out(queries.size());
    return filled(out, host::search(self(), descriptor, {keys, queries, out, {}, wgsl}));
  }

  template <Array K>
  Result<Words> segmented_search(const K& keys, const Cuts& cuts, SpanOf<K> queries,
                                 Indices query_segments, SegmentedSearchDescriptor descriptor = {},
                                 const SnippetArgs& wgsl = {}) const {
    if (const Status typed = set_key<K>(descriptor); !typed) return typed.error();
    Words out(queries.size());
    const SegmentedSearchArrays arrays{keys, cuts, queries, query_segments, 0, out, {}, wgsl};
    return filled(out, host::segmented_search(self(), descriptor, arrays));
  }

  /// Gives a T for each index of the inputs, which the descriptor names in order.
  template <class T, Array R, Array... Rs>
  Result<std::vector<T>> transform(TransformDescriptor descriptor, const R& input,
                                   const Rs&... more_inputs) const {
    if (descriptor.inputs.size() != 1 + sizeof...(Rs))
      return Error{ErrorCode::invalid_argument, "inputs: the descriptor must name each array"};
    Status typed = set_type<T>(descriptor.type, descriptor.element, "element");
    if (typed) typed = set_inputs<R, Rs...>(descriptor, 0);
    if (!typed) return typed.error();
    std::vector<T> out(std::size(input));
    return filled(out, host::transform(self(), descriptor, {{input, more_inputs...}, out}));
  }

  template <class Named = void, Array R, class T = FoldResult<Named, R>>
  Result<std::vector<T>> scan(const R& input, ScanDescriptor descriptor = {},
                              const std::optional<FoldResult<Named, R>>& initial = {},
                              const SnippetArgs& wgsl = {}) const {
    if (const Status typed = set_types<T, R>(descriptor); !typed) return typed.error();
    std::vector<T> out(std::size(input) + (descriptor.append_total ? 1 : 0));
    return filled(out, host::scan(self(), descriptor, {input, out, scalar(initial), {}, wgsl}));
  }

  template <class Named = void, Array R, class T = FoldResult<Named, R>>
  Result<T> reduce(const R& input, ReduceDescriptor descriptor = {},
                   const std::optional<FoldResult<Named, R>>& initial = {},
                   const SnippetArgs& wgsl = {}) const {
    if (const Status typed = set_types<T, R>(descriptor); !typed) return typed.error();
    T out[1]{};
    return filled(out[0], host::reduce(self(), descriptor, {input, out, scalar(initial), wgsl}));
  }

  template <class Named = void, Array K, Array V, class T = FoldResult<Named, V>>
  Result<std::vector<T>> scan_by_key(const K& keys, const V& values,
                                     ScanByKeyDescriptor descriptor = {},
                                     const SnippetArgs& wgsl = {}) const {
    if (const Status typed = set_types<T, V>(descriptor); !typed) return typed.error();
    descriptor.key = type_of<Element<K>>;
    std::vector<T> out(std::size(values));
    return filled(out, host::scan_by_key(self(), descriptor, {keys, values, out, wgsl}));
  }

  /// Combines input[i] into output[indices[i]]. The output's type is the result's.
  template <Array R, Array O>
  Status scatter_reduce(const R& input, Indices indices, O& output,
                        ScatterReduceDescriptor descriptor = {},
                        const SnippetArgs& wgsl = {}) const {
    if (Status typed = set_types<Element<O>, R>(descriptor); !typed) return typed;
    return host::scatter_reduce(self(), descriptor, {input, indices, output, false, wgsl});
  }

  /// Each bin's total of the weights, under `descriptor.op`.
  template <Array R, Array W, class T = Widened<Element<W>>>
  Result<std::vector<T>> weighted_histogram(const R& samples, const W& weights, const Bins& bins,
                                            HistogramDescriptor descriptor = {},
                                            const SnippetArgs& wgsl = {}) const {
    if constexpr (std::is_arithmetic_v<Element<R>>) descriptor.type = type_of<Element<R>>;
    descriptor.weight = type_of<Element<W>>;
    std::vector<T> out(bin_count(bins));
    return filled(out, host::histogram(self(), descriptor, {samples, out, bins, wgsl, weights}));
  }

  template <Array R>
  Result<Words> histogram(const R& samples, const Bins& bins, HistogramDescriptor descriptor = {},
                          const SnippetArgs& wgsl = {}) const {
    if constexpr (std::is_arithmetic_v<Element<R>>) descriptor.type = type_of<Element<R>>;
    Words out(bin_count(bins));
    return filled(out, host::histogram(self(), descriptor, {samples, out, bins, wgsl}));
  }

  template <Array R>
  Result<Buckets<Element<R>>> multisplit(const R& keys, const Bins& bins,
                                         MultisplitDescriptor descriptor = {},
                                         const SnippetArgs& wgsl = {}) const {
    if constexpr (std::is_arithmetic_v<Element<R>>) descriptor.key = type_of<Element<R>>;
    descriptor.output = SortOutput::keys_and_indices;
    Buckets<Element<R>> out{Elements<R>(std::size(keys)), Words(std::size(keys)),
                            Words(bin_count(bins) + 1)};
    const MultisplitArrays arrays{keys, {}, bins, out.keys, {}, out.indices, out.offsets, wgsl};
    return filled(out, host::multisplit(self(), descriptor, arrays));
  }

  template <class Named = void, Array R, class T = FoldResult<Named, R>>
  Result<std::vector<T>> segmented_scan(const R& input, const Cuts& cuts,
                                        SegmentedScanDescriptor descriptor = {},
                                        const SnippetArgs& wgsl = {}) const {
    if (const Status typed = set_types<T, R>(descriptor); !typed) return typed.error();
    std::vector<T> out(std::size(input));
    return filled(out, host::segmented_scan(self(), descriptor, {input, out, cuts, wgsl}));
  }

  template <class Named = void, Array R, class T = FoldResult<Named, R>>
  Result<std::vector<T>> segmented_reduce(const R& input, const Cuts& cuts,
                                          SegmentedReduceDescriptor descriptor = {},
                                          const SnippetArgs& wgsl = {}) const {
    if (const Status typed = set_types<T, R>(descriptor); !typed) return typed.error();
    std::vector<T> out(cuts.segments(std::size(input)));
    return filled(out, host::segmented_reduce(self(), descriptor, {input, out, cuts, wgsl}));
  }

  template <Array K>
  Result<Elements<K>> segmented_sort(const K& keys, const Cuts& cuts,
                                     SegmentedSortDescriptor descriptor) const {
    descriptor.key = type_of<Element<K>>;
    Elements<K> out(std::size(keys));
    return filled(out, host::segmented_sort(self(), descriptor, {keys, {}, cuts, out}));
  }

  template <Array K>
  Result<Elements<K>> segmented_sort(const K& keys, const Cuts& cuts,
                                     Order order = Order::ascending) const {
    return segmented_sort(keys, cuts, SegmentedSortDescriptor{.order = order});
  }

  template <Array K>
  Result<Best<Element<K>>> top_k(const K& keys, std::uint32_t k,
                                 const TopKOptions& options = {}) const {
    const std::size_t results = TopKArrays{keys, k, options.row_length}.results(std::size(keys));
    Best<Element<K>> out{Elements<K>(results), Words(results)};
    return filled(out, host::top_k(self(), {type_of<Element<K>>, options.largest},
                                   {keys, k, options.row_length, out.keys, out.indices}));
  }

  /// A key and its index for each row, or for the whole array unless that is empty.
  template <Array K>
  Result<Best<Element<K>>> nth_element(const K& keys, std::uint32_t n,
                                       const NthElementOptions& options = {}) const {
    const std::size_t rows = TopKArrays{keys, 1, options.row_length}.results(std::size(keys));
    Best<Element<K>> out{Elements<K>(rows), Words(rows)};
    return filled(out, host::nth_element(self(), {type_of<Element<K>>, options.largest},
                                         {keys, n, options.row_length, out.keys, out.indices}));
  }

  /// Gives each source as many outputs as its count says.
  Result<Expansion> expand(Indices counts) const {
    const auto total = total_of(counts);
    if (!total) return total.error();
    Expansion out{Words(*total), Words(*total)};
    const ExpandArrays arrays{
        .counts = counts, .output_sources = out.sources, .output_ranks = out.ranks};
    return filled(out, detail::status(host::expand(self(), {}, arrays)));
  }

  // These only move elements: of 1, 2 or any multiple of 4 bytes.

  template <Array R> Result<Elements<R>> repeat(const R& values, Indices counts) const {
    const auto total = total_of(counts);
    if (!total) return total.error();
    Elements<R> out(*total);
    const ExpandArrays arrays{.counts = counts, .values = values, .output_values = out};
    return filled(out, detail::status(host::expand(self(), {bytes<R>}, arrays)));
  }

  template <Array R> Result<Elements<R>> gather(const R& input, Indices indices) const {
    Elements<R> out(indices.size());
    return filled(out, host::gather(self(), {bytes<R>}, {input, indices, out}));
  }

  template <Array R>
  Status scatter(const R& input, Indices indices, std::span<Element<R>> output) const {
    return host::scatter(self(), {bytes<R>}, {input, indices, output});
  }

  template <Array R> Result<Elements<R>> shuffle(const R& input, std::uint64_t seed) const {
    Elements<R> out(std::size(input));
    return filled(out, host::shuffle(self(), {bytes<R>}, {input, out, seed}));
  }

  Result<Words> permutation(std::size_t count, std::uint64_t seed) const {
    if (count > max_count) {
      return Error{ErrorCode::limit_exceeded, "count: is more than a call takes, 2^30 - 1"};
    }
    Words out(count);
    return filled(out, host::permutation(self(), out, seed));
  }

  /// The elements that pass `descriptor.predicate`.
  template <Array R>
  Result<Elements<R>> select_if(const R& input, SelectDescriptor descriptor,
                                const SnippetArgs& wgsl = {}) const {
    descriptor.partition = false;
    Elements<R> out(std::size(input));
    return filled(out, cut(select_into(input, descriptor, {.output = out, .wgsl = wgsl}), out));
  }

  /// The elements whose flag is not zero.
  template <Array R, Array F> Result<Elements<R>> select(const R& input, const F& flags) const {
    SelectDescriptor descriptor{.flag = type_of<Element<F>>};
    if constexpr (!std::is_arithmetic_v<Element<R>>) {
      static_assert(bytes<R> % 4 == 0, "a struct must be whole 32-bit words");
      descriptor.element = "array<u32, " + std::to_string(bytes<R> / 4) + ">";
    }
    Elements<R> out(std::size(input));
    return filled(out, cut(select_into(input, descriptor, {.flags = flags, .output = out}), out));
  }

  template <Array R>
  Result<Partition<Element<R>>> partition(const R& input, SelectDescriptor descriptor,
                                          const SnippetArgs& wgsl = {}) const {
    descriptor.partition = true;
    Elements<R> out(std::size(input));
    const auto kept = select_into(input, descriptor, {.output = out, .wgsl = wgsl});
    if (!kept) return kept.error();
    return Partition<Element<R>>{std::move(out), *kept};
  }

  template <Array K> Result<Elements<K>> unique(const K& keys) const {
    Elements<K> out(std::size(keys));
    return filled(out, cut(host::unique(self(), {type_of<Element<K>>}, {keys, out}), out));
  }

  /// Each run's key and length.
  template <Array K> Result<Pairs<Element<K>, std::uint32_t>> run_length(const K& keys) const {
    Pairs<Element<K>, std::uint32_t> out{Elements<K>(std::size(keys)), Words(std::size(keys))};
    const auto runs = host::run_length(self(), {type_of<Element<K>>}, {keys, out.keys, out.values});
    return filled(out, cut(runs, out.keys, out.values));
  }

  /// Each run's key and reduced values.
  template <class Named = void, Array K, Array V, class T = FoldResult<Named, V>>
  Result<Pairs<Element<K>, T>> reduce_by_key(const K& keys, const V& values,
                                             ReduceByKeyDescriptor descriptor = {},
                                             const SnippetArgs& wgsl = {}) const {
    if (const Status typed = set_types<T, V>(descriptor); !typed) return typed.error();
    descriptor.key = type_of<Element<K>>;
    Pairs<Element<K>, T> out{Elements<K>(std::size(keys)), std::vector<T>(std::size(keys))};
    const auto runs =
        host::reduce_by_key(self(), descriptor, {keys, values, out.keys, out.values, wgsl});
    return filled(out, cut(runs, out.keys, out.values));
  }

private:
  friend Self;
  TypedCalls() = default;

  const Self& self() const { return static_cast<const Self&>(*this); }

  template <class R> static constexpr std::uint32_t bytes = sizeof(Element<R>);

  /// The outputs of a call, if it succeeded.
  template <class T> static Result<T> filled(T& outputs, const Status& status) {
    if (!status) return status.error();
    return std::move(outputs);
  }

  /// Cuts outputs to what a call kept. A small result lets go of its input's size.
  static Status cut(const Result<std::size_t>& kept, auto&... outputs) {
    if (!kept) return kept.error();
    (outputs.resize(*kept), ...);
    if (((*kept < outputs.capacity() / 2) && ...)) (outputs.shrink_to_fit(), ...);
    return {};
  }

  /// No more than a call takes. It refuses the rest.
  static std::size_t bin_count(const Bins& bins) {
    return std::min<std::size_t>(bins.edges.empty() ? bins.count : bins.edges.size() - 1, max_bins);
  }

  static Result<std::size_t> total_of(Indices counts) {
    const std::uint64_t total = std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
    if (total <= max_count) return static_cast<std::size_t>(total);
    return Error{ErrorCode::limit_exceeded, "counts: their sum, " + std::to_string(total) +
                                                ", is more than a call takes, 2^30 - 1"};
  }

  /// Sets `type` if T is a number. A struct needs its WGSL type, in the descriptor's `field`.
  template <class T>
  static Status set_type(Type& type, const std::string& wgsl, const std::string& field) {
    if constexpr (std::is_arithmetic_v<T>) {
      type = type_of<T>;
    } else if (wgsl.empty()) {
      return Error{ErrorCode::invalid_argument, field + ": a struct needs its WGSL type"};
    }
    return {};
  }

  template <class K> static Status set_key(auto& descriptor) {
    return set_type<Element<K>>(descriptor.key, descriptor.less.type, "less.type");
  }

  /// Sets the types of a transform's inputs, from input k on.
  template <class R, class... Rs>
  static Status set_inputs(TransformDescriptor& descriptor, std::size_t k) {
    TransformInput& input = descriptor.inputs[k];
    Status typed = set_type<Element<R>>(input.type, input.element,
                                        "inputs[" + std::to_string(k) + "].element");
    if constexpr (sizeof...(Rs) != 0) {
      if (typed) return set_inputs<Rs...>(descriptor, k + 1);
    }
    return typed;
  }

  template <class T> static Scalar scalar(const std::optional<T>& value) {
    return value ? Scalar{*value} : Scalar{};
  }

  /// The number that a built-in Op works on to give a T.
  template <class T> static T operand(const T&);
  template <class T> static T operand(const Indexed<T>&);

  /// Fits the descriptor of a scan or a reduction to the input R and results of type T.
  template <class T, class R> static Status set_types(auto& descriptor) {
    using Operand = decltype(operand(std::declval<T>()));
    const auto refuse = [](const char* why) { return Error{ErrorCode::invalid_argument, why}; };
    if (descriptor.monoid) return {};
    if constexpr (std::is_arithmetic_v<Operand>) {
      const bool indexed = descriptor.op == Op::argmin || descriptor.op == Op::argmax;
      if (indexed == std::is_arithmetic_v<T>) {
        return refuse("the result's type must be Indexed<T> for argmin and argmax, and only then");
      }
      if (!std::is_same_v<Operand, Element<R>> && descriptor.transform.input.empty()) {
        if constexpr (std::is_arithmetic_v<Element<R>>) {
          descriptor.transform.input = name(type_of<Element<R>>);
        } else {
          return refuse("the input's type is not the result's; name it in transform.input");
        }
      }
      if (sizeof(Operand) < 4) return refuse("the result's type must have 32 or 64 bits");
      descriptor.type = type_of<Operand>;
      return {};
    } else {
      return refuse("the result's type is not a number, so the descriptor needs a monoid");
    }
  }

  template <Array K>
  Status sort_into(const K& keys, SortDescriptor descriptor, SortArrays arrays,
                   const SortOptions& options) const {
    descriptor.key = type_of<Element<K>>;
    descriptor.order = options.order;
    descriptor.algorithm = options.algorithm;
    descriptor.nan_last = options.nan_last;
    arrays.keys = keys;
    arrays.bits = options.bits;
    return host::sort(self(), descriptor, arrays);
  }

  template <Array R>
  Result<std::size_t> select_into(const R& input, SelectDescriptor descriptor,
                                  SelectArrays arrays) const {
    const Status typed = set_type<Element<R>>(descriptor.type, descriptor.element, "element");
    if (!typed) return typed.error();
    arrays.input = input;
    return host::select(self(), descriptor, arrays);
  }
};

} // namespace upsweep::host
