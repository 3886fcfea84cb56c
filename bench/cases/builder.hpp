#pragma once

#include <algorithm>
#include <cmath>

#include "job.hpp"

namespace upsweep::bench {

/// Builds a Job. Arrays are numbered in the order in which they are declared.
class Builder {
public:
  Builder(const Task& task, Column input)
      : entry(task.entry), in(std::move(input)), n(in.count()),
        capacity(std::max<std::size_t>(n, task.layout.capacity)), layout_(task.layout) {
    if (task.key_bits != 0) entry.parameters.bits = task.key_bits;
  }

  Case entry;
  const Column in;
  const std::size_t n;
  const std::size_t capacity;
  Job job;

  /// Each element is `width` of the column's.
  View input(const Column& data, std::size_t width = 1) {
    return add({data.type(), n * width, data}, capacity * width);
  }
  /// An input whose length is not the count.
  View other_input(const Column& data) { return add({data.type(), data.count(), data}, 0); }
  View in_place(const Column& data) { return add({data.type(), n, data, true}, capacity); }
  /// A result as long as the input.
  View output(Type type) { return output(type, n, capacity); }
  /// A result of `count` elements, in a view that has room for `room` if that is more.
  View output(Type type, std::size_t count, std::size_t room = 0) {
    return add({type, count, std::nullopt, true}, room);
  }

  Count count() { return count(n, capacity); }
  Count count(std::size_t elements, std::size_t most) {
    if (!layout_.gpu_count) return elements;
    const Column number{u32, 1};
    number.words()[0] = static_cast<std::uint32_t>(elements);
    const View view = add({u32, 1, number}, 1);
    return GpuCount{view.buffer, view.offset, most};
  }
  Segments segments(const Column& offsets) {
    if (entry.parameters.row_length != 0) return {.row_length = entry.parameters.row_length};
    return {add({u32, offsets.count(), offsets}, 0), offsets.count() - 1};
  }
  /// The rows that the capacity holds, which an output for each row needs room for.
  std::size_t most_rows() const {
    return entry.parameters.row_length == 0 ? 0
                                            : 1 + ((capacity - 1) / entry.parameters.row_length);
  }
  std::optional<BitRange> bits() const {
    if (entry.parameters.bits == 0) return std::nullopt;
    return BitRange{0, entry.parameters.bits};
  }

  template <class Descriptor> void call(Descriptor descriptor, typename Descriptor::Args args) {
    job.use = verify::Use<Descriptor>{std::move(descriptor), std::move(args)};
  }
  /// `test` takes the input and the Results.
  template <class Test> void check(const Test& test) {
    job.check = [test, in = in](Results out, Ties) { return test(in, out); };
  }
  /// `work` takes the input and the output.
  template <class Function> void on_cpu(const Function& work) {
    job.on_cpu = [work, in = in](const Column& out) { work(in, out); };
  }

private:
  View add(Array array, std::size_t room) {
    const std::uint64_t bytes = size_of(array.type);
    array.offset = ((layout_.offset * bytes) + 3) / 4 * 4; // Transfers start at whole words.
    array.buffer_size = ((array.offset + (std::max(array.count, room) * bytes)) + 3) / 4 * 4;
    job.arrays.push_back(array);
    return {placeholder(static_cast<std::uint16_t>(job.arrays.size() - 1)), array.offset};
  }

  Layout layout_;
};

using In = const Column&;

inline void cpu_copy(In in, In out) { std::ranges::copy(in.bytes(), out.bytes().begin()); }

inline auto cpu_sort(const Column& offsets) {
  return [offsets](In in, In out) {
    cpu_copy(in, out);
    out.visit([starts = offsets.words()]<class T>(std::span<T> all) {
      for (std::size_t s = 1; s < starts.size(); ++s) {
        const auto keys = all.subspan(starts[s - 1], starts[s] - starts[s - 1]);
        // NaNs have no place in the order that std::sort needs, so they are moved to the end.
        const auto nans = std::ranges::partition(keys, [](T key) { return !std::isnan(key); });
        std::sort(keys.begin(), nans.begin());
      }
    });
  };
}

// The kinds of Work that jobs_paired.cpp has.
void search(Builder& b);
void merge(Builder& b);
void merge_sort(Builder& b);
void expand(Builder& b);
void scatter_add(Builder& b);
void scatter_max(Builder& b);
void weighted_histogram(Builder& b);
void scan_by_key(Builder& b);
void transform(Builder& b);
void sequence(Builder& b);
void masked_top_k(Builder& b);

} // namespace upsweep::bench
