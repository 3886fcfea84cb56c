// What the command, the benchmark page and the comparison with PlayCanvas share.

export { timeSpans, typical } from "../stopwatch.js";
export { cases, type Case } from "./cases.js";
export * as checks from "./checks.js";
export { distributions, generate, indices, wordsOf, type Distribution } from "./inputs.js";
export { emptyReport, formatCount, type Report, type Row } from "./report.js";
export { Runner } from "./runner.js";
export { defaultConditions, parseSize, tasksOf, type Conditions, type Task } from "./suite.js";
export { algorithms } from "./variant.js";
