#include "upsweep/host/scan.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "host/arguments.hpp"

namespace upsweep::host {
namespace {

/// The input of a scan or a reduction.
struct Stream {
  Input input;
  FoldSizes sizes;
  std::uint64_t count = 0;
  std::uint64_t chunk = 0; ///< Elements at a time.
};

/// For a descriptor that the Context has accepted.
template <class Descriptor>
Result<Stream> make_stream(const Device& device, const Descriptor& descriptor, const Input& input) {
  const FoldSizes sizes{descriptor};
  const std::uint64_t count = input.size() / sizes.input;
  if ((sizes.indexed || !descriptor.transform.body.empty()) &&
      count > std::numeric_limits<std::uint32_t>::max()) {
    return Error{ErrorCode::limit_exceeded,
                 core::cat("transforms, argmin and argmax have u32 indices, too narrow for ", count,
                           " elements")};
  }
  return Stream{input, sizes, count, stream_length(device, std::max(sizes.input, sizes.result))};
}

struct Chunk {
  View input;
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  Scalar initial; ///< The result of all that comes before.
  View total;     ///< Where the result goes that includes this chunk, if it is needed.
};

/// Uploads each chunk, an empty one if there is no other, and has `process` run it. The running
/// result stays on the GPU, and ends in `total`.
template <class Process>
Status for_each_chunk(RoundTrip& trip, const Stream& stream, const Scalar& initial,
                      const Output& total, const Process& process) {
  View spare = trip.buffer(stream.sizes.result);
  Chunk chunk{.initial = initial, .total = trip.buffer(stream.sizes.result)};
  const std::size_t mark = trip.mark();
  do {
    trip.rewind(mark);
    std::swap(chunk.total, spare);
    chunk.count = std::min(stream.chunk, stream.count - chunk.first);
    const bool last = chunk.first + chunk.count == stream.count;
    if (last) chunk.total = total.empty() ? View{} : trip.output(total, chunk.total);
    chunk.input = trip.input(
        stream.input.subspan(chunk.first * stream.sizes.input, chunk.count * stream.sizes.input));
    process(chunk);
    chunk.initial = chunk.total;
    chunk.first += chunk.count;
  } while (trip.finish() && chunk.first < stream.count);
  return trip.status();
}

} // namespace

Status scan(const Device& device, const ScanDescriptor& descriptor, const ScanArrays& arrays) {
  const auto primitive = device.context().scan(descriptor);
  if (!primitive) return primitive.error();
  const auto stream = make_stream(device, descriptor, arrays.input);
  if (!stream) return stream.error();
  const std::uint64_t size = stream->sizes.result;
  Status valid = check_arrays({
      {"input", arrays.input, stream->count, stream->sizes.input},
      {"output", arrays.output, stream->count, size, true, "input"},
      optional_output("total", arrays.total, 1, size),
  });
  if (!valid) return valid;

  RoundTrip trip{device};
  return for_each_chunk(trip, *stream, arrays.initial, arrays.total, [&](const Chunk& chunk) {
    const Output output = arrays.output.subspan(chunk.first * size, chunk.count * size);
    trip.run(primitive, {.input = chunk.input,
                         .output = trip.output(output),
                         .count = chunk.count,
                         .initial = chunk.initial,
                         .total = chunk.total,
                         .wgsl = arrays.wgsl,
                         .first_index = static_cast<std::uint32_t>(chunk.first)});
  });
}

Status reduce(const Device& device, const ReduceDescriptor& descriptor,
              const ReduceArrays& arrays) {
  const auto primitive = device.context().reduce(descriptor);
  if (!primitive) return primitive.error();
  const auto stream = make_stream(device, descriptor, arrays.input);
  if (!stream) return stream.error();
  Status valid = check_arrays({
      {"input", arrays.input, stream->count, stream->sizes.input},
      {"output", arrays.output, 1, stream->sizes.result, true},
  });
  if (!valid) return valid;

  RoundTrip trip{device};
  return for_each_chunk(trip, *stream, arrays.initial, arrays.output, [&](const Chunk& chunk) {
    trip.run(primitive, {.input = chunk.input,
                         .output = chunk.total,
                         .count = chunk.count,
                         .initial = chunk.initial,
                         .wgsl = arrays.wgsl,
                         .first_index = static_cast<std::uint32_t>(chunk.first)});
  });
}

} // namespace upsweep::host
