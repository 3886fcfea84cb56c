// A sort past one binding. It sorts runs, has the core cut them where each chunk of the result ends,
// gathers a chunk's pieces in run order, and sorts it again. So the device does the merging, and
// ties keep their order.

import { emptyLike, type TypedArray } from "./buffers.js";
import type { Context } from "./context.js";
import { UpsweepError } from "./error.js";
import type { BitRange, SortDescriptor } from "./types.js";

export interface SortArrays {
  keys: TypedArray;
  values?: TypedArray;
  bits?: BitRange;
}

/** Sorts what fits one binding. */
type SortWhole = (
  descriptor: SortDescriptor,
  arrays: SortArrays,
) => Promise<{ outputKeys: TypedArray; outputValues?: TypedArray }>;

/** A value may be several elements of its array. */
function slice({ keys, values, bits }: SortArrays, begin: number, end: number): SortArrays {
  const step = (values?.length ?? 0) / keys.length;
  return {
    keys: keys.subarray(begin, end),
    values: values?.subarray(begin * step, end * step),
    bits,
  };
}

function copy(from: SortArrays, to: SortArrays): void {
  to.keys.set(from.keys as never);
  to.values?.set(from.values as never);
}

const blank = ({ keys, values, bits }: SortArrays): SortArrays => ({
  keys: emptyLike(keys, keys.length),
  values: values && emptyLike(values, values.length),
  bits,
});

function iota(count: number): Uint32Array {
  if (count >= 2 ** 32) {
    throw new UpsweepError("limit-exceeded", `indices are u32, too narrow for ${count} keys`);
  }
  const indices = new Uint32Array(count);
  for (let i = 0; i < count; i++) indices[i] = i;
  return indices;
}

export async function sortInRuns(
  gpu: Context,
  sortWhole: SortWhole,
  { output = "keys", ...given }: SortDescriptor,
  arrays: SortArrays,
  runLength: number,
) {
  const count = arrays.keys.length;
  // Across runs, indices travel as values.
  const descriptor: SortDescriptor = output === "keys" ? given : { ...given, value: "u32" };
  const input = output === "keys" ? arrays : { ...arrays, values: iota(count) };
  const [runs, merged] = [blank(input), blank(input)];

  const sortChunk = async (from: SortArrays, to: SortArrays, at: number) => {
    const sorted = await sortWhole(descriptor, slice(from, at, at + runLength));
    copy({ keys: sorted.outputKeys, values: sorted.outputValues }, slice(to, at, count));
  };
  for (let at = 0; at < count; at += runLength) await sortChunk(input, runs, at);

  const sortedRuns = { descriptor, bits: arrays.bits, keys: runs.keys, runLength };
  let before = new Array<number>(Math.ceil(count / runLength)).fill(0);
  for (let at = 0; at < count; at += runLength) {
    const after = gpu.executor.core("cutRuns", sortedRuns, Math.min(at + runLength, count));
    let to = at;
    for (const [run, end] of after.entries()) {
      const first = run * runLength;
      copy(slice(runs, first + before[run], first + end), slice(merged, to, count));
      to += end - before[run];
    }
    before = after;
    await sortChunk(merged, merged, at);
  }
  return {
    ...(output !== "indices" && { outputKeys: merged.keys }),
    ...(merged.values && { [output === "keys" ? "outputValues" : "outputIndices"]: merged.values }),
  };
}
