// The tuning of every kernel, as data. docs/devices.md says what each group of rows rests on.

#include <algorithm>
#include <initializer_list>
#include <span>

#include "core/routing.hpp"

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
    {sort_keys, 19, onesweep, 512, 8, atomic, 8, 16},
    {sort_keys, 21, onesweep, 512, 16, atomic, 12, 16},
    {sort_keys, any, onesweep, 512, 23, atomic, 8, 16, 120},
    {sort_pairs, 10, one_workgroup, 256, 4},
    {sort_pairs, 11, one_workgroup, 512, 4},
    {sort_pairs, 12, one_workgroup, 512, 8},
    {sort_pairs, 15, merge, 512, 4},
    {sort_pairs, 17, merge, 512, 8},
    {sort_pairs, 15, onesweep, 512, 4, atomic, 8, 16},
    {sort_pairs, 19, onesweep, 512, 8, atomic, 8, 16},
    {sort_pairs, 21, onesweep, 512, 16, atomic, 8, 16},
    {sort_pairs, 22, onesweep, 512, 17, atomic, 8, 16},
    {sort_pairs, 23, onesweep, 512, 23, atomic, 8, 16, 140},
    {sort_pairs, any, hybrid, 512, 23, atomic, 8, 16, 140},
    {sort_wide, 10, one_workgroup, 256, 4},
    {sort_wide, 11, one_workgroup, 512, 4},
    {sort_wide, 12, one_workgroup, 512, 8},
    {sort_wide, 15, merge, 512, 4},
    {sort_wide, 17, merge, 512, 8},
    {sort_wide, 18, onesweep, 512, 8, atomic, 8, 16},
    {sort_wide, 19, hybrid, 512, 8, atomic, 8, 16},
    {sort_wide, 22, hybrid, 512, 17, atomic, 8, 16},
    {sort_wide, any, hybrid, 512, 23, atomic, 8, 16, 140},
};

// Not measured. Nothing here waits for another workgroup or counts on the order of atomics.
constexpr Route portable[] = {
    {scan, any, hierarchical, 256, 16, atomic, 32, 16},
    {reduce, any, hierarchical, 256, 16},
    {sort_keys, 10, one_workgroup, 256, 4, exact},
    {sort_keys, 14, merge, 256, 8, exact},
    {sort_keys, any, reduce_then_scan, 256, 13, exact},
    {sort_pairs, 10, one_workgroup, 256, 4, exact},
    {sort_pairs, 14, merge, 256, 8, exact},
    {sort_pairs, any, reduce_then_scan, 256, 13, exact},
    {sort_wide, 10, one_workgroup, 256, 4, exact},
    {sort_wide, 14, merge, 256, 8, exact},
    {sort_wide, any, reduce_then_scan, 256, 9, exact},
};

// Not measured: desktop GPUs that give workgroups forward progress in practice.
constexpr Route desktop[] = {
    {scan, any, single_pass, 256, 16, atomic, 32, 16},
};

// Not measured: PlayCanvas reports that 4-bit digits win or hold steady on these.
constexpr Route small_digits[] = {
    {sort_keys, 10, one_workgroup, 256, 4, exact}, {sort_keys, 14, merge, 256, 8, exact},
    {sort_keys, any, four_bit, 256, 9, exact},     {sort_pairs, 10, one_workgroup, 256, 4, exact},
    {sort_pairs, 14, merge, 256, 8, exact},        {sort_pairs, any, four_bit, 256, 9, exact},
    {sort_wide, 10, one_workgroup, 256, 4, exact}, {sort_wide, 14, merge, 256, 8, exact},
    {sort_wide, any, four_bit, 256, 9, exact},
};

struct Vendor {
  std::string_view name;
  std::uint32_t pci_id;
  std::span<const Route> routes;
};

constexpr Vendor vendors[] = {
    {"nvidia", 0x10de, nvidia},    {"amd", 0x1002, desktop},          {"intel", 0x8086, desktop},
    {"arm", 0x13b5, small_digits}, {"img-tec", 0x1010, small_digits},
};

std::span<const Route> vendor_routes(const std::optional<AdapterFacts>& adapter,
                                     const Capabilities& device) {
  // No other vendor offers exactly 48 KiB a workgroup. A wrong guess costs only speed.
  if (!adapter) return device.max_workgroup_bytes == 49152 ? nvidia : std::span<const Route>{};
  if (adapter->software) return {};
  for (const std::string_view chip : {"Apple M1", "Apple M2"}) {
    if (adapter->device.starts_with(chip)) return small_digits;
  }
  for (const Vendor& vendor : vendors) {
    if (adapter->vendor_id == vendor.pci_id || adapter->vendor == vendor.name) return vendor.routes;
  }
  return {};
}

} // namespace

std::vector<Route> built_in_routes(const std::optional<AdapterFacts>& adapter,
                                   const Capabilities& device) {
  const std::span<const Route> specific = vendor_routes(adapter, device);
  std::vector<Route> routes(specific.begin(), specific.end());
  routes.insert(routes.end(), std::begin(portable), std::end(portable));
  return routes;
}

// WebGPU validates an indirect dispatch with a dispatch of its own, and Dawn is slow to record it.
// An H100 starts and ends thousands of workgroups in about the time that a tile of a sort takes.
std::uint32_t most_direct_groups(const std::optional<AdapterFacts>& adapter,
                                 const Capabilities& device) {
  return vendor_routes(adapter, device).data() == std::data(nvidia) ? 8192 : 32;
}

} // namespace upsweep::core
