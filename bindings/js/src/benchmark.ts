// Times a bound call, by the method of upsweep::host::benchmark.

import { BoundCall } from "./call.js";
import type { Context } from "./context.js";
import { checkNames, refuse, within } from "./error.js";
import { coarseTick, maxSpans, median, tickOf, timeSpans, typical } from "./stopwatch.js";
import { withTrip, type Trip } from "./trip.js";
import { submit } from "./webgpu.js";

export type Clock = "gpu" | "cpu";

export interface BenchmarkOptions {
  /** How long the call runs before it is timed. 200 by default. */
  warmUpMs?: number;
  /** Trials double until one submit keeps the GPU busy for this long. 20 by default. */
  busyMs?: number;
  /** 5 by default. */
  minTrials?: number;
  /** Also time each kernel, in a run apart from the total's. True by default. */
  kernels?: boolean;
  /** "gpu" by default. A device without timestamps uses the CPU's clock all the same. */
  clock?: Clock;
}

export interface Timing {
  clock: Clock;
  /** In one submit. */
  trials: number;
  /** The median of the whole call, in µs. */
  us: number;
  /** The same before the timer's own cost is taken off. */
  rawUs: number;
  /** In the order of `labels`. */
  kernels: { label: string; us: number }[];
}

type Settings = Required<BenchmarkOptions>;
/** A part of a trial that is timed apart. */
type Step = (pass: GPUComputePassEncoder) => void;

/** Submits that the CPU's clock takes a median over. */
const cpuRounds = 5;
/** The stopwatch is calibrated by so many passes of one dispatch, and of `moreDispatches` more. */
const calibrationTrials = 15;
const moreDispatches = 8;

function settingsOf(options: BenchmarkOptions): Settings {
  checkNames(options, ["warmUpMs", "busyMs", "minTrials", "kernels", "clock"]);
  const { warmUpMs = 200, busyMs = 20, minTrials = 5, kernels = true, clock = "gpu" } = options;
  if (![warmUpMs, busyMs].every((ms) => Number.isFinite(ms) && ms >= 0)) {
    refuse("options: warmUpMs and busyMs must be finite and not negative");
  }
  within("options.minTrials", minTrials, 1, maxSpans);
  if (typeof kernels !== "boolean") refuse("options.kernels: must be true or false");
  if (!["gpu", "cpu"].includes(clock)) refuse('options.clock: must be "gpu" or "cpu"');
  return { warmUpMs, busyMs, minTrials, kernels, clock };
}

/** Repeats a call on the same input. Every trial ends by restoring that input. */
class Trials {
  readonly #device: GPUDevice;
  readonly #call: BoundCall;
  readonly #restores: BoundCall[];
  readonly #whole: Step[];

  constructor(device: GPUDevice, call: BoundCall, restores: BoundCall[]) {
    this.#device = device;
    this.#call = call;
    this.#restores = restores;
    this.#whole = [call.record.bind(call)];
  }

  /** Saves the inputs that the call changes, by a kernel, since they need not have copy usages. */
  static async create(gpu: Context, trip: Trip, call: BoundCall): Promise<Trials> {
    if (!(call instanceof BoundCall)) refuse("call: must be a BoundCall; await bind() for one");
    const copy = gpu.copy();
    const restores = [];
    for (const input of call.overwritten) {
      const size = Math.min(input.size, input.buffer.size - input.offset);
      const saved = trip.output(size);
      const count = Math.floor(size / 4);
      await trip.run(copy, { input, output: saved, count });
      restores.push(await (await copy).bind({ input: saved, output: input, count }));
    }
    return new Trials(gpu.device, call, restores);
  }

  /** Doubles the trials until a submit is long enough, and goes on until the warm-up is over. */
  async warmUp({ warmUpMs, busyMs, minTrials }: Settings): Promise<number> {
    // The first run also pays for the driver's first use of buffers and pipelines.
    await this.#waitFor(1, this.#whole);
    const start = performance.now();
    for (let trials = 1; ;) {
      const waited = await this.#waitFor(trials, this.#whole);
      if (waited < busyMs * 1000 && trials < maxSpans) trials *= 2;
      else if (performance.now() - start >= warmUpMs) return Math.max(trials, minTrials);
    }
  }

