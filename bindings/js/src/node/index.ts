// Opens WebGPU in Node, through the npm package `webgpu` (Dawn).

import { rememberAdapter } from "../context.js";
import { deviceDescriptor, type DeviceOptions } from "../device.js";
import { messageOf, UpsweepError } from "../error.js";

export * from "../index.js";

export interface OpenOptions extends DeviceOptions {
  /** Part of an adapter's name, in any case. By default, the best one. */
  adapter?: string;
}

export interface AdapterInfo {
  /** As the driver spells it, which `adapter.info.device` is not. */
  name: string;
  backend: string;
  adapter: GPUAdapter;
}

const dawn = await import("webgpu").catch((error: unknown) => {
  const advice = "upsweep/node needs Dawn, from `npm install webgpu`";
  throw new UpsweepError("device", `${advice}: ${messageOf(error)}`);
});
Object.assign(globalThis, dawn.globals);

/** Dawn aborts the process if an instance is collected while anything of it lives. */
const instances = new Map<string, GPU>();
Object.assign(globalThis, { [Symbol("upsweep instances")]: instances });

function instanceWith(...flags: string[]): GPU {
  const key = flags.join();
  const gpu =
    instances.get(key) ?? dawn.create(["disable-dawn-features=timestamp_quantization", ...flags]);
  instances.set(key, gpu);
  return gpu;
}

const scope = globalThis as { navigator?: { gpu?: GPU } };
(scope.navigator ??= {}).gpu ??= instanceWith();

/** Dawn lists its adapters only when asked for one that is not there. */
async function listed(): Promise<{ name: string; backend: string }[]> {
  let listing = "";
  try {
    await instanceWith("adapter=\t").requestAdapter();
  } catch (error) {
    listing = messageOf(error);
  }
  const lines = listing.matchAll(/backend: '(.*?)', name: '(.*)'/g);
  return Array.from(lines, ([, backend, name]) => ({ name, backend }));
}

/** This machine's adapters, best first. Each can open one device. */
export async function adapters(): Promise<AdapterInfo[]> {
  const best = await instanceWith().requestAdapter({ powerPreference: "high-performance" });
  const plain = (name = "") => name.toLowerCase().replace(/[^a-z0-9]/g, "");
  const found: AdapterInfo[] = [];
  for (const { name, backend } of await listed()) {
    if (best && found[0]?.adapter !== best && plain(name) === plain(best.info.device)) {
      found.unshift({ name, backend, adapter: best });
    } else if (backend !== "null") {
      const adapter = await instanceWith(`backend=${backend}`, `adapter=${name}`).requestAdapter();
      if (adapter) found.push({ name, backend, adapter });
    }
  }
  // The listing is only a message, which another Dawn may word differently.
  if (best && found.length === 0)
    found.push({ name: best.info.device, backend: "", adapter: best });
  const isSoftware = ({ adapter }: AdapterInfo) => Number(adapter.info.isFallbackAdapter);
  return found.sort((a, b) => isSoftware(a) - isSoftware(b));
}

/** Picks among `adapters()` by part of a name. */
export function chooseAdapter(all: AdapterInfo[], name = ""): AdapterInfo {
  const chosen = all.find((info) => info.name.toLowerCase().includes(name.toLowerCase()));
  if (chosen) return chosen;
  const others = all.map((info) => `"${info.name}"`).join(", ");
  throw new UpsweepError(
    "device",
    others === ""
      ? "no WebGPU adapter was found; install a Vulkan, Metal or Direct3D 12 driver"
      : `no adapter's name contains "${name}"; this machine has ${others}`,
  );
}

/** A device with subgroups, full-resolution timestamps and its adapter's largest limits. */
export async function openDevice(options: OpenOptions = {}): Promise<GPUDevice> {
  const { adapter: wanted, ...deviceOptions } = options;
  const { name, adapter } = chooseAdapter(await adapters(), wanted);
  const device = await adapter.requestDevice(deviceDescriptor(adapter, deviceOptions));
  rememberAdapter(device, { device: name });
  return device;
}
