#include "upsweep/host/gather.hpp"

#include "host/arguments.hpp"

namespace upsweep::host {
namespace {

/// `indexed` is the array that the indices point into; the other has an element for each index.
Status check_indexed(const IndexedArrays& arrays, std::uint64_t size, std::string_view indexed) {
  const bool gathers = indexed == "input";
  const std::uint64_t count = arrays.indices.size() / index_size;
  const std::uint64_t length = (gathers ? arrays.input.size() : arrays.output.size()) / size;
  Status valid = check_arrays({
      {"indices", arrays.indices, count, index_size},
      {"input", arrays.input, gathers ? length : count, size},
      {"output", arrays.output, gathers ? count : length, size, true},
  });
  if (!valid || arrays.indices.resident()) return valid;
  for (std::size_t i = 0; i < count; ++i) {
    if (const std::uint32_t index = index_at(arrays.indices.host(), i); index >= length) {
      return invalid("indices[", i, "] is ", index, ", but ", indexed, " has ", length,
                     " elements");
    }
  }
  return {};
}

} // namespace

Status gather(const Device& device, const GatherDescriptor& d, const IndexedArrays& arrays) {
  const auto primitive = device.context().gather(d);
  if (!primitive) return primitive.error();
  if (Status valid = check_indexed(arrays, d.element.bytes, "input"); !valid) return valid;
  RoundTrip trip{device};
  trip.run(primitive, {trip.input(arrays.input), trip.input(arrays.indices),
                       trip.output(arrays.output), arrays.indices.size() / index_size});
  return trip.finish();
}

Status scatter(const Device& device, const ScatterDescriptor& d, const IndexedArrays& arrays) {
  const auto primitive = device.context().scatter(d);
  if (!primitive) return primitive.error();
  if (Status valid = check_indexed(arrays, d.element.bytes, "output"); !valid) return valid;
  RoundTrip trip{device};
  const View before = trip.input(arrays.output);
  trip.run(primitive, {trip.input(arrays.input), trip.input(arrays.indices),
                       trip.output(arrays.output, before), arrays.indices.size() / index_size});
  return trip.finish();
}

Status permutation(const Device& device, const Output& output, std::uint64_t seed) {
  const std::uint64_t count = output.size() / index_size;
  if (Status valid = check_arrays({{"output", output, count, index_size}}); !valid) return valid;
  RoundTrip trip{device};
  trip.run(device.context().permutation(), {trip.output(output), count, seed});
  return trip.finish();
}

Status shuffle(const Device& device, const ShuffleDescriptor& d, const ShuffleArrays& arrays) {
  const auto primitive = device.context().shuffle(d);
  if (!primitive) return primitive.error();
  const std::uint64_t count = arrays.input.size() / d.element.bytes;
  Status valid = check_arrays({
      {"input", arrays.input, count, d.element.bytes},
      {"output", arrays.output, count, d.element.bytes, true, "input"},
  });
  if (!valid) return valid;
  RoundTrip trip{device};
  trip.run(primitive, {trip.input(arrays.input), trip.output(arrays.output), count, arrays.seed});
  return trip.finish();
}

} // namespace upsweep::host
