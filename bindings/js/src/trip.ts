import { createBuffer, upload, type TypedArray } from "./buffers.js";
import type { Context } from "./context.js";
import type { Primitive } from "./primitive.js";
import { scoped, submit } from "./webgpu.js";
import { Workspace } from "./workspace.js";

/** The buffers of one journey to the GPU and back. */
export class Trip {
  readonly #device: GPUDevice;
  readonly #buffers: GPUBuffer[] = [];
  readonly #verdicts: Promise<unknown>[] = [];
  readonly workspace = new Workspace();

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  input(data: TypedArray, moreUsage = 0): GPUBuffer {
    return this.#keep(() => upload(this.#device, data, moreUsage));
  }

  output(bytes: number): GPUBuffer {
    return this.#keep(() => createBuffer(this.#device, bytes));
  }

  /** Rejects if a buffer could not be allocated. */
  async allocated(): Promise<void> {
    await Promise.all(this.#verdicts);
  }

  async run<Args>(primitive: Promise<Primitive<Args>>, args: NoInfer<Args>): Promise<void> {
    const [ready] = await Promise.all([primitive, this.allocated()]);
    const call = await ready.bind(args, this.workspace);
    this.#buffers.push(call.parameters);
    await submit(this.#device, (encoder) => {
      call.record(encoder);
    });
  }

  destroy(): void {
    for (const buffer of this.#buffers) buffer.destroy();
    this.workspace.destroy();
  }

  #keep(make: () => GPUBuffer): GPUBuffer {
    const { value, verdict } = scoped(this.#device, make);
    verdict.catch(() => undefined); // allocated() reports it.
    this.#buffers.push(value);
    this.#verdicts.push(verdict);
    return value;
  }
}

/** Runs `work`, and frees its buffers whatever happens. */
export async function withTrip<T>(gpu: Context, work: (trip: Trip) => Promise<T>): Promise<T> {
  const trip = new Trip(gpu.device);
  try {
    return await work(trip);
  } finally {
    trip.destroy();
  }
}
