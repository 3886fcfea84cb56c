// Each vendor's policy. docs/devices.md says what each group of rows rests on.

#include <span>

#include "tuning/routing.hpp"

namespace upsweep::core {
namespace {

using enum Algorithm;
using enum Workload;

constexpr bool atomic = false;
constexpr bool exact = true;
constexpr std::uint32_t any = 30;

// Columns: workload, up to 2^n elements, algorithm, threads, items, ranking, window, spins,
// look-ahead.

// Measured on an H100.
constexpr Route nvidia[] = {
    {scan, 12, hierarchical, 256, 16, atomic, 32, 16},
    {scan, 18, hierarchical, 256, 8, atomic, 32, 16},
    {scan, 23, hierarchical, 512, 16, atomic, 32, 16},
    {scan, 25, single_pass, 512, 32, atomic, 128, 16},
    {scan, any, single_pass, 512, 48, atomic, 128, 16},
    {reduce, 12, hierarchical, 256, 16},
    {reduce, 14, hierarchical, 1024, 16},
    {reduce, 20, hierarchical, 256, 16},
    {reduce, any, hierarchical, 1024, 16},
    {sort_keys, 10, one_workgroup, 256, 4},
    {sort_keys, 11, one_workgroup, 512, 4},
    {sort_keys, 12, one_workgroup, 512, 8},
    {sort_keys, 15, merge, 512, 4},
    {sort_keys, 17, merge, 512, 8},
    {sort_keys, 15, onesweep, 512, 4, atomic, 8, 16},
    {sort_keys, 17, onesweep, 256, 8, atomic, 8, 16},
    {sort_keys, 19, onesweep, 512, 8, atomic, 8, 16},
    {sort_keys, 21, onesweep, 512, 16, atomic, 12, 16},
    {sort_keys, any, onesweep, 512, 23, atomic, 12, 16, 120},
    {sort_pairs, 10, one_workgroup, 256, 4},
    {sort_pairs, 11, one_workgroup, 512, 4},
    {sort_pairs, 12, one_workgroup, 512, 8},
    {sort_pairs, 15, merge, 512, 4},
    {sort_pairs, 17, merge, 512, 8},
    {sort_pairs, 15, onesweep, 512, 4, atomic, 8, 16},
    {sort_pairs, 17, onesweep, 256, 8, atomic, 8, 16},
    {sort_pairs, 19, onesweep, 512, 8, atomic, 8, 16},
    {sort_pairs, 21, onesweep, 512, 16, atomic, 8, 16},
    {sort_pairs, 22, onesweep, 512, 21, atomic, 8, 16, 140},
    {sort_pairs, 23, onesweep, 512, 23, atomic, 8, 16, 140},
    {sort_pairs, any, hybrid, 512, 23, atomic, 8, 16, 140},
    {sort_wide, 10, one_workgroup, 256, 4},
    {sort_wide, 11, one_workgroup, 512, 4},
    {sort_wide, 12, one_workgroup, 512, 8},
    {sort_wide, 15, merge, 512, 4},
    {sort_wide, 17, merge, 512, 8},
    {sort_wide, 18, onesweep, 512, 8, atomic, 8, 16},
    {sort_wide, 20, sample, 512, 8, atomic, 8, 16},
    {sort_wide, 22, sample, 512, 17, atomic, 8, 16},
    {sort_wide, any, sample, 512, 19, atomic, 8, 16, 140},
};

// Not measured. Nothing here counts on forward progress or on the order of atomics. The long scan
// has the tile that Smith, Levien and Owens timed on AMD, Apple, Arm and Intel GPUs.
constexpr Route portable[] = {
    {scan, 20, hierarchical, 256, 16, atomic, 32, 16},
    {scan, any, single_pass, 256, 16, atomic, 32, 16},
    {reduce, any, hierarchical, 256, 16},
    {sort_keys, 10, one_workgroup, 256, 4, exact},
    {sort_keys, 14, merge, 256, 8, exact},
    {sort_keys, any, reduce_then_scan, 256, 11, exact},
    {sort_pairs, 10, one_workgroup, 256, 4, exact},
    {sort_pairs, 14, merge, 256, 8, exact},
    {sort_pairs, any, reduce_then_scan, 256, 13, exact},
    {sort_wide, 10, one_workgroup, 256, 4, exact},
    {sort_wide, 14, merge, 256, 8, exact},
    {sort_wide, any, reduce_then_scan, 256, 7, exact},
};

// For devices on which nobody has published a look-back's time.
constexpr Route never_waiting[] = {
    {scan, any, hierarchical, 256, 16, atomic, 32, 16},
};

// Not measured: PlayCanvas reports that 4-bit digits hold steady on phones' GPUs.
constexpr Route small_digits[] = {
    {sort_keys, 10, one_workgroup, 256, 4, exact}, {sort_keys, 14, merge, 256, 8, exact},
    {sort_keys, any, four_bit, 256, 9, exact},     {sort_pairs, 10, one_workgroup, 256, 4, exact},
    {sort_pairs, 14, merge, 256, 8, exact},        {sort_pairs, any, four_bit, 256, 9, exact},
    {sort_wide, 10, one_workgroup, 256, 4, exact}, {sort_wide, 14, merge, 256, 8, exact},
    {sort_wide, any, four_bit, 256, 9, exact},
};

template <class... Tables> Policy policy_of(const Tables&... own) {
  Policy policy;
  for (const std::span<const Route> rows :
       {std::span<const Route>{own}..., std::span<const Route>{portable}})
    policy.routes.insert(policy.routes.end(), rows.begin(), rows.end());
  return policy;
}

template <class... Tables> Policy portable_policy(const Tables&... own) {
  Policy policy = policy_of(own...);
  // A workgroup of 1,024 leaves a thread about 50 registers on Apple's GPUs and Adreno, and spills.
  policy.streaming_threads = 512;
  policy.histogram_bucket_threads = 512;
  policy.merge_block_threads = 256; // It holds 15 pairs a thread, too many for 512 on Adreno.
  policy.elements_in_flight = 16;   // 32 halves spill on Apple's.
  policy.block_items = 9;           // FXC takes 20 s for 13 floats.
  return policy;
}

Policy nvidia_policy(bool is_certain, const Capabilities& device) {
  Policy policy = policy_of(nvidia);
  policy.native_doubles = is_certain ? 1 : 0; // lavapipe's, for one, flush subnormals.
  policy.native_halves = policy.native_doubles;
  policy.resident_threads = 132 * 2048;
  // An H100 starts and ends thousands of workgroups in about the time that a tile of a sort takes.
  policy.direct_groups = 8192;
  policy.fold_step_bytes = 32;
  policy.wide_scan_items = 64;
  policy.packed_look_back_items = 32;
  policy.large_pack_keys = 16 * policy.resident_threads;
  policy.spares_fxc = !device.subgroups && device.max_workgroup_bytes < 32768 ? 1 : 0;
  policy.split_scatter = 1U << 23U;
  return policy;
}

} // namespace

Policy vendor_policy(const std::optional<AdapterFacts>& adapter, const Capabilities& device) {
  // Firefox tells nothing. No other vendor offers exactly 48 KiB a workgroup, and a wrong guess
  // costs only speed.
  const AdapterFacts facts = adapter.value_or(AdapterFacts{});
  const bool is_unknown = facts.vendor.empty() && facts.vendor_id == 0 && facts.device.empty();
  // Browsers give a vendor's name, and wgpu-native its number.
  const auto is = [&](std::string_view vendor, std::uint32_t pci_id) {
    return facts.vendor == vendor || facts.vendor_id == pci_id;
  };
  if (facts.software || is("qualcomm", 0x5143)) return portable_policy(never_waiting);
  // FXC takes too long over NVIDIA's sorts. Direct3D's limit without subgroups is a sign of it.
  const bool has_fxc = facts.fxc || (!device.subgroups && device.max_workgroup_bytes == 32768);
  if ((is("nvidia", 0x10de) && !has_fxc) || (is_unknown && device.max_workgroup_bytes == 49152))
    return nvidia_policy(!is_unknown, device);
  if (is("arm", 0x13b5)) return portable_policy(small_digits);
  if (is("img-tec", 0x1010)) return portable_policy(never_waiting, small_digits);
  return portable_policy();
}

} // namespace upsweep::core
