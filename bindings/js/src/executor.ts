import { BoundCall, type OpenCount } from "./call.js";
import type { Core, Plan, PlannedRange } from "./core.js";
import { CountWriter } from "./count-writer.js";
import { Pipelines } from "./pipelines.js";
import type { Range } from "./types.js";
import { scoped, usage } from "./webgpu.js";
import { Workspace } from "./workspace.js";

/** Turns plans into WebGPU objects, on one device. It knows no primitive. */
export class Executor {
  readonly device: GPUDevice;
  readonly core: Core;
  readonly pipelines: Pipelines;
  readonly workspace = new Workspace();
  /** Frees the core's program once nothing refers to its Primitive. */
  readonly programs: FinalizationRegistry<number>;
  readonly #persistent: GPUBuffer;
  #countWriter: CountWriter | undefined;

  constructor(device: GPUDevice, core: Core, persistentBytes: number) {
    this.device = device;
    this.core = core;
    this.pipelines = new Pipelines(device, core);
    this.programs = new FinalizationRegistry((program) => {
      core("release", program);
    });
    this.#persistent = device.createBuffer({
      label: "upsweep persistent",
      size: persistentBytes,
      usage: usage.storage,
    });
  }

  get countWriter(): CountWriter {
    return (this.#countWriter ??= new CountWriter(this.device));
  }

  /** Without a workspace, scratch is what the caller supplied to the plan. */
  bind(plan: Plan, workspace?: Workspace, open?: OpenCount) {
    const { value: call, verdict } = scoped(this.device, () =>
      this.#bind(plan, workspace?.grow(this.device, plan.scratch) ?? plan.supplied, open),
    );
    return {
      call,
      verdict: verdict.catch((error: unknown) => {
        // Whatever failed to be made must not be used again.
        workspace?.retire();
        this.pipelines.forget(plan);
        throw error;
      }),
    };
  }

  #bind(plan: Plan, scratch: readonly Range[], open?: OpenCount): BoundCall {
    const parameters = this.device.createBuffer({
      label: "upsweep parameters",
      size: Math.max(plan.parameters.byteLength, 4),
      usage: usage.uniform | usage.storage | usage.copyDst,
    });
    this.device.queue.writeBuffer(parameters, 0, plan.parameters);

    const resolve = ({ buffer, offset, size }: PlannedRange): Range => {
      if (buffer === "parameters") return { buffer: parameters, offset, size };
      if (buffer === "persistent") return { buffer: this.#persistent, offset, size };
      if (typeof buffer !== "number") return { buffer, offset, size };
      const place = scratch[buffer];
      return { buffer: place.buffer, offset: place.offset + offset, size };
    };
    const steps = plan.dispatches.map(({ label, kernel, bindings, x, y, indirect }) => {
      const { handle: pipeline, layout } = this.pipelines.get(kernel);
      const entries = bindings.map((range, binding) => ({ binding, resource: resolve(range) }));
      const bindGroup = this.device.createBindGroup({ label, layout, entries });
      return { label, pipeline, bindGroup, x, y, indirect: indirect && resolve(indirect) };
    });
    return new BoundCall(steps, parameters, plan.overwritten, plan.method, open);
  }
}
