import { benchmark, warmUp } from "../benchmark.js";
import type { BoundCall } from "../call.js";
import { createContext, type Context } from "../context.js";
import type { DeviceOptions } from "../device.js";
import { messageOf } from "../error.js";
import { median } from "../stopwatch.js";
import { Trip, withTrip } from "../trip.js";
import type { ContextOptions } from "../types.js";
import { submit } from "../webgpu.js";
import { cases, type Job } from "./cases.js";
import { generate, type Column } from "./inputs.js";
import type { Row } from "./report.js";
import { Stage, type Layout } from "./stage.js";
import { defaultConditions, type Conditions, type Task } from "./suite.js";
import { formatRoute } from "./variant.js";

/** Past this, JavaScript's own sort takes many seconds, so there is no CPU baseline. */
const mostForCpu = 2 ** 22;

/** The median of `repeats` runs of `work`, in µs. */
async function timeOf(repeats: number, work: () => unknown): Promise<number> {
  const samples = [];
  for (let i = 0; i < repeats; i++) {
    const start = performance.now();
    await work();
    samples.push((performance.now() - start) * 1000);
  }
  return median(samples);
}

/** Into a pass of its own. Timed in batches, since browsers round their clocks. */
async function timeRecording(device: GPUDevice, call: BoundCall): Promise<number> {
  const batch = 50;
  const time = await timeOf(9, () => {
    const encoder = device.createCommandEncoder();
    for (let i = 0; i < batch; i++) call.record(encoder);
  });
  return time / batch;
}

function labelOf({ entry, count, source, variant, keyBits }: Task): Row {
  return {
    case: entry.name,
    type: entry.type,
    count,
    input: typeof source === "string" ? source : source.name,
    route: variant.route && formatRoute(variant.route),
    forced: variant.algorithm === "auto" ? undefined : variant.algorithm,
    key_bits: keyBits === 32 ? undefined : keyBits,
  };
}

export interface RunnerOptions {
  conditions: Conditions;
  /** Opens the device. A portable case asks for one with less. */
  open(options?: DeviceOptions): Promise<GPUDevice>;
  profile?: string;
  onStep?(step: string): void;
}

/** Validates and times tasks, one at a time. */
export class Runner {
  readonly #options: RunnerOptions;
  readonly #devices = new Map<boolean, GPUDevice>();
  readonly #contexts = new Map<string, Context>();
  /** The next task often wants the same. */
  #lastInput?: { key: string; column: Column };

  constructor(options: RunnerOptions) {
    this.#options = options;
  }

