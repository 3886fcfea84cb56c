// The JSON of `upsweep bench`, which docs/benchmarking.md describes.

import type { Clock } from "../benchmark.js";
import { adapterFacts, deviceName, type Context } from "../context.js";

export interface Row {
  case: string;
  type: string;
  count: number;
  input: string;
  route?: string;
  thresholds?: string;
  /** An algorithm that was asked for. */
  forced?: string;
  /** Where a sort looked at fewer than all. */
  key_bits?: number;
  error?: string;
  validated?: boolean;
  algorithm?: string;
  digit_bits?: number;
  scratch_bytes?: number;
  clock?: Clock;
  trials?: number;
  resident_us?: number;
  raw_us?: number;
  /** The resident time again, by the CPU's clock. */
  cpu_clock_us?: number;
  kernels?: { label: string; us: number }[];
  copy_us?: number;
  round_trip_us?: number;
  cpu_us?: number;
  cold_bind_us?: number;
  warm_bind_us?: number;
  record_us?: number;
}

export interface Report {
  format: "upsweep-bench";
  version: 1;
  upsweep: string;
  device: ReturnType<typeof describeDevice>;
  options: Record<string, number | boolean>;
  results: Row[];
}

export function describeDevice(gpu: Context, backend: string) {
  const { limits, adapterInfo } = gpu.device;
  const { vendor = "", architecture = "", software } = adapterFacts(gpu.device) ?? {};
  return {
    name: deviceName(gpu.device),
    vendor,
    architecture,
    backend,
    driver: (adapterInfo as GPUAdapterInfo | undefined)?.description ?? "",
    kind: software ? "software" : "unknown",
    subgroups: gpu.subgroups,
    max_invocations: limits.maxComputeInvocationsPerWorkgroup,
    max_workgroup_bytes: limits.maxComputeWorkgroupStorageSize,
  };
}
