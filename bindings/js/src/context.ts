import { instantiate } from "./core.js";
import { Executor } from "./executor.js";
import { Primitive } from "./primitive.js";
import type { AdapterFacts, ContextOptions, Primitives, WorkgroupDescriptor } from "./types.js";
import { checkAlive, checked } from "./webgpu.js";
import type { Workspace } from "./workspace.js";

/** Upsweep on the caller's device: a pipeline cache and a default workspace. */
export interface Context extends Primitives {
  readonly device: GPUDevice;
  /** The workspace of calls that name no scratch. */
  readonly workspace: Workspace;
  /** Whether kernels use subgroups. */
  readonly subgroups: boolean;
  /** WGSL for scans, reductions and sorts in a kernel of your own, to put before that. */
  workgroup(descriptor: WorkgroupDescriptor): Promise<string>;
  /** @internal */
  readonly executor: Executor;
}

const knownAdapters = new WeakMap<GPUDevice, AdapterFacts>();

/** What is known of a device's adapter. Browsers keep the device's name to themselves. */
export function adapterFacts(device: GPUDevice): AdapterFacts | undefined {
  const info = device.adapterInfo as GPUAdapterInfo | undefined;
  if (!info) return undefined;
  const { vendor, architecture, isFallbackAdapter: software } = info;
  return { vendor, architecture, device: info.device, software, ...knownAdapters.get(device) };
}

export function deviceName(gpu: GPUDevice): string {
  const { device = "", vendor = "", architecture = "" } = adapterFacts(gpu) ?? {};
  return device || `${vendor} ${architecture}`.trim() || "unnamed GPU";
}

/** For those who open a device, and know more of its adapter than `adapterInfo` tells. */
export function rememberAdapter(device: GPUDevice, facts: AdapterFacts): void {
  knownAdapters.set(device, facts);
}

/** The kernels need `subgroup_id`, which browsers gained later than subgroups. */
async function hasSubgroups(device: GPUDevice): Promise<boolean> {
  if (!device.features.has("subgroups")) return false;
  const { navigator } = globalThis as { navigator?: { gpu?: GPU } };
  if (navigator?.gpu) return navigator.gpu.wgslLanguageFeatures.has("subgroup_id");
  // Dawn, opened by hand, can only be asked by a shader.
  return checked(device, () => device.createShaderModule({ code: "requires subgroup_id;" })).then(
    () => true,
    () => false,
  );
}

async function capabilitiesOf(device: GPUDevice) {
  const { limits } = device;
  return {
    subgroups: await hasSubgroups(device),
    maxThreads: Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX),
    maxWorkgroupBytes: limits.maxComputeWorkgroupStorageSize,
    maxGroups: limits.maxComputeWorkgroupsPerDimension,
    maxStorageBuffers: limits.maxStorageBuffersPerShaderStage,
    maxBindingBytes: Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize),
  };
}

/** Any device works. One from `requestDevice` is faster. Nothing here has to be freed. */
export async function createContext(
  device: GPUDevice,
  options: ContextOptions = {},
): Promise<Context> {
  checkAlive(device);
  const core = await instantiate();
  const opened = core("open", await capabilitiesOf(device), adapterFacts(device), options);
  const executor = new Executor(device, core, opened.persistentBytes);

  const factories = opened.primitives.map((name) => {
    const create = (descriptor: unknown = {}) => Primitive.create(executor, name, descriptor);
    return [name, create] as const;
  });
  return {
    ...(Object.fromEntries(factories) as unknown as Primitives),
    workgroup: async (descriptor) => core("workgroup", await core.complete(descriptor)),
    executor,
    device,
    workspace: executor.workspace,
    subgroups: opened.subgroups !== 0,
  };
}
