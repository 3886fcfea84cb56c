// Runs the benchmark, or `verify`, off the page's thread. Ending the worker cancels it, and frees its device.

import { requestDevice } from "upsweep";
import { Runner, type Report, type Row } from "upsweep/bench";
import { messageOf } from "../../src/error.js";
import type { Choices } from "./choices.js";

export type Job = { benchmark: Choices } | { verify: { quick: boolean } };

export type News =
  | { kind: "started"; report: Report; rows: number }
  | { kind: "step"; text: string }
  | { kind: "row"; row: Row }
  | { kind: "finished" }
  | { kind: "case"; text: string; done: number; total: number }
  | { kind: "verified"; summary: string }
  | { kind: "wrong"; text: string }
  | { kind: "failed"; text: string };

function tell(news: News): void {
  postMessage(news);
}

async function run({ selection, validate }: Choices): Promise<void> {
  const runner = new Runner({
    open: requestDevice,
    warmUpMs: 200,
    kernels: true,
    clock: "both",
    validate,
    residentOnly: true,
    onStep({ label }, step) {
      tell({ kind: "step", text: `${label.case} of ${label.count.toLocaleString("en")}: ${step}` });
    },
  });
  const [tasks, report] = await runner.start(selection, navigator.userAgent);
  tell({ kind: "started", report, rows: tasks.length });
  for (const task of tasks) tell({ kind: "row", row: await runner.measure(task) });
  tell({ kind: "finished" });
}

async function check(quick: boolean): Promise<void> {
  const { describeFailure, summarize, verify } = await import("upsweep/verify");
  const report = await verify(await requestDevice(), {
    quick,
    onCase({ number, name, done, total }) {
      tell({ kind: "case", text: `Case ${number}: ${name}`, done, total });
    },
    onFailure(failure, device) {
      tell({ kind: "wrong", text: describeFailure(failure, device) });
    },
  });
  const outcome = report.failures.length === 0 ? "Verified" : "Failed";
  tell({ kind: "verified", summary: `${outcome}: ${summarize(report)}` });
}

addEventListener("message", ({ data }: MessageEvent<Job>) => {
  ("verify" in data ? check(data.verify.quick) : run(data.benchmark)).catch((error: unknown) => {
    tell({ kind: "failed", text: messageOf(error) });
  });
});
