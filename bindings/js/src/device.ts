import { checkNames, refuse, UpsweepError } from "./error.js";

export interface DeviceOptions {
  /** Ask for subgroups, if the adapter has them. True by default. */
  subgroups?: boolean;
  /** The adapter's largest, by default, or WebGPU's defaults. */
  limits?: "largest" | "default";
}

const usefulLimits = [
  "maxBufferSize",
  "maxStorageBufferBindingSize",
  "maxStorageBuffersPerShaderStage",
  "maxComputeWorkgroupStorageSize",
  "maxComputeInvocationsPerWorkgroup",
  "maxComputeWorkgroupSizeX",
  "maxComputeWorkgroupsPerDimension",
] as const;

/** What to ask of an adapter so that Upsweep runs fastest, to merge with your own needs. */
export function deviceDescriptor(adapter: GPUAdapter, options: DeviceOptions = {}) {
  checkNames(options, ["subgroups", "limits"]);
  const { subgroups = true, limits = "largest" } = options;
  if (typeof subgroups !== "boolean") refuse("options.subgroups: must be true or false");
  if (!["largest", "default"].includes(limits)) {
    refuse('options.limits: must be "largest" or "default"');
  }
  const features: GPUFeatureName[] = ["timestamp-query"];
  if (subgroups) features.push("subgroups");
  const raised = limits === "largest" ? usefulLimits : [];
  return {
    requiredFeatures: features.filter((feature) => adapter.features.has(feature)),
    requiredLimits: Object.fromEntries(raised.map((name) => [name, adapter.limits[name]])),
  };
}

/** Opens the browser's best adapter with subgroups, timestamps and its largest limits. */
export async function requestDevice(options: DeviceOptions = {}): Promise<GPUDevice> {
  const scope = globalThis as { navigator?: { gpu?: GPU }; isSecureContext?: boolean };
  const gpu = scope.navigator?.gpu;
  if (!gpu) {
    const reasons = {
      true: "this browser does not have it, or has it switched off",
      false: "it needs a page from https:// or localhost",
      undefined: 'in Node, open a device with "upsweep/node"',
    };
    const reason = reasons[String(scope.isSecureContext) as keyof typeof reasons];
    throw new UpsweepError("device", `WebGPU is not available: ${reason}`);
  }
  const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) {
    throw new UpsweepError("device", "WebGPU has no adapter: the GPU or its driver is not allowed");
  }
  return adapter.requestDevice(deviceDescriptor(adapter, options));
}
