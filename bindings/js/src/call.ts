import type { CountWriter } from "./count-writer.js";
import { refuse, within } from "./error.js";
import type { Method, Range } from "./types.js";

export type Encoder = GPUCommandEncoder | GPUComputePassEncoder;

/** What tells the two apart. */
type Methods = Pick<GPUCommandEncoder, "beginComputePass"> &
  Pick<GPUComputePassEncoder, "dispatchWorkgroups">;

/** @internal */
export interface Step {
  label: string;
  pipeline: GPUComputePipeline;
  bindGroup: GPUBindGroup;
  x: number;
  y: number;
  indirect: Range | undefined;
  /** The bind group's dynamic offsets. */
  offsets?: number[];
}

/** @internal A count that each `record` gives. */
export interface OpenCount {
  capacity: number;
  writer: CountWriter;
}

function recordStep(pass: GPUComputePassEncoder, step: Step): void {
  pass.setPipeline(step.pipeline);
  if (step.offsets) pass.setBindGroup(0, step.bindGroup, step.offsets);
  else pass.setBindGroup(0, step.bindGroup);
  if (step.indirect) pass.dispatchWorkgroupsIndirect(step.indirect.buffer, step.indirect.offset);
  else pass.dispatchWorkgroups(step.x, step.y);
}

/** A primitive with its arguments, ready to be recorded any number of times. */
export class BoundCall {
  /** One for each kernel, in order. Nested primitives show as "sort/pass 0/spine/scan". */
  readonly labels: readonly string[];
  /** Inputs that the call changes, widened to whole words: restore them to repeat the same work. */
  readonly overwritten: readonly Range[];
  readonly method: Method;
  /** @internal */
  readonly parameters: GPUBuffer;
  readonly #steps: readonly Step[];
  readonly #open: OpenCount | undefined;

  /** @internal */
  constructor(
    steps: readonly Step[],
    parameters: GPUBuffer,
    overwritten: readonly Range[],
    method: Method,
    open?: OpenCount,
  ) {
    this.#steps = open ? [open.writer.stepFor(open.capacity), ...steps] : steps;
    this.#open = open;
    this.parameters = parameters;
    this.labels = this.#steps.map((step) => step.label);
    this.overwritten = overwritten;
    this.method = method;
  }

  /**
   * A command encoder gets a pass of its own. A pass has its pipeline and group 0 changed. A call
   * that was bound with `count: { capacity }` takes any `count` up to that, which is the default.
   */
  record(encoder: Encoder, count?: number): void {
    const steps = count === undefined ? this.#steps : this.#stepsFor(count);
    const given = encoder as Partial<Methods> | undefined;
    if (given?.dispatchWorkgroups) {
      for (const step of steps) recordStep(encoder as GPUComputePassEncoder, step);
    } else if (given?.beginComputePass) {
      const pass = given.beginComputePass();
      for (const step of steps) recordStep(pass, step);
      pass.end();
    } else {
      refuse("encoder: must be a GPUCommandEncoder or a GPUComputePassEncoder");
    }
  }

  /** Records only the kernel of `labels[index]`, for timing kernels apart. */
  recordKernel(pass: GPUComputePassEncoder, index: number): void {
    const count = this.#steps.length;
    recordStep(pass, this.#steps[index] ?? refuse(`index: ${index} is none of ${count} kernels`));
  }

  #stepsFor(count: number): Step[] {
    const { capacity, writer } =
      this.#open ?? refuse("count: is fixed; to give it here, bind with `count: { capacity }`");
    return [writer.stepFor(within("count", count, 0, capacity)), ...this.#steps.slice(1)];
  }
}
