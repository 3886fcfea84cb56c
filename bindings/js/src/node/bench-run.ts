// Runs `bench`, once its options are parsed.

import { writeFileSync } from "node:fs";
import { basename } from "node:path";
import { names, tasksOf, type Selection } from "../bench/job.js";
import { Runner } from "../bench/runner.js";
import { checkWritable, readProfile } from "./files.js";
import { readInput } from "./npy.js";
import type { DeviceFlags } from "./options.js";
import { serve } from "./serve.js";
import { formatRow, heading, showProgress } from "./table.js";

export interface BenchFlags extends DeviceFlags {
  kernels?: true;
  json?: string;
  residentOnly?: true;
  distribution?: string[];
  input?: string;
  offset?: number;
  gpuCount?: true;
  capacity?: number;
  algorithm?: string;
  route?: string[];
  threshold?: string[];
  keyBits?: number[];
  silence?: number;
  warmUp: number;
  busy: number;
  cpuClock?: true;
  serve?: true;
}

async function makeRunner(flags: BenchFlags): Promise<Runner> {
  // Loaded late, so that help and wrong arguments need no Dawn.
  const { openDevice } = await import("./index.js");
  const { adapter, subgroups } = flags;
  const limits = flags.defaultLimits ? "default" : "largest";
  return new Runner({
    open: (less) => openDevice({ adapter, subgroups, limits, ...less }),
    profile: readProfile(flags.profile),
    silenceEvery: flags.silence,
    warmUpMs: flags.warmUp,
    busyMs: flags.busy,
    kernels: flags.kernels ?? false,
    clock: flags.cpuClock ? "cpu" : "gpu",
    validate: true,
    residentOnly: flags.residentOnly ?? false,
    onStep({ label }, step) {
      if (!flags.serve) showProgress(`${label.case} of ${label.count}: ${step}`);
    },
  });
}

export async function runBench(words: string[], flags: BenchFlags): Promise<void> {
  const { offset, gpuCount, capacity, input, json, residentOnly = false } = flags;
  if (flags.serve && words.length > 0) throw new Error("--serve takes its cases from stdin");
  if (capacity !== undefined && !gpuCount) throw new Error("--capacity needs --gpu-count");
  const selection: Selection = {
    words,
    distributions: flags.distribution,
    algorithms: flags.algorithm === undefined ? [] : [flags.algorithm],
    routes: flags.route,
    thresholds: flags.threshold,
    keyBits: flags.keyBits,
    layout: { offset, gpuCount, capacity },
    file: input && basename(input),
  };
  const file = input === undefined ? undefined : readInput(input);
  await tasksOf(selection, file); // Refuses wrong options before a device is opened.
  if (json !== undefined) checkWritable(json);

  const runner = await makeRunner(flags);
  try {
    const [tasks, report] = await runner.start(selection, "Dawn", file);
    if (flags.serve) {
      const version = `Upsweep ${report.upsweep} under Node ${process.versions.node}`;
      const greeting = { device: report.device.name, version, cases: (await names()).cases };
      await serve(greeting, async function* (line) {
        const [task] = await tasksOf(selection, undefined, line);
        yield* runner.repeat(task, task.needsFile ? readInput(task.label.input) : undefined);
      });
      return;
    }

    const { features } = (await runner.context()).device;
    console.log(heading(report, !flags.cpuClock && features.has("timestamp-query"), residentOnly));
    for (const task of tasks) {
      const row = await runner.measure(task);
      showProgress("");
      console.log(formatRow(row, residentOnly));
      report.results.push(row);
    }
    if (json !== undefined) writeFileSync(json, `${JSON.stringify(report, null, 2)}\n`);

    const failed = report.results.filter((row) => row.error !== undefined);
    if (failed.length === 0) return;
    const share = `${failed.length} of ${report.results.length} rows failed`;
    throw new Error(`${share}, first ${failed[0].case}: ${failed[0].error}`);
  } finally {
    runner.destroy();
  }
}
