import type { Case } from "./cases.js";
import type { Column, Distribution } from "./inputs.js";
import type { Layout } from "./stage.js";
import { variantsOf, type Variant } from "./variant.js";

/** What holds for every row. */
export interface Conditions {
  layout: Layout;
  silenceEvery: number;
  warmUpMs: number;
  busyMs?: number;
  kernels: boolean;
  clock: "gpu" | "cpu" | "both";
  validate: boolean;
  /** Leaves out the host's times and the baselines. */
  residentOnly: boolean;
}

export const defaultConditions: Conditions = {
  layout: { offset: 0, gpuCount: false, capacity: 0 },
  silenceEvery: 0,
  warmUpMs: 200,
  kernels: false,
  clock: "gpu",
  validate: true,
  residentOnly: true,
};

/** A distribution, or the user's own array. */
export type Source = Distribution | { name: string; column: Column };

/** One row to measure. */
export interface Task {
  entry: Case;
  count: number;
  source: Source;
  variant: Variant;
  keyBits: number;
}

/** Empty lists mean each case's own distribution, the routing table and whole keys. */
export interface Suite {
  cases: readonly Case[];
  counts: readonly number[];
  sources?: readonly Source[];
  variants?: readonly Variant[];
  keyBits?: readonly number[];
}

/** A size is a log2 up to 30, and an exact count above that. */
export function parseSize(word: string): number {
  const size = /^\d+$/.test(word) ? Number(word) : Infinity;
  const count = size <= 30 ? 2 ** size : size;
  if (count < 2 ** 30) return count;
  throw new Error(`the size "${word}" is neither a log2 nor a count below 2^30`);
}

/** Size by size, so that neighbouring tasks share an input and a run that is cut short is even. */
export function tasksOf({
  cases,
  counts,
  sources = [],
  variants = [],
  keyBits = [],
}: Suite): Task[] {
  const of = (count: number, entry: Case) => {
    const inputs = sources.length > 0 ? sources : [entry.distribution ?? "uniform"];
    const widths = entry.anyKeyBits && keyBits.length > 0 ? keyBits : [32];
    return inputs.flatMap((source) =>
      variantsOf(entry, variants).flatMap((variant) =>
        widths.map((bits) => ({ entry, count, source, variant, keyBits: bits })),
      ),
    );
  };
  return counts.flatMap((count) => cases.flatMap((entry) => of(count, entry)));
}
