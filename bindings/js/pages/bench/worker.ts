// Runs the benchmark, `verify` or `tune` off the page's thread. Ending the worker cancels it, and frees its device.

import { requestDevice } from "upsweep";
import {
  Runner,
  tasksOf,
  tune,
  type Report,
  type Row,
  type Selection,
  type Tuned,
} from "upsweep/bench";
import { deviceName } from "../../src/context.js";
import { messageOf } from "../../src/error.js";
import { checkAlive } from "../../src/webgpu.js";
import type { Choices } from "./choices.js";
import type { Checked } from "./report-file.js";

export type Job =
  { benchmark: Choices } | { verify: { quick: boolean } } | { tune: { seconds: number } };

export type News =
  | { kind: "started"; report: Report }
  | { kind: "step"; text: string; share: number }
  | { kind: "row"; row: Row }
  | { kind: "checked"; checked: Checked }
  | ({ kind: "tuned" } & Tuned)
  | { kind: "finished"; outcome: string; detail?: string }
  | { kind: "failed"; text: string };

function tell(news: News): void {
  postMessage(news);
}

/** The form's algorithms and key widths are for the cases that have them, which may be none. */
async function applicable(selection: Selection): Promise<Selection> {
  const { words, algorithms = [], keyBits = [] } = selection;
  const taken = async <T>(values: T[], only: (value: T) => Selection) => {
    const tries = await Promise.allSettled(values.map((v) => tasksOf({ words, ...only(v) })));
    return values.filter((_, i) => tries[i].status === "fulfilled");
  };
  return {
    ...selection,
    algorithms: await taken(algorithms, (name) => ({ algorithms: [name] })),
    keyBits: await taken(keyBits, (bits) => ({ keyBits: [bits] })),
  };
}

async function run({ selection, validate }: Choices): Promise<void> {
  let share = 0;
  const runner = new Runner({
    open: requestDevice,
    warmUpMs: 200,
    kernels: true,
    clock: "both",
    validate,
    residentOnly: true,
    onStep({ label }, step) {
      tell({
        kind: "step",
        text: `${label.case} of ${label.count.toLocaleString("en")}: ${step}`,
        share,
      });
    },
  });
  const [tasks, report] = await runner.start(await applicable(selection), navigator.userAgent);
  tell({ kind: "started", report });
  for (const [done, task] of tasks.entries()) {
    share = done / tasks.length;
    tell({ kind: "row", row: await runner.measure(task) });
    checkAlive((await runner.context(task)).device);
  }
  tell({ kind: "finished", outcome: "Finished" });
}

/** The page is told all that is known after each case, since any may be the last. */
async function check(quick: boolean): Promise<void> {
  const { summarize, verify } = await import("upsweep/verify");
  const device = await requestDevice();
  const checked: Checked = { device: deviceName(device), cases: 0, failures: [] };
  const verdict = await verify(device, {
    quick,
    onCase({ number, name, done, total }) {
      tell({ kind: "step", text: `Case ${number}: ${name}`, share: done / total });
      if (done > 0) tell({ kind: "checked", checked: { ...checked, cases: done } });
    },
    onFailure(failure, name) {
      checked.device = name;
      checked.failures.push(failure);
    },
  });
  tell({ kind: "checked", checked: verdict });
  checkAlive(device);
  const outcome = verdict.failures.length === 0 ? "Verified" : "Failed";
  tell({ kind: "finished", outcome, detail: summarize(verdict) });
}

async function findRoutes(options: { seconds: number }): Promise<void> {
  const start = performance.now();
  const onStep = (text: string) => {
    tell({ kind: "step", text, share: (performance.now() - start) / 1000 / options.seconds });
  };
  tell({ kind: "tuned", ...(await tune(await requestDevice(), { ...options, onStep })) });
  tell({ kind: "finished", outcome: "Tuned" });
}

function work(job: Job): Promise<void> {
  if ("tune" in job) return findRoutes(job.tune);
  return "verify" in job ? check(job.verify.quick) : run(job.benchmark);
}

addEventListener("message", ({ data }: MessageEvent<Job>) => {
  work(data).catch((error: unknown) => {
    tell({ kind: "failed", text: messageOf(error) });
  });
});
