// What the command, the benchmark page and the comparison with PlayCanvas share.

export { timeSpans, typical } from "../stopwatch.js";
export { names, tasksOf, type Job, type Selection, type Task } from "./job.js";
export { describeDevice, type Report, type Row } from "./report.js";
export { tune, type TuneOptions, type Tuned } from "./tune.js";
export { Runner, type RunnerOptions } from "./runner.js";
