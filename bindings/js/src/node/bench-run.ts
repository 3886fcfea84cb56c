import { writeFileSync } from "node:fs";
import { emptyReport } from "../bench/report.js";
import { Runner } from "../bench/runner.js";
import { parseSize, tasksOf, type Conditions, type Suite } from "../bench/suite.js";
import type { BenchFlags } from "./bench-command.js";
import { serve } from "./bench-serve.js";
import { checkWritable, readProfile } from "./files.js";
import { openDevice } from "./index.js";
import { formatRow, heading, showProgress } from "./table.js";

export async function runBench(suite: Suite, conditions: Conditions, flags: BenchFlags) {
  if (flags.json !== undefined) checkWritable(flags.json);
  const { adapter, subgroups } = flags;
  const limits = flags.defaultLimits ? "default" : "largest";
  let current = "";
  const runner = new Runner({
    conditions,
    open: (less) => openDevice({ adapter, subgroups, limits, ...less }),
    profile: readProfile(flags.profile),
    onStep: (step) => {
      showProgress(`${current}: ${step}`);
    },
  });
  try {
    const gpu = await runner.context();
    const report = emptyReport(gpu, conditions, "Dawn");
    if (flags.serve) {
      await serve(runner, suite, conditions.layout, report.device.name);
      return;
    }

    const software = report.device.kind === "software";
    const usual = (software ? ["10", "16"] : ["10", "16", "20", "24"]).map(parseSize);
    const timestamps = conditions.clock !== "cpu" && gpu.device.features.has("timestamp-query");
    console.log(heading(report, timestamps, conditions.residentOnly));
    for (const task of tasksOf(suite.counts.length > 0 ? suite : { ...suite, counts: usual })) {
      current = `${task.entry.name} of ${task.count}`;
      const row = await runner.measure(task);
      showProgress("");
      console.log(formatRow(row, conditions.residentOnly));
      report.results.push(row);
    }
    if (flags.json !== undefined) writeFileSync(flags.json, `${JSON.stringify(report, null, 2)}\n`);

    const failed = report.results.filter((row) => row.error !== undefined);
    if (failed.length === 0) return;
    const share = `${failed.length} of ${report.results.length} rows failed`;
    throw new Error(`${share}, first ${failed[0].case}: ${failed[0].error}`);
  } finally {
    runner.destroy();
  }
}
