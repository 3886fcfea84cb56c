import type { BoundCall, Encoder, OpenCount } from "./call.js";
import type { Executor } from "./executor.js";
import type { ScratchNeed, View } from "./types.js";
import { isLost } from "./webgpu.js";
import { Workspace } from "./workspace.js";

/**
 * A workspace, or for each entry of `scratch(args)` a buffer of its own that no argument uses,
 * viewed from a multiple of 256 bytes.
 */
export type Scratch = Workspace | View[];

/** Arguments in which a name may stand for a buffer that does not exist yet. */
export type Placeholders<T> = T extends GPUBuffer
  ? GPUBuffer | string
  : T extends BufferSource
    ? T
    : { [Name in keyof T]: Placeholders<T[Name]> };

/** A primitive on one device. A refused call records nothing, and nothing here submits work. */
export class Primitive<Args> {
  readonly #executor: Executor;
  /** @internal The address of its program in the core. */
  readonly program: number;

  /** @internal */
  static async create<Args>(executor: Executor, name: string, descriptor: unknown) {
    if (!executor.core.has(name, descriptor)) descriptor = await executor.core.complete(descriptor);
    return new Primitive<Args>(executor, name, descriptor).compile();
  }

  /** @internal The core must have the primitive. */
  constructor(executor: Executor, name: string, descriptor: unknown) {
    this.#executor = executor;
    const { core } = executor;
    this.program =
      name === "sort" ? core("createSort", descriptor) : core("create", name, descriptor);
    executor.programs.register(this, this.program, this);
  }

  /** @internal Finds the errors in the user's WGSL. */
  async compile(): Promise<this> {
    await this.#executor.pipelines.prepare(this.#executor.core("check", this.program));
    return this;
  }

  /** @internal Frees the core's program without waiting for the garbage collector. */
  release(): void {
    if (this.#executor.programs.unregister(this)) this.#executor.core("release", this.program);
  }

  /** Compiles the kernels that are new to the Context, without stalling the GPU's queue. */
  async bind(args: Args, scratch?: Scratch): Promise<BoundCall> {
    const { plan, workspace, open } = this.#plan(args, scratch);
    await this.#executor.pipelines.prepare(plan);
    const { call, verdict } = this.#executor.bind(plan, workspace, open);
    await verdict;
    return call;
  }

  /**
   * Binds and records at once. Wrong arguments throw. What only WebGPU finds, such as a lack of
   * memory, is logged and makes the encoder invalid; `bind` rejects instead.
   */
  record(encoder: Encoder, args: Args, scratch?: Scratch): void {
    const { plan, workspace, open } = this.#plan(args, scratch);
    const { call, verdict } = this.#executor.bind(plan, workspace, open);
    verdict.catch((error: unknown) => {
      // The device's owner hears of its loss from `device.lost`, and may have asked for it.
      if (!isLost(this.#executor.device)) console.error(error);
    });
    call.record(encoder);
  }

  /**
   * Compiles every kernel that this call can need with these or smaller counts, and with its views
   * at any offsets, so that binding or recording such a call compiles nothing.
   */
  async warm(args: Args): Promise<void> {
    const kernels = this.#executor.core("everyKernel", this.program, this.#forCore(args).args);
    await this.#executor.pipelines.prepare(kernels);
  }

  /** Scratch that is enough for this call and for the same call with any smaller count. */
  scratch(args: Placeholders<Args>): ScratchNeed[] {
    return this.#executor.core("scratch", this.program, this.#forCore(args).args);
  }

  #plan(given: Args, scratch: Scratch = this.#executor.workspace) {
    const workspace = scratch instanceof Workspace ? scratch : undefined;
    const { args, open } = this.#forCore(given);
    const plan = this.#executor.core("plan", this.program, args, workspace ? undefined : scratch);
    return { plan, workspace, open };
  }

  /** To the core, a count that is only a capacity is a GPU count in the writer's buffer. */
  #forCore(args: unknown): { args: unknown; open?: OpenCount } {
    const { count } = (args ?? {}) as { count?: { capacity?: number | bigint } | null };
    if (count?.capacity === undefined || "buffer" in count) return { args };
    const writer = this.#executor.countWriter;
    return {
      args: { ...(args as object), count: { ...count, buffer: writer.buffer } },
      open: { capacity: Number(count.capacity), writer },
    };
  }
}
