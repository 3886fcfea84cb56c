#include "upsweep/host/scan.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/text.hpp"
#include "core/wgsl_type.hpp"
#include "host/round_trip.hpp"

namespace upsweep::host {
namespace {

/// Larger chunks would only hold more GPU memory, since the transfers take nearly all the time.
constexpr std::uint64_t largest_chunk = 128U << 20U;

/// The input of a scan or a reduction.
struct Stream {
  Bytes input;
  std::uint64_t input_size = 0;  ///< Bytes a stored element.
  std::uint64_t result_size = 0; ///< Bytes a result.
  std::uint64_t count = 0;
  std::uint64_t chunk = 0; ///< Elements at a time.
};

/// For a descriptor that the Context has accepted.
template <class Descriptor>
Result<Stream> make_stream(const Device& device, const Descriptor& descriptor, Bytes input) {
  const auto size_of_wgsl = [&](std::string_view type) -> Result<std::uint64_t> {
    const auto layout = core::wgsl_layout(type, descriptor.wgsl.declarations);
    if (!layout) return layout.error();
    return std::uint64_t{layout->stride()};
  };
  const bool indexed =
      !descriptor.monoid && (descriptor.op == Op::argmin || descriptor.op == Op::argmax);
  const auto operand =
      descriptor.monoid ? size_of_wgsl(descriptor.monoid->type) : size_of(descriptor.type);
  if (!operand) return operand.error();
  const std::string& stored_type = descriptor.transform.input;
  const auto stored = stored_type.empty() ? operand : size_of_wgsl(stored_type);
  if (!stored) return stored.error();

  // An Indexed is padded to twice its value.
  Stream stream{input, *stored, indexed ? 2 * *operand : *operand, input.size() / *stored};
  if ((indexed || !descriptor.transform.body.empty()) &&
      stream.count > std::numeric_limits<std::uint32_t>::max()) {
    return Error{ErrorCode::limit_exceeded,
                 core::cat("transforms, argmin and argmax have u32 indices, too narrow for ",
                           stream.count, " elements")};
  }
  const std::uint64_t widest = std::max(stream.input_size, stream.result_size);
  stream.chunk = std::min({stream.count, chunk_length(device, widest), largest_chunk / widest});
  return stream;
}

struct Chunk {
  View input;
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  Scalar initial; ///< The result of all that comes before.
  View total;     ///< Where the result goes that includes this chunk.
};

/// Uploads each chunk, an empty one if there is no other, and has `process` run it. The running
/// result stays on the GPU, and ends in `total`.
template <class Process>
Status for_each_chunk(RoundTrip& trip, const Stream& stream, const Scalar& initial,
                      WritableBytes total, const Process& process) {
  Chunk chunk{.input = trip.buffer(stream.chunk * stream.input_size), .initial = initial};
  View spare = trip.buffer(stream.result_size);
  chunk.total = trip.buffer(stream.result_size);
  do {
    std::swap(chunk.total, spare);
    chunk.count = std::min(stream.chunk, stream.count - chunk.first);
    trip.upload(chunk.input, stream.input.subspan(chunk.first * stream.input_size,
                                                  chunk.count * stream.input_size));
    process(chunk);
    chunk.initial = chunk.total;
    chunk.first += chunk.count;
  } while (trip.status() && chunk.first < stream.count);
  trip.download(chunk.total, total);
  return trip.status();
}

} // namespace

Status scan(const Device& device, const ScanDescriptor& descriptor, const ScanArrays& arrays) {
  const auto primitive = device.context().scan(descriptor);
  if (!primitive) return primitive.error();
  const auto stream = make_stream(device, descriptor, arrays.input);
  if (!stream) return stream.error();
  const std::uint64_t size = stream->result_size;
  Status valid = check_arrays({
      {"input", arrays.input, stream->count, stream->input_size},
      {"output", arrays.output, stream->count, size, true, "input"},
      {"total", arrays.total, arrays.total.empty() ? 0U : 1U, size, true},
  });
  if (!valid) return valid;

  RoundTrip trip{device};
  const View output = trip.buffer(stream->chunk * size);
  return for_each_chunk(trip, *stream, arrays.initial, arrays.total, [&](const Chunk& chunk) {
    trip.run(primitive, {.input = chunk.input,
                         .output = output,
                         .count = chunk.count,
                         .initial = chunk.initial,
                         .total = chunk.total,
                         .wgsl = arrays.wgsl,
                         .first_index = static_cast<std::uint32_t>(chunk.first)});
    trip.download(output, arrays.output.subspan(chunk.first * size, chunk.count * size));
  });
}

Status reduce(const Device& device, const ReduceDescriptor& descriptor,
              const ReduceArrays& arrays) {
  const auto primitive = device.context().reduce(descriptor);
  if (!primitive) return primitive.error();
  const auto stream = make_stream(device, descriptor, arrays.input);
  if (!stream) return stream.error();
  Status valid = check_arrays({
      {"input", arrays.input, stream->count, stream->input_size},
      {"output", arrays.output, 1, stream->result_size, true},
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
