#include "upsweep/host/select.hpp"

#include "host/arguments.hpp"

namespace upsweep::host {
namespace {

/// Runs a call that counts what it keeps, and downloads only that unless it `fills` its outputs.
template <class Args>
Result<std::size_t> run_counted(RoundTrip& trip, const Result<Primitive<Args>>& primitive,
                                Args args, bool fills = false) {
  args.output_count = trip.buffer(index_size);
  trip.run(primitive, args);
  const std::size_t kept = trip.read_count(args.output_count);
  const Status done = fills ? trip.finish() : trip.finish(kept, args.count.capacity);
  if (!done) return done.error();
  return kept;
}

/// Unique and run-length differ only in what their u32 for each run is.
template <class Descriptor>
Result<std::size_t> find_runs(const Device& device, const Descriptor& d, const Input& keys,
                              const Output& output_keys, std::string_view name,
                              const Output& per_run) {
  const auto primitive = device.context().create(d);
  if (!primitive) return primitive.error();
  const std::uint64_t count = keys.size() / size_of(d.key);
  const Status valid = check_arrays({
      {"keys", keys, count, size_of(d.key)},
      optional_output("output_keys", output_keys, count, size_of(d.key), "keys"),
      optional_output(name, per_run, count, index_size),
  });
  if (!valid) return valid.error();
  RoundTrip trip{device};
  return run_counted(
      trip, primitive,
      {trip.input(keys), count, trip.optional_output(output_keys), trip.optional_output(per_run)});
}

} // namespace

Result<std::size_t> select(const Device& device, const SelectDescriptor& d,
                           const SelectArrays& arrays) {
  const auto primitive = device.context().select(d);
  if (!primitive) return primitive.error();
  const bool by_flags = d.predicate.empty();
  const bool has_input = !by_flags || !arrays.input.empty() || !arrays.output.empty();
  const std::uint64_t size = element_size(d.element, d.wgsl, size_of(d.type));
  const std::uint64_t flag_size = by_flags ? size_of(d.flag) : 0;
  const std::uint64_t count =
      has_input ? arrays.input.size() / size : arrays.flags.size() / size_of(d.flag);
  const Status valid = check_arrays({
      {"input", arrays.input, has_input ? count : 0, size},
      {"flags", arrays.flags, count, flag_size},
      {"payload", arrays.payload, count, d.payload.bytes},
      optional_output("output", arrays.output, count, size, "input"),
      optional_output("output_payload", arrays.output_payload, count, d.payload.bytes, "payload"),
      optional_output("output_indices", arrays.output_indices, count, index_size),
  });
  if (!valid) return valid.error();

  RoundTrip trip{device};
  return run_counted(trip, primitive,
                     {.input = has_input ? trip.input(arrays.input) : View{},
                      .flags = by_flags ? trip.input(arrays.flags) : View{},
                      .payload = d.payload.bytes != 0 ? trip.input(arrays.payload) : View{},
                      .count = count,
                      .output = trip.optional_output(arrays.output),
                      .output_payload = trip.optional_output(arrays.output_payload),
                      .output_indices = trip.optional_output(arrays.output_indices),
                      .wgsl = arrays.wgsl},
                     d.partition);
}

Result<std::size_t> unique(const Device& device, const UniqueDescriptor& d,
                           const UniqueArrays& arrays) {
  return find_runs(device, d, arrays.keys, arrays.output_keys, "output_indices",
                   arrays.output_indices);
}

Result<std::size_t> run_length(const Device& device, const RunLengthDescriptor& d,
                               const RunLengthArrays& arrays) {
  return find_runs(device, d, arrays.keys, arrays.output_keys, "output_lengths",
                   arrays.output_lengths);
}

Result<std::size_t> reduce_by_key(const Device& device, const ReduceByKeyDescriptor& d,
                                  const ReduceByKeyArrays& arrays) {
  const auto primitive = device.context().reduce_by_key(d);
  if (!primitive) return primitive.error();
  const FoldSizes sizes{d};
  const std::uint64_t count = arrays.keys.size() / size_of(d.key);
  const Status valid = check_arrays({
      {"keys", arrays.keys, count, size_of(d.key)},
      {"values", arrays.values, count, sizes.input},
      optional_output("output_keys", arrays.output_keys, count, size_of(d.key), "keys"),
      optional_output("output_values", arrays.output_values, count, sizes.result, "values"),
  });
  if (!valid) return valid.error();

  RoundTrip trip{device};
  return run_counted(trip, primitive,
                     {.keys = trip.input(arrays.keys),
                      .values = trip.input(arrays.values),
                      .count = count,
                      .output_keys = trip.optional_output(arrays.output_keys),
                      .output_values = trip.optional_output(arrays.output_values),
                      .wgsl = arrays.wgsl});
}

} // namespace upsweep::host