  /** The Context of a task, or the plain one. A `fresh` one has compiled nothing. */
  async context(task?: Task, fresh = false): Promise<Context> {
    const portable = task?.entry.portable ?? false;
    const device =
      this.#devices.get(portable) ??
      (await this.#options.open(portable ? { subgroups: false, limits: "default" } : undefined));
    this.#devices.set(portable, device);

    const route = task?.variant.route;
    const workload = task?.entry.workload;
    const options: ContextOptions = {
      profile: this.#options.profile,
      routes: route && workload && [{ ...route, workload }],
      testing: { silenceEvery: this.#options.conditions.silenceEvery, exactRanking: portable },
    };
    const key = JSON.stringify(options);
    const gpu =
      (fresh ? undefined : this.#contexts.get(key)) ?? (await createContext(device, options));
    this.#contexts.set(key, gpu);
    return gpu;
  }

  /** A task that fails gives a row with an error. */
  async measure(task: Task): Promise<Row> {
    const label = labelOf(task);
    try {
      return { ...label, ...(await this.#measure(task, this.#options.conditions)) };
    } catch (error) {
      return { ...label, error: messageOf(error) };
    }
  }

  /** Validates a task once, and then gives its resident time whenever asked, until it is ended. */
  async *repeat(task: Task, layout: Layout): AsyncGenerator<Row, void> {
    const gpu = await this.context(task);
    const trip = new Trip(gpu.device);
    try {
      const { stage, job, call, run } = await this.#prepare(gpu, trip, task, layout);
      // Warming up dirties the scratch and restores the inputs. Validating does not restore them.
      await warmUp(gpu, call, { warmUpMs: 0, busyMs: 0 });
      await this.#validate(job, stage, run);
      await stage.upload();
      const label = { ...labelOf(task), scratch_bytes: trip.workspace.size };
      for (;;)
        yield { ...label, ...(await this.#timeResident(gpu, call, this.#options.conditions)) };
    } finally {
      trip.destroy();
    }
  }

  destroy(): void {
    for (const device of this.#devices.values()) device.destroy();
  }

  #input({ entry, count, source }: Task): Column {
    if (typeof source !== "string") return source.column;
    const key = [entry.type, count, source].join();
    if (this.#lastInput?.key !== key) {
      this.#lastInput = { key, column: generate(entry.type, count, source) };
    }
    return this.#lastInput.column;
  }

  async #prepare(gpu: Context, trip: Trip, task: Task, layout: Layout) {
    this.#options.onStep?.("uploading");
    const input = this.#input(task);
    const stage = new Stage(gpu.device, trip, task.count, layout);
    const job = task.entry.prepare(stage, input, task.keyBits);
    await stage.upload();

    this.#options.onStep?.("compiling");
    const start = performance.now();
    const bind = await job.create(gpu, task.variant.algorithm);
    const call = await bind(trip.workspace);
    const coldBind = (performance.now() - start) * 1000;
    const run = () => submit(gpu.device, call.record.bind(call));
    return { input, stage, job, bind, call, coldBind, run };
  }

  async #measure(task: Task, conditions: Conditions): Promise<Partial<Row>> {
    const gpu = await this.context(task, !conditions.residentOnly);
    return withTrip(gpu, async (trip) => {
      const { input, stage, job, bind, call, coldBind, run } = await this.#prepare(
        gpu,
        trip,
        task,
        conditions.layout,
      );
      this.#options.onStep?.("timing");
      const row = await this.#timeResident(gpu, call, conditions);
      row.scratch_bytes = trip.workspace.size;
      row.record_us = await timeRecording(gpu.device, call);
      // Timing restores the inputs, and leaves the scratch as dirty as the timed runs found it.
      if (conditions.validate) await this.#validate(job, stage, run);
      if (conditions.residentOnly) return row;

      this.#options.onStep?.("timing the host and the baselines");
      row.cold_bind_us = coldBind;
      row.warm_bind_us = await timeOf(25, async () => {
        (await bind(trip.workspace)).record(gpu.device.createCommandEncoder());
      });
      row.round_trip_us = await timeOf(3, () =>
        stage
          .upload()
          .then(run)
          .then(() => stage.results()),
      );
      return { ...row, ...(await this.#timeBaselines(task, input, conditions)) };
    });
  }

  async #validate(job: Job, stage: Stage, run: () => Promise<unknown>): Promise<void> {
    this.#options.onStep?.("validating");
    await stage.clearOutputs();
    await run();
    job.check(await stage.results());
  }

  async #timeResident(
    gpu: Context,
    call: BoundCall,
    conditions: Conditions,
  ): Promise<Partial<Row>> {
    const { warmUpMs, busyMs, kernels, clock } = conditions;
    const timing = await benchmark(gpu, call, {
      warmUpMs,
      busyMs,
      kernels,
      clock: clock === "cpu" ? "cpu" : "gpu",
    });
    const again = clock === "both" && timing.clock === "gpu";
    const byCpu = again
      ? await benchmark(gpu, call, { warmUpMs: 0, busyMs, kernels: false, clock: "cpu" })
      : undefined;
    return {
      validated: conditions.validate,
      algorithm: call.method.algorithm,
      digit_bits: call.method.digitBits,
      clock: timing.clock,
      trials: timing.trials,
      resident_us: timing.us,
      cpu_clock_us: byCpu?.us,
      kernels: kernels ? timing.kernels : undefined,
    };
  }

  async #timeBaselines(task: Task, input: Column, { clock, warmUpMs, busyMs }: Conditions) {
    const { entry, count } = task;
    const copying = await this.#measure(
      { ...task, entry: { ...cases[0], type: entry.type }, variant: { algorithm: "auto" } },
      { ...defaultConditions, clock, warmUpMs, busyMs, validate: false },
    );
    const onCpu = entry.onCpu && count <= mostForCpu;
    return {
      copy_us: copying.resident_us,
      cpu_us: onCpu ? await timeOf(3, () => entry.onCpu?.(input)) : undefined,
    };
  }
}
