#include "upsweep/host/segmented.hpp"

#include "host/arguments.hpp"

namespace upsweep::host {
namespace {

Status check_offsets(Bytes offsets, std::uint64_t count) {
  std::uint32_t last = index_at(offsets, 0);
  if (last != 0) return invalid("offsets[0] is ", last, "; it must be 0");
  for (std::size_t i = 1; i < offsets.size() / index_size; ++i) {
    const std::uint32_t offset = index_at(offsets, i);
    if (offset < last) {
      return invalid("offsets[", i, "] is ", offset, ", after ", last, "; offsets must not fall");
    }
    last = offset;
  }
  if (last != count)
    return invalid("offsets end at ", last, ", but there are ", count, " elements");
  return {};
}

/// Checks the cuts of `count` elements, along with the call's other arrays.
Status check_cuts(const Cuts& cuts, std::uint64_t count, std::vector<HostArray> arrays) {
  if (cuts.offsets.empty() == (cuts.row_length == 0)) {
    return invalid("segments: give either offsets or a row length above zero");
  }
  arrays.push_back({"offsets", cuts.offsets, cuts.offsets.size() / index_size, index_size});
  if (Status valid = check_arrays(arrays); !valid) return valid;
  return cuts.offsets.host().empty() ? Status{} : check_offsets(cuts.offsets.host(), count);
}

Segments upload(RoundTrip& trip, const Cuts& cuts, std::uint64_t count) {
  if (cuts.row_length != 0) return {.row_length = cuts.row_length};
  return {trip.input(cuts.offsets), cuts.segments(count)};
}

template <class Descriptor>
Status fold(const Device& device, const Descriptor& d, const SegmentedArrays& arrays, bool scans) {
  const auto primitive = device.context().create(d);
  if (!primitive) return primitive.error();
  const FoldSizes sizes{d};
  const std::uint64_t count = arrays.input.size() / sizes.input;
  const std::uint64_t results = scans ? count : arrays.segments.segments(count);
  Status valid =
      check_cuts(arrays.segments, count,
                 {{"input", arrays.input, count, sizes.input},
                  {"output", arrays.output, results, sizes.result, true, scans ? "input" : ""}});
  if (!valid) return valid;
  RoundTrip trip{device};
  trip.run(primitive, {trip.input(arrays.input), trip.output(arrays.output), count,
                       upload(trip, arrays.segments, count), arrays.wgsl});
  return trip.finish();
}

} // namespace

Status segmented_scan(const Device& device, const SegmentedScanDescriptor& d,
                      const SegmentedArrays& arrays) {
  return fold(device, d, arrays, true);
}

Status segmented_reduce(const Device& device, const SegmentedReduceDescriptor& d,
                        const SegmentedArrays& arrays) {
  return fold(device, d, arrays, false);
}

Status segmented_sort(const Device& device, const SegmentedSortDescriptor& d,
                      const SegmentedSortArrays& arrays) {
  const auto primitive = device.context().segmented_sort(d);
  if (!primitive) return primitive.error();
  const std::uint64_t count = arrays.keys.size() / size_of(d.key);
  Status valid = check_cuts(arrays.segments, count, keyed_arrays(d, arrays, size_of(d.key)));
  if (!valid) return valid;
  RoundTrip trip{device};
  SegmentedSortArgs args = keyed_args(trip, d, arrays, size_of(d.key));
  args.segments = upload(trip, arrays.segments, count);
  args.bits = arrays.bits;
  trip.run(primitive, args);
  return trip.finish();
}

Status top_k(const Device& device, const TopKDescriptor& d, const TopKArrays& arrays) {
  const auto primitive = device.context().top_k(d);
  if (!primitive) return primitive.error();
  const std::uint64_t count = arrays.keys.size() / size_of(d.key);
  const std::uint64_t results = arrays.results(count);
  Status valid = check_arrays({
      {"keys", arrays.keys, count, size_of(d.key)},
      optional_output("output_keys", arrays.output_keys, results, size_of(d.key)),
      optional_output("output_indices", arrays.output_indices, results, index_size),
  });
  if (!valid) return valid;
  RoundTrip trip{device};
  trip.run(primitive,
           {trip.input(arrays.keys), count, arrays.k, arrays.row_length,
            trip.optional_output(arrays.output_keys), trip.optional_output(arrays.output_indices)});
  return trip.finish();
}

} // namespace upsweep::host
