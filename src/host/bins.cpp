#include "upsweep/host/bins.hpp"

#include <algorithm>
#include <limits>

#include "host/arguments.hpp"

namespace upsweep::host {

Result<std::uint32_t> bin_count(const Bins& bins) {
  const std::size_t count = bins.edges.empty() ? bins.count : bins.edges.size() - 1;
  if (count == 0) return invalid("bins: there are none; give a count, or at least two edges");
  if (count > max_bins) {
    return Error{ErrorCode::limit_exceeded,
                 core::cat("bins: ", count, " are more than a call takes, ", max_bins)};
  }
  return static_cast<std::uint32_t>(count);
}

Status histogram(const Device& device, const HistogramDescriptor& d,
                 const HistogramArrays& arrays) {
  const auto primitive = device.context().histogram(d);
  if (!primitive) return primitive.error();
  const auto bins = bin_count(arrays.bins);
  if (!bins) return bins.error();
  const std::uint64_t size = element_size(d.function.input, d.wgsl, size_of(d.type));
  const std::uint64_t count = arrays.input.size() / size;
  if (count > std::numeric_limits<std::uint32_t>::max()) {
    return Error{ErrorCode::limit_exceeded,
                 core::cat("input: a bin's count is a u32, too narrow for ", count, " samples")};
  }
  Status valid = check_arrays({
      {"input", arrays.input, count, size},
      {"output", arrays.output, *bins, index_size, true},
  });
  if (!valid) return valid;

  RoundTrip trip{device};
  HistogramArgs args{
      .output = trip.output(arrays.output), .bins = arrays.bins, .wgsl = arrays.wgsl};
  const std::size_t mark = trip.mark();
  do {
    const std::uint64_t length = std::min(stream_length(device, size), count - args.first_index);
    trip.rewind(mark);
    args.input = trip.input(arrays.input.subspan(args.first_index * size, length * size));
    args.count = length;
    trip.run(primitive, args);
    args.accumulate = true;
    args.first_index += static_cast<std::uint32_t>(length);
  } while (trip.status() && args.first_index < count);
  return trip.finish();
}

Status multisplit(const Device& device, const MultisplitDescriptor& d,
                  const MultisplitArrays& arrays) {
  const auto primitive = device.context().multisplit(d);
  if (!primitive) return primitive.error();
  const auto bins = bin_count(arrays.bins);
  if (!bins) return bins.error();
  const std::uint64_t key_size = element_size(d.function.input, d.wgsl, size_of(d.key));
  auto all = keyed_arrays(d, arrays, key_size);
  all.push_back(optional_output("output_offsets", arrays.output_offsets, *bins + 1, index_size));
  if (Status valid = check_arrays(all); !valid) return valid;

  RoundTrip trip{device};
  MultisplitArgs args = keyed_args(trip, d, arrays, key_size);
  args.bins = arrays.bins;
  args.output_offsets = trip.optional_output(arrays.output_offsets);
  args.wgsl = arrays.wgsl;
  trip.run(primitive, args);
  return trip.finish();
}

} // namespace upsweep::host
