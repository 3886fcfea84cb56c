import { refuse } from "./error.js";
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
}

function recordStep(pass: GPUComputePassEncoder, step: Step): void {
  pass.setPipeline(step.pipeline);
  pass.setBindGroup(0, step.bindGroup);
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

  /** @internal */
  constructor(
    steps: readonly Step[],
    parameters: GPUBuffer,
    overwritten: readonly Range[],
    method: Method,
  ) {
    this.#steps = steps;
    this.parameters = parameters;
    this.labels = steps.map((step) => step.label);
    this.overwritten = overwritten;
    this.method = method;
  }

  /** A command encoder gets a pass of its own. A pass has its pipeline and group 0 changed. */
  record(encoder: Encoder): void {
    const given = encoder as Partial<Methods> | undefined;
    if (given?.dispatchWorkgroups) {
      for (const step of this.#steps) recordStep(encoder as GPUComputePassEncoder, step);
    } else if (given?.beginComputePass) {
      const pass = given.beginComputePass();
      this.record(pass);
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
}