  async time(settings: Settings, word: BoundCall): Promise<Timing> {
    const trials = await this.warmUp(settings);
    const clock = this.#device.features.has("timestamp-query") ? settings.clock : "cpu";
    const medians = (count: number, steps: Step[]) =>
      clock === "gpu" ? this.#gpuMedians(count, steps) : this.#cpuMedians(count, steps);
    const [span] = await medians(trials, this.#whole);
    const net =
      clock === "gpu" ? await new Trials(this.#device, word, []).#calibrate() : (us: number) => us;
    const whole = { clock, trials, us: net(span), rawUs: span };

    const labels = settings.kernels ? this.#call.labels : [];
    if (labels.length === 0) return { ...whole, kernels: [] };
    const steps = labels.map((_, i): Step => (pass) => {
      this.#call.recordKernel(pass, i);
    });
    const parts = await medians(Math.min(trials, Math.floor(maxSpans / labels.length)), steps);
    return { ...whole, kernels: labels.map((label, i) => ({ label, us: net(parts[i]) })) };
  }

  /**
   * Learns from the smallest call what a timed pass costs by itself, which differs between runtimes
   * by several microseconds. Returns what takes that off a span.
   */
  async #calibrate(): Promise<(us: number) => number> {
    const calls =
      (count: number): Step =>
      (pass) => {
        for (let i = 0; i < count; i++) this.#call.record(pass);
      };
    const steps = [calls(1), calls(1 + moreDispatches)];
    const spans = await this.#gpuSpans(calibrationTrials, steps);
    if (tickOf(spans.flat()) >= coarseTick) return (us) => us;
    const [one, many] = spans.map((nanoseconds) => median(nanoseconds) / 1000);
    const dispatch = (many - one) / moreDispatches;
    if (dispatch <= 0 || dispatch >= one) return (us) => us;
    return (us) => Math.max(us - (one - dispatch), Math.min(us, dispatch));
  }

  #waitFor(trials: number, steps: Step[]): Promise<number> {
    return submit(this.#device, (encoder) => {
      const pass = encoder.beginComputePass();
      for (let trial = 0; trial < trials; trial++) {
        for (const step of steps) step(pass);
        for (const restore of this.#restores) restore.record(pass);
      }
      pass.end();
    });
  }

  async #gpuMedians(trials: number, steps: Step[]): Promise<number[]> {
    return (await this.#gpuSpans(trials, steps)).map(typical);
  }

  /** Each step's spans, in nanoseconds. */
  async #gpuSpans(trials: number, steps: Step[]): Promise<number[][]> {
    const spans = await timeSpans(this.#device, trials * steps.length, (encoder, querySet) => {
      let query = 0;
      for (let trial = 0; trial < trials; trial++) {
        for (const step of steps) {
          const pass = encoder.beginComputePass({
            timestampWrites: {
              querySet,
              beginningOfPassWriteIndex: query++,
              endOfPassWriteIndex: query++,
            },
          });
          step(pass);
          pass.end();
        }
        for (const restore of this.#restores) restore.record(encoder);
      }
    });
    return steps.map((_, step) => spans.filter((_, i) => i % steps.length === step));
  }

  /** A step needs the ones before it, so its time is what it adds to theirs and the restoring's. */
  async #cpuMedians(trials: number, steps: Step[]): Promise<number[]> {
    const soFar: number[] = [];
    for (let taken = 0; taken <= steps.length; taken++) {
      const samples = [];
      for (let round = 0; round < cpuRounds; round++) {
        samples.push((await this.#waitFor(trials, steps.slice(0, taken))) / trials);
      }
      soFar.push(median(samples));
    }
    return steps.map((_, i) => Math.max(soFar[i + 1] - soFar[i], 0));
  }
}

/**
 * Runs `call` until the GPU's clocks have had time to rise, and returns the number of trials that
 * fill a submit. Inputs that the call changes are restored after each trial.
 */
export function warmUp(gpu: Context, call: BoundCall, options: BenchmarkOptions = {}) {
  return withTrip(gpu, async (trip) => {
    const settings = settingsOf(options);
    return (await Trials.create(gpu, trip, call)).warmUp(settings);
  });
}

/** Warms up, then times many trials in one command buffer. Inputs are restored, untimed. */
export function benchmark(gpu: Context, call: BoundCall, options: BenchmarkOptions = {}) {
  return withTrip(gpu, async (trip) => {
    const settings = settingsOf(options);
    const [input, output] = [trip.output(4), trip.output(4)];
    const word = await (await gpu.copy()).bind({ input, output, count: 1 });
    return (await Trials.create(gpu, trip, call)).time(settings, word);
  });
}
