import type { Core, Plan } from "./core.js";
import { messageOf } from "./error.js";
import { checkAlive, checked, visibility } from "./webgpu.js";

export interface Pipeline {
  handle: GPUComputePipeline;
  layout: GPUBindGroupLayout;
}

/** One Context's pipelines, by the core's kernel ids. */
export class Pipelines {
  readonly #device: GPUDevice;
  readonly #core: Core;
  readonly #ready = new Map<number, Pipeline>();
  readonly #compiling = new Map<number, Promise<void>>();

  constructor(device: GPUDevice, core: Core) {
    this.#device = device;
    this.#core = core;
  }

  /** Compiles a plan's new kernels side by side, off the GPU's queue. */
  async prepare(plan: Pick<Plan, "dispatches">): Promise<void> {
    const waits = plan.dispatches.map(({ kernel: id }) => {
      if (this.#ready.has(id)) return Promise.resolve();
      const wait =
        this.#compiling.get(id) ?? this.#compile(id).finally(() => this.#compiling.delete(id));
      this.#compiling.set(id, wait);
      return wait;
    });
    await Promise.all(waits);
  }

  /** A kernel that was not prepared compiles on the GPU's queue, ahead of its first use. */
  get(id: number): Pipeline {
    let pipeline = this.#ready.get(id);
    if (pipeline === undefined) {
      const { descriptor, layout } = this.#describe(id);
      pipeline = { handle: this.#device.createComputePipeline(descriptor), layout };
      this.#ready.set(id, pipeline);
    }
    return pipeline;
  }

  /** Forgets a plan's pipelines, since one of them may be invalid. */
  forget(plan: Plan): void {
    for (const { kernel } of plan.dispatches) this.#ready.delete(kernel);
  }

  async #compile(id: number): Promise<void> {
    try {
      const { descriptor, layout } = await checked(this.#device, () => this.#describe(id));
      const handle = await this.#device.createComputePipelineAsync(descriptor);
      this.#ready.set(id, { handle, layout });
    } catch (error) {
      checkAlive(this.#device);
      this.#core("explain", id, messageOf(error));
    }
  }

  #describe(id: number) {
    const device = this.#device;
    const { name: label, source: code, bindings } = this.#core("kernel", id);
    const module = device.createShaderModule({ label, code });
    const layout = device.createBindGroupLayout({
      label,
      entries: bindings.map((type, binding) => ({
        binding,
        visibility,
        buffer: { type },
      })),
    });
    const descriptor: GPUComputePipelineDescriptor = {
      label,
      layout: device.createPipelineLayout({ label, bindGroupLayouts: [layout] }),
      compute: { module, entryPoint: "main" },
    };
    return { descriptor, layout };
  }
}
