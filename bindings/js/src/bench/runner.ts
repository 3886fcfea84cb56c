import { benchmark, warmUp } from "../benchmark.js";
import { download, write } from "../buffers.js";
import type { BoundCall } from "../call.js";
import { createContext, type Context } from "../context.js";
import type { DeviceOptions } from "../device.js";
import { messageOf } from "../error.js";
import type { Primitive } from "../primitive.js";
import { median } from "../stopwatch.js";
import { Trip, withTrip } from "../trip.js";
import { checked, submit } from "../webgpu.js";
import { tasksOf, type InputFile, type Selection, type Task } from "./job.js";
import { describeDevice, type Report, type Row } from "./report.js";

/** Past this, a sort on one thread takes seconds, so there is no CPU baseline. */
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

/**
 * Into a pass of its own. Timed in batches, since browsers round their clocks. They are small, since
 * Dawn holds a buffer for each indirect dispatch that is never submitted.
 */
async function timeRecording(device: GPUDevice, call: BoundCall): Promise<number> {
  const batch = Math.min(Math.ceil(400 / call.labels.length), 50);
  const time = await timeOf(9, () => {
    const encoder = device.createCommandEncoder();
    for (let i = 0; i < batch; i++) call.record(encoder);
  });
  return time / batch;
}

export interface RunnerOptions {
  /** Opens the device. A portable case asks for one with less. */
  open(options?: DeviceOptions): Promise<GPUDevice>;
  profile?: string;
  silenceEvery?: number;
  badSample?: number;
  warmUpMs: number;
  busyMs?: number;
  kernels: boolean;
  clock: "gpu" | "cpu" | "both";
  validate: boolean;
  /** Leaves out the host's times and the baselines. */
  residentOnly: boolean;
  onStep?(task: Task, step: string): void;
}

/** Validates and times tasks, one at a time. */
export class Runner {
  readonly #options: RunnerOptions;
  readonly #devices = new Map<boolean, GPUDevice>();
  readonly #contexts = new Map<string, Context>();

  constructor(options: RunnerOptions) {
    this.#options = options;
  }

