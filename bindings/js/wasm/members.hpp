#pragma once

#include "reader.hpp"
#include "upsweep/segmented.hpp"

namespace upsweep::js {

/// Visits whichever of these members a struct of the core has, so a new struct needs only its new
/// names here.
template <class Members, class Struct> void visit_members(Members& members, Struct& out) {
#define MEMBER(name)                                                                               \
  if constexpr (requires { out.name; }) members.optional(#name, out.name);
  // clang-format off
  // Descriptors.
  MEMBER(key) MEMBER(type) MEMBER(element) MEMBER(value) MEMBER(payload) MEMBER(flag) MEMBER(op)
  MEMBER(monoid) MEMBER(exclusive) MEMBER(order) MEMBER(algorithm) MEMBER(binning)
  MEMBER(close_last) MEMBER(function) MEMBER(predicate) MEMBER(partition) MEMBER(largest)
  MEMBER(command) MEMBER(transform)
  // Arguments.
  MEMBER(input) MEMBER(keys) MEMBER(values) MEMBER(flags) MEMBER(indices) MEMBER(count)
  MEMBER(segments) MEMBER(bins) MEMBER(bits) MEMBER(k) MEMBER(row_length) MEMBER(seed)
  MEMBER(initial) MEMBER(accumulate) MEMBER(first_index) MEMBER(per_element) MEMBER(output)
  MEMBER(output_keys) MEMBER(output_values) MEMBER(output_payload) MEMBER(output_indices)
  MEMBER(output_offsets) MEMBER(output_lengths) MEMBER(total) MEMBER(wgsl)
  // Their parts.
  MEMBER(begin) MEMBER(end) MEMBER(low) MEMBER(high) MEMBER(edges) MEMBER(gpu_edges)
  MEMBER(first_bit) MEMBER(offsets) MEMBER(identity) MEMBER(combine) MEMBER(body)
  MEMBER(declarations) MEMBER(uniforms) MEMBER(buffers) MEMBER(name)
  // A Context's options.
  MEMBER(adapter) MEMBER(profile) MEMBER(routes) MEMBER(subgroups) MEMBER(testing) MEMBER(vendor)
  MEMBER(architecture) MEMBER(device) MEMBER(vendor_id) MEMBER(software) MEMBER(workload)
  MEMBER(max_log2_count) MEMBER(threads) MEMBER(items) MEMBER(exact_ranking) MEMBER(window)
  MEMBER(spins) MEMBER(look_ahead) MEMBER(silence_every) MEMBER(reverse_ranking)
  MEMBER(no_unrolling) MEMBER(max_workgroups_per_dimension)
  // A device's capabilities.
  MEMBER(max_threads) MEMBER(max_workgroup_bytes) MEMBER(max_groups) MEMBER(max_storage_buffers)
  MEMBER(max_binding_bytes)
  // clang-format on
#undef MEMBER
}

template <class Struct> void read_members(Reader::Members& members, Struct& out) {
  visit_members(members, out);

  // What one call writes as its count, the next may read.
  if constexpr (requires { out.output_count; }) {
    GpuCount count;
    members.optional("output_count", count);
    if (count.buffer != nullptr) out.output_count = count;
  }

  // Left out, these would be zero, and the call would do nothing without saying so.
  if constexpr (std::is_same_v<Struct, Segments>) {
    if (out.offsets) members.require("count");
  } else if constexpr (requires { out.count.gpu; }) {
    members.require("count");
  }
  if constexpr (requires { out.k; }) members.require("k");
  if constexpr (requires { out.end; }) members.require("end");
}

} // namespace upsweep::js
