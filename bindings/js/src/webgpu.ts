// Small pieces of WebGPU that the rest shares.

import { checkClass, UpsweepError } from "./error.js";

/** GPUBufferUsage, which is no global where Dawn was opened by hand. */
export const usage = {
  mapRead: 0x1,
  copySrc: 0x4,
  copyDst: 0x8,
  uniform: 0x40,
  storage: 0x80,
  indirect: 0x100,
  queryResolve: 0x200,
} as const;

/** GPUShaderStage.COMPUTE. */
export const visibility = 0x4;

const losses = new WeakMap<GPUDevice, { info?: GPUDeviceLostInfo }>();

/** A lost device reports no errors, so its loss must be asked about. */
export function checkAlive(device: GPUDevice): void {
  const loss = losses.get(device) ?? {};
  if (!losses.has(device)) {
    checkClass("device", device, "GPUDevice");
    losses.set(device, loss);
    void device.lost.then((info) => (loss.info = info));
  }
  if (loss.info) throw new UpsweepError("device", `the device is lost: ${loss.info.message}`);
}

export const isLost = (device: GPUDevice): boolean => losses.get(device)?.info !== undefined;

/** Runs `work` at once. Only the news of what WebGPU found wrong with it has to wait. */
export function scoped<T>(device: GPUDevice, work: () => T): { value: T; verdict: Promise<void> } {
  checkAlive(device);
  const filters = ["validation", "internal", "out-of-memory"] as const;
  for (const filter of filters) device.pushErrorScope(filter);
  const pop = () => Promise.all(filters.map(() => device.popErrorScope()));
  let value: T;
  try {
    value = work();
  } catch (error) {
    void pop();
    throw error;
  }
  const verdict = pop().then(([memory, internal, validation]) => {
    checkAlive(device);
    // Running out of memory comes first: it makes the calls after it invalid.
    if (memory) throw new UpsweepError("out-of-memory", memory.message);
    const refusal = internal ?? validation;
    if (refusal) throw new UpsweepError("device", refusal.message);
  });
  return { value, verdict };
}

/** The result of `work`, once WebGPU has accepted all of it. */
export async function checked<T>(device: GPUDevice, work: () => T): Promise<Awaited<T>> {
  const { value, verdict } = scoped(device, work);
  return (await Promise.all([value, verdict]))[0];
}

/** Submits what `record`, async or not, records, and waits until it has run. Returns that wait in µs. */
export async function submit(
  device: GPUDevice,
  record: (encoder: GPUCommandEncoder) => unknown,
): Promise<number> {
  const send = (encoder: GPUCommandEncoder) => {
    const commands = encoder.finish();
    const start = performance.now();
    device.queue.submit([commands]);
    return device.queue.onSubmittedWorkDone().then(() => (performance.now() - start) * 1000);
  };
  const waited = await checked(device, () => {
    const encoder = device.createCommandEncoder();
    const recording = record(encoder);
    if (!(recording instanceof Promise)) return send(encoder);
    return recording.then(() => checked(device, () => send(encoder)));
  });
  checkAlive(device);
  return waited;
}
