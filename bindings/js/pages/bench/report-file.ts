// Reads and writes the JSON of `upsweep bench`.

import type { Row } from "upsweep/bench";
import type { Verdict } from "upsweep/verify";
import * as v from "valibot";
import { element } from "../dom.js";

/** A Verify, which may have been cut short. */
export type Checked = Pick<Verdict, "device" | "cases" | "failures">;

/** What the page shows of a report. It keeps the rest for export. */
export interface Shown {
  upsweep?: string;
  device: { name: string; subgroups?: boolean; backend?: string; driver?: string };
  options?: Record<string, unknown>;
  results: Row[];
  verify?: Checked;
}

const time = v.pipe(v.number(), v.minValue(0), v.maxValue(1e12));
const text = v.optional(v.string());

const row = v.looseObject({
  case: v.string(),
  type: v.pipe(v.string(), v.regex(/^[uif]\d\d?$/)),
  count: v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(2 ** 32)),
  input: v.string(),
  route: text,
  thresholds: text,
  forced: text,
  error: text,
  algorithm: text,
  key_bits: v.optional(v.number()),
  validated: v.optional(v.boolean()),
  clock: v.optional(v.picklist(["gpu", "cpu"])),
  resident_us: v.optional(time),
  cpu_clock_us: v.optional(time),
  kernels: v.optional(v.array(v.looseObject({ label: v.string(), us: time }))),
});

const failure = v.looseObject({
  case: v.number(),
  name: v.string(),
  message: v.string(),
  command: v.string(),
});

const report = v.pipe(
  v.looseObject({
    format: v.literal("upsweep-bench"),
    version: v.literal(1),
    upsweep: text,
    device: v.looseObject({
      name: v.string(),
      subgroups: v.optional(v.boolean()),
      backend: text,
      driver: text,
    }),
    options: v.optional(v.looseObject({})),
    results: v.array(row),
    verify: v.optional(
      v.looseObject({ device: v.string(), cases: v.number(), failures: v.array(failure) }),
    ),
  }),
  v.check(({ results, verify }) => results.length > 0 || !!verify, "it has no results"),
);

export async function readReport(file: Blob): Promise<Shown> {
  const parsed = v.safeParse(report, JSON.parse(await file.text()), { abortEarly: true });
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  const where = v.getDotPath(issue) ?? "the file";
  throw new Error(`this is not a report of \`upsweep bench\`; ${where}: ${issue.message}`);
}

export function saveReport(shown: Shown): void {
  const json = new Blob([JSON.stringify(shown, null, 2), "\n"], { type: "application/json" });
  const download = `upsweep-${shown.device.name.replace(/\W+/g, "-").toLowerCase()}.json`;
  element("a", { href: URL.createObjectURL(json), download }).click();
}
