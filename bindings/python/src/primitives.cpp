// The host-array calls, as methods of a Device.

#include <algorithm>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "binding.hpp"
#include "core/wgsl_type.hpp"

namespace upsweep::python {
namespace {

using host::Device;
using In = const host::Input&;
using Out = const host::Output&;
using Text = const std::string&;

/// A Type's name, an Op, a monoid's three fields, and a transform's two.
using Fold = std::tuple<std::string, Op, std::tuple<std::string, std::string, std::string>,
                        std::pair<std::string, std::string>>;
/// A count, a range and edges.
using BinFields = std::tuple<std::uint32_t, double, double, std::vector<double>>;

/// An unknown name gives a value that every primitive refuses.
Type type_named(std::string_view name) {
  return static_cast<Type>(std::ranges::find(all_types, name, &TypeInfo::name) - all_types);
}

template <class Descriptor> Descriptor describe(const Fold& fold) {
  const auto& [type, op, monoid, transform] = fold;
  Descriptor d{
      .type = type_named(type), .op = op, .transform = {transform.first, transform.second}};
  if (const auto& [value, identity, combine] = monoid; !value.empty()) {
    d.monoid = Monoid{value, identity, combine};
  }
  return d;
}

Bins to_bins(const BinFields& fields) {
  const auto& [count, low, high, edges] = fields;
  return {count, low, high, edges};
}

Binning binning(const Bins& bins) { return bins.edges.empty() ? Binning::even : Binning::edges; }

Status scan(const Device& device, const Fold& fold, bool exclusive, In initial, In in, Out out) {
  auto descriptor = describe<ScanDescriptor>(fold);
  descriptor.exclusive = exclusive;
  host::ScanArrays arrays{in, out};
  arrays.initial.bytes.assign(initial.host().begin(), initial.host().end());
  return host::scan(device, descriptor, arrays);
}

Status reduce(const Device& device, const Fold& fold, In initial, In in, Out out) {
  host::ReduceArrays arrays{in, out};
  arrays.initial.bytes.assign(initial.host().begin(), initial.host().end());
  return host::reduce(device, describe<ReduceDescriptor>(fold), arrays);
}

Status segmented_scan(const Device& device, const Fold& fold, bool exclusive, In offsets,
                      std::uint32_t row_length, In in, Out out) {
  auto descriptor = describe<SegmentedScanDescriptor>(fold);
  descriptor.exclusive = exclusive;
  return host::segmented_scan(device, descriptor, {in, out, {offsets, row_length}});
}

Status segmented_reduce(const Device& device, const Fold& fold, In offsets,
                        std::uint32_t row_length, In in, Out out) {
  return host::segmented_reduce(device, describe<SegmentedReduceDescriptor>(fold),
                                {in, out, {offsets, row_length}});
}

/// Sorts by segments if there are any. The outputs that are given say what is wanted.
Status sort(const Device& device, Text key, std::uint32_t value_bytes, bool descending,
            std::optional<std::pair<std::uint32_t, std::uint32_t>> bit_range, In offsets,
            std::uint32_t row_length, In keys, In values, Out keys_out, Out values_out,
            Out indices) {
  const Order order = descending ? Order::descending : Order::ascending;
  const SortOutput output = indices.empty()    ? SortOutput::keys
                            : keys_out.empty() ? SortOutput::indices
                                               : SortOutput::keys_and_indices;
  std::optional<BitRange> bits;
  if (bit_range) bits = BitRange{bit_range->first, bit_range->second};
  if (offsets.empty() && row_length == 0) {
    return host::sort(device, {type_named(key), value_bytes, output, order},
                      {keys, values, keys_out, values_out, indices, bits});
  }
  return host::segmented_sort(
      device, {type_named(key), value_bytes, output, order},
      {keys, values, {offsets, row_length}, keys_out, values_out, indices, bits});
}

Status histogram(const Device& device, Text type, const BinFields& fields, In in, Out out) {
  const Bins bins = to_bins(fields);
  return host::histogram(device, {type_named(type), binning(bins), /*close_last=*/true},
                         {in, out, bins});
}

Status multisplit(const Device& device, Text key, const BinFields& fields, In keys, Out keys_out,
                  Out indices, Out offsets) {
  const Bins bins = to_bins(fields);
  return host::multisplit(device,
                          {type_named(key), {}, SortOutput::keys_and_indices, binning(bins)},
                          {keys, {}, bins, keys_out, {}, indices, offsets});
}

/// Flags are bools. A WGSL `element` replaces `type`.
Result<std::size_t> select(const Device& device, Text type, Text element, Text predicate,
                           bool partition, In in, In flags, Out out, Out indices) {
  return host::select(device,
                      {.type = type_named(element.empty() ? type : "u32"),
                       .element = element,
                       .predicate = predicate,
                       .flag = Type::u8,
                       .partition = partition},
                      {in, flags, {}, out, {}, indices});
}

Result<std::size_t> unique(const Device& device, Text key, In keys, Out firsts, Out starts) {
  return host::unique(device, {type_named(key)}, {keys, firsts, starts});
}

Result<std::size_t> run_length(const Device& device, Text key, In keys, Out firsts, Out lengths) {
  return host::run_length(device, {type_named(key)}, {keys, firsts, lengths});
}

Result<std::size_t> reduce_by_key(const Device& device, Text key, const Fold& fold, In keys,
                                  In values, Out firsts, Out totals) {
  auto descriptor = describe<ReduceByKeyDescriptor>(fold);
  descriptor.key = type_named(key);
  return host::reduce_by_key(device, descriptor, {keys, values, firsts, totals});
}

Status gather(const Device& device, std::uint32_t bytes, In in, In indices, Out out) {
  return host::gather(device, {bytes}, {in, indices, out});
}

Status scatter(const Device& device, std::uint32_t bytes, In in, In indices, Out out) {
  return host::scatter(device, {bytes}, {in, indices, out});
}

Status shuffle(const Device& device, std::uint32_t bytes, std::uint64_t seed, In in, Out out) {
  return host::shuffle(device, {bytes}, {in, out, seed});
}

Status top_k(const Device& device, Text key, bool largest, std::uint32_t k,
             std::uint32_t row_length, In keys, Out best, Out indices) {
  return host::top_k(device, {type_named(key), largest}, {keys, k, row_length, best, indices});
}

/// Makes a function of a Device into a method whose arguments may be None.
template <class Returned, class... Args>
void def(nb::class_<SharedDevice>& device, const char* name,
         Returned (*call)(const Device&, Args...)) {
  const auto method = [call](SharedDevice& self, Args... args) {
    return self.run([&](const Device& d) { return call(d, args...); });
  };
  device.def(name, method, (static_cast<void>(sizeof(Args)), nb::arg().none())...);
}

} // namespace

void bind_primitives(nb::class_<SharedDevice>& device) {
  nb::enum_<Op>(device, "Op")
      .value("add", Op::add)
      .value("mul", Op::mul)
      .value("min", Op::min)
      .value("max", Op::max)
      .value("and", Op::bit_and)
      .value("or", Op::bit_or)
      .value("xor", Op::bit_xor)
      .value("argmin", Op::argmin)
      .value("argmax", Op::argmax);
  device.def_static("wgsl_size",
                    [](Text type) { return unwrap(core::wgsl_layout(type)).stride(); });

  def(device, "gather", gather);
  def(device, "histogram", histogram);
  def(device, "multisplit", multisplit);
  def(device, "permutation", host::permutation);
  def(device, "reduce", reduce);
  def(device, "reduce_by_key", reduce_by_key);
  def(device, "run_length", run_length);
  def(device, "scan", scan);
  def(device, "scatter", scatter);
  def(device, "segmented_reduce", segmented_reduce);
  def(device, "segmented_scan", segmented_scan);
  def(device, "select", select);
  def(device, "shuffle", shuffle);
  def(device, "sort", sort);
  def(device, "top_k", top_k);
  def(device, "unique", unique);
}

} // namespace upsweep::python
