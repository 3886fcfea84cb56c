// The stopwatch of `tune`. The candidates and the verdicts are those of `upsweep tune`.

import { adapterFacts } from "../context.js";
import { checkNames } from "../error.js";
import { checkAlive } from "../webgpu.js";
import { instantiate, tasksOf, type Job } from "./job.js";
import type { Row } from "./report.js";
import { Runner } from "./runner.js";

export interface TuneOptions {
  /** No more candidates start after this long. 5 by default. */
  seconds?: number;
  /** The largest size to try: 20 by default, or 14 on a software device. */
  maxLog2?: number;
  /** As `upsweep tune` names them. By default "scan", "sort-keys" and "sort-pairs". */
  workloads?: string[];
  /** Called before each measurement. */
  onStep?: (progress: string) => void;
}

export interface Tuned {
  /** To store, and to give to `createContext` as its option `profile`. */
  profile: string;
  /** What was measured, as lines of text. */
  report: string;
}

const timing = { warmUpMs: 10, busyMs: 5, kernels: false, clock: "gpu" } as const;

/** Finds the routes that beat the built-in ones on this device. It can run in a worker. */
export async function tune(device: GPUDevice, options: TuneOptions = {}): Promise<Tuned> {
  checkAlive(device);
  checkNames(options, ["seconds", "maxLog2", "workloads", "onStep"]);
  const adapter = adapterFacts(device) ?? {};
  const { seconds = 5, maxLog2 = adapter.software ? 14 : 20 } = options;
  const { workloads = ["scan", "sort-keys", "sort-pairs"] } = options;
  const module = await instantiate();
  const open = () => Promise.resolve(device);
  const runners = new Map<string, Runner>(); // By profile. They keep what they have compiled.
  const jobs = new Map<number, { request: string; job: Promise<Job> }>(); // The last of each count.

  const start = performance.now();
  const rows: (Row & { seconds: number })[] = [];
  for (;;) {
    checkAlive(device);
    const step = module("tune", adapter, { maxLog2, workloads }, seconds, rows);
    if (!("next" in step)) return step;
    const { request, selection, profile, progress } = step.next;
    options.onStep?.(progress);

    const [task] = await tasksOf(selection, undefined, request);
    const kept = jobs.get(task.label.count);
    const job = kept?.request === request ? kept.job : task.load();
    jobs.set(task.label.count, { request, job });
    const runner =
      runners.get(profile) ??
      new Runner({ ...timing, open, profile, validate: true, residentOnly: true });
    runners.set(profile, runner);
    const row = await runner.measure({ ...task, load: () => job });
    rows.push({ ...row, seconds: (performance.now() - start) / 1000 });
  }
}
