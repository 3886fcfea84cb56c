#pragma once

// Calls that keep some elements, and return how many. Each output is optional. It gets as many of
// the kept elements as fit, and only those are transferred; the count is the true one all the same.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "upsweep/host/scan.hpp"
#include "upsweep/host/sort.hpp"
#include "upsweep/runs.hpp"
#include "upsweep/select.hpp"

namespace upsweep::host {

struct SelectArrays {
  Input input; ///< Optional with flags, if `output` is left out.
  Input flags;
  Input payload;
  Output output;
  Output output_payload;
  Output output_indices;
  SnippetArgs wgsl;
};

struct UniqueArrays {
  Input keys;
  Output output_keys;
  Output output_indices;
  Output output_offsets;
};

struct RunLengthArrays {
  Input keys;
  Output output_keys;
  Output output_lengths;
};

struct ReduceByKeyArrays {
  Input keys;
  Input values;
  Output output_keys;
  Output output_values;
  SnippetArgs wgsl;
};

/// A partition fills its outputs, and returns where the rejected elements start.
Result<std::size_t> select(const Device& device, const SelectDescriptor& descriptor,
                           const SelectArrays& arrays);
Result<std::size_t> unique(const Device& device, const UniqueDescriptor& descriptor,
                           const UniqueArrays& arrays);
Result<std::size_t> run_length(const Device& device, const RunLengthDescriptor& descriptor,
                               const RunLengthArrays& arrays);
Result<std::size_t> reduce_by_key(const Device& device, const ReduceByKeyDescriptor& descriptor,
                                  const ReduceByKeyArrays& arrays);

template <class T> struct Partition {
  std::vector<T> elements;
  std::size_t kept = 0; ///< The first so many passed.
};

/// The typed selections of a Device. An element's type replaces the descriptor's.
template <class Self> class SelectCalls {
public:
  /// The elements that pass `descriptor.predicate`. A struct needs `descriptor.element`.
  template <Array R>
  Result<std::vector<Element<R>>> select_if(const R& input, SelectDescriptor descriptor,
                                            const SnippetArgs& wgsl = {}) const {
    descriptor.partition = false;
    return kept_of(split(input, {}, descriptor, wgsl));
  }

  /// The elements whose flag is not zero.
  template <Array R, Array F>
  Result<std::vector<Element<R>>> select(const R& input, const F& flags) const {
    SelectDescriptor descriptor{.flag = type_of<Element<F>>};
    if constexpr (!std::is_arithmetic_v<Element<R>>) {
      static_assert(sizeof(Element<R>) % 4 == 0, "a struct must be whole 32-bit words");
      descriptor.element = "array<u32, " + std::to_string(sizeof(Element<R>) / 4) + ">";
    }
    return kept_of(split(input, flags, descriptor, {}));
  }

  template <Array R>
  Result<Partition<Element<R>>> partition(const R& input, SelectDescriptor descriptor,
                                          const SnippetArgs& wgsl = {}) const {
    descriptor.partition = true;
    return split(input, {}, descriptor, wgsl);
  }

  template <Array K> Result<std::vector<Element<K>>> unique(const K& keys) const {
    std::vector<Element<K>> firsts(std::size(keys));
    const auto runs = host::unique(self(), {type_of<Element<K>>}, {keys, firsts, {}});
    if (!runs) return runs.error();
    cut(firsts, *runs);
    return firsts;
  }

  /// Each run's key and length.
  template <Array K> Result<Pairs<Element<K>, std::uint32_t>> run_length(const K& keys) const {
    return per_run<std::uint32_t>(keys, [&](const Output& firsts, const Output& lengths) {
      return host::run_length(self(), {type_of<Element<K>>}, {keys, firsts, lengths});
    });
  }

  /// Each run's key and reduced values. The result's type is chosen as for reduce().
  template <class Named = void, Array K, Array V, class T = FoldResult<Named, V>>
  Result<Pairs<Element<K>, T>> reduce_by_key(const K& keys, const V& values,
                                             const ReduceByKeyDescriptor& descriptor = {},
                                             const SnippetArgs& wgsl = {}) const {
    auto typed = detail::with_types<T, Element<V>>(descriptor);
    if (!typed) return typed.error();
    typed->key = type_of<Element<K>>;
    return per_run<T>(keys, [&](const Output& firsts, const Output& totals) {
      return host::reduce_by_key(self(), *typed, {keys, values, firsts, totals, wgsl});
    });
  }

private:
  friend Self;
  SelectCalls() = default;

  const Self& self() const { return static_cast<const Self&>(*this); }

  template <Array R>
  Result<Partition<Element<R>>> split(const R& input, const Input& flags,
                                      SelectDescriptor descriptor, const SnippetArgs& wgsl) const {
    if constexpr (std::is_arithmetic_v<Element<R>>) {
      descriptor.type = type_of<Element<R>>;
    } else if (descriptor.element.empty()) {
      return Error{ErrorCode::invalid_argument, "element: a struct needs its WGSL type"};
    }
    std::vector<Element<R>> output(std::size(input));
    const auto kept = host::select(self(), descriptor, {input, flags, {}, output, {}, {}, wgsl});
    if (!kept) return kept.error();
    return Partition<Element<R>>{std::move(output), *kept};
  }

  /// A small result must not hold on to its input's size.
  template <class T> static void cut(std::vector<T>& elements, std::size_t length) {
    elements.resize(length);
    if (length < elements.capacity() / 2) elements.shrink_to_fit();
  }

  template <class T> static Result<std::vector<T>> kept_of(Result<Partition<T>> parts) {
    if (!parts) return parts.error();
    cut(parts->elements, parts->kept);
    return std::move(parts->elements);
  }

  template <class T, Array K, class Call>
  static Result<Pairs<Element<K>, T>> per_run(const K& keys, const Call& call) {
    Pairs<Element<K>, T> out;
    out.keys.resize(std::size(keys));
    out.values.resize(std::size(keys));
    const Result<std::size_t> runs = call(out.keys, out.values);
    if (!runs) return runs.error();
    cut(out.keys, *runs);
    cut(out.values, *runs);
    return out;
  }
};

} // namespace upsweep::host