  /** The Context of a task, or the plain one. A `fresh` one has compiled nothing. */
  async context(task?: Task, fresh = false): Promise<Context> {
    const { profile, silenceEvery, badSample } = this.#options;
    const portable = task?.portable ?? false;
    const device =
      this.#devices.get(portable) ??
      (await this.#options.open(portable ? { subgroups: false, limits: "default" } : undefined));
    this.#devices.set(portable, device);

    const testing = { ...task?.options.testing, silenceEvery, badSample };
    const options = { ...task?.options, profile, testing };
    const key = JSON.stringify(options);
    const gpu =
      (fresh ? undefined : this.#contexts.get(key)) ?? (await createContext(device, options));
    this.#contexts.set(key, gpu);
    return gpu;
  }

  /**
   * The selection's tasks, and a report with no results yet. Tasks go from small to large, so that
   * a run that is cut short has every case. `backend` is Dawn, or a browser's user agent.
   */
  async start(selection: Selection, backend: string, file?: InputFile): Promise<[Task[], Report]> {
    const device = describeDevice(await this.context(), backend);
    const tasks = await tasksOf({ ...selection, software: device.kind === "software" }, file);
    const options = {
      offset: selection.layout?.offset ?? 0,
      gpu_count: selection.layout?.gpuCount ?? false,
      capacity: tasks[0].capacity,
      silence: this.#options.silenceEvery ?? 0,
      bad_sample: this.#options.badSample ?? 0,
      warm_up_ms: this.#options.warmUpMs,
    };
    return [
      tasks.toSorted((a, b) => a.label.count - b.label.count),
      {
        format: "upsweep-bench",
        version: 1,
        upsweep: UPSWEEP_VERSION,
        device,
        options,
        results: [],
      },
    ];
  }

  /** A task that fails gives a row with an error. */
  async measure(task: Task): Promise<Row> {
    try {
      return await this.#measure(task, this.#options.residentOnly);
    } catch (error) {
      return { ...task.label, error: messageOf(error) };
    }
  }

  /** Validates a task once, and then gives its resident time whenever asked, until it is ended. */
  async *repeat(task: Task, file?: InputFile): AsyncGenerator<Row, void> {
    const gpu = await this.context(task);
    const trip = new Trip(gpu.device);
    try {
      const { call, upload, validate } = await this.#prepare(gpu, trip, task, file);
      // Warming up dirties the scratch and restores the inputs. Validating does not restore them.
      await warmUp(gpu, call, { warmUpMs: 0, busyMs: 0 });
      await validate();
      await upload();
      for (;;) yield await this.#timeResident(gpu, trip, task, call);
    } finally {
      trip.destroy();
    }
  }

  destroy(): void {
    for (const device of this.#devices.values()) device.destroy();
  }

  /** Puts a task's arrays on the GPU, and binds its call. */
  async #prepare(gpu: Context, trip: Trip, task: Task, file?: InputFile) {
    const { device } = gpu;
    this.#options.onStep?.(task, "uploading");
    const job = await task.load(file);
    const arrays = job.arrays.map((array) => ({ ...array, buffer: trip.output(array.bufferSize) }));
    const upload = () =>
      checked(device, () => {
        for (const { buffer, offset, contents } of arrays) {
          if (contents) write(device, buffer, offset, new Uint8Array(contents));
        }
      });
    await trip.allocated();
    await upload();

    this.#options.onStep?.(task, "compiling");
    const { primitive: name, descriptor, args } = job.call(arrays.map(({ buffer }) => buffer));
    const start = performance.now();
    const primitive = await (gpu[name] as (given: object) => Promise<Primitive<object>>)(
      descriptor,
    );
    const bind = () => primitive.bind(args, trip.workspace);
    const call = await bind();
    const coldBind = (performance.now() - start) * 1000;

    const runAndRead = async () => {
      await submit(device, call.record.bind(call));
      const results = [];
      for (const { buffer, offset, size } of arrays.filter(({ isResult }) => isResult)) {
        results.push(await download(device, buffer, Uint8Array, size, offset));
      }
      return results;
    };
    const validate = async () => {
      this.#options.onStep?.(task, "validating");
      // No earlier run's result may pass for this one's.
      await submit(device, (encoder) => {
        for (const { buffer, contents } of arrays) if (!contents) encoder.clearBuffer(buffer);
      });
      job.check(await runAndRead());
    };
    return { onCpu: job.onCpu, bind, call, coldBind, upload, runAndRead, validate };
  }

  async #measure(task: Task, residentOnly: boolean): Promise<Row> {
    const gpu = await this.context(task, !residentOnly);
    return withTrip(gpu, async (trip) => {
      const job = await this.#prepare(gpu, trip, task);
      this.#options.onStep?.(task, "timing");
      const row = await this.#timeResident(gpu, trip, task, job.call);
      row.record_us = await timeRecording(gpu.device, job.call);
      // Timing restores the inputs, and leaves the scratch as dirty as the timed runs found it.
      if (this.#options.validate) await job.validate();
      if (residentOnly) return row;

      this.#options.onStep?.(task, "timing the host and the baselines");
      row.cold_bind_us = job.coldBind;
      row.warm_bind_us = await timeOf(25, async () => {
        (await job.bind()).record(gpu.device.createCommandEncoder());
      });
      row.round_trip_us = await timeOf(3, () => job.upload().then(job.runAndRead));
      if (job.onCpu && row.count <= mostForCpu) row.cpu_us = await timeOf(3, job.onCpu);
      const [copy] = await tasksOf({}, undefined, `copy ${Math.ceil(task.bytes / 4)}`);
      row.copy_us = (await this.#measure(copy, true)).resident_us;
      return row;
    });
  }

  async #timeResident(gpu: Context, trip: Trip, task: Task, call: BoundCall): Promise<Row> {
    const { warmUpMs, busyMs, kernels, clock, validate } = this.#options;
    const first = clock === "cpu" ? "cpu" : "gpu";
    const timing = await benchmark(gpu, call, { warmUpMs, busyMs, kernels, clock: first });
    const byCpu =
      clock === "both" && timing.clock === "gpu"
        ? await benchmark(gpu, call, { warmUpMs: 0, busyMs, kernels: false, clock: "cpu" })
        : undefined;
    return {
      ...task.label,
      validated: validate,
      algorithm: call.method.algorithm,
      digit_bits: call.method.digitBits,
      scratch_bytes: trip.workspace.size,
      clock: timing.clock,
      trials: timing.trials,
      resident_us: timing.us,
      raw_us: timing.rawUs,
      cpu_clock_us: byCpu?.us,
      kernels: kernels ? timing.kernels : undefined,
    };
  }
}
