#pragma once

// The members of a Context's options that JavaScript may set.

#include "core/target.hpp"
#include "upsweep/reflect.hpp"

#define MEMBER(name) {#name, s.name}

namespace upsweep {

inline table::Choice describe(Workload /*type*/) {
  return {"Workload", {std::begin(workload_names), std::end(workload_names)}};
}

inline table::Record describe(const Route& s) {
  return {"Route",
          {{"workload", s.workload, table::required},
           {"algorithm", s.algorithm, table::required},
           MEMBER(max_log2_count),
           MEMBER(threads),
           MEMBER(items),
           MEMBER(exact_ranking),
           MEMBER(window),
           MEMBER(spins),
           MEMBER(look_ahead)}};
}

inline table::Record describe(const Threshold& s) {
  return {"Threshold", {{"name", s.name, table::required}, {"value", s.value, table::required}}};
}

inline table::Record describe(const AdapterFacts& s) {
  return {
      "AdapterFacts",
      {MEMBER(vendor), MEMBER(architecture), MEMBER(device), MEMBER(vendor_id), MEMBER(software)}};
}

inline table::Record describe(const TestSwitches& s) {
  return {"TestSwitches",
          {MEMBER(silence_every), MEMBER(reverse_ranking), MEMBER(exact_ranking),
           MEMBER(whole_vector_stores), MEMBER(partial_subgroups), MEMBER(permuted_lanes),
           MEMBER(stray_accesses), MEMBER(no_unrolling), MEMBER(max_workgroups_per_dimension),
           MEMBER(bad_sample)}};
}

inline table::Record describe(const ContextOptions& s) {
  return {"ContextOptions",
          {MEMBER(adapter), MEMBER(profile), MEMBER(routes), MEMBER(subgroups), MEMBER(testing),
           MEMBER(thresholds)}};
}

namespace core {
inline table::Record describe(const Capabilities& s) {
  return {"Capabilities",
          {MEMBER(subgroups), MEMBER(max_threads), MEMBER(max_workgroup_bytes), MEMBER(max_groups),
           MEMBER(max_storage_buffers), MEMBER(max_binding_bytes)}};
}
} // namespace core

} // namespace upsweep

#undef MEMBER
