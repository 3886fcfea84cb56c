// More of arrays.ts: the functions that pair an array with a second one, and the sort made of merges.

import {
  binned,
  folded,
  run,
  segmentsOf,
  typeFor,
  type FoldOptions,
  type HostBins,
  type HostSegments,
  type HostSnippetArgs,
  type SortOptions,
  type Widened,
} from "./array-options.js";
import { typeOf, type TypedArray } from "./buffers.js";
import type { Context } from "./context.js";
import { refuse } from "./error.js";
import { call } from "./round-trip.js";
import type * as P from "./types.js";

export async function scanByKey<
  V extends TypedArray,
  const O extends P.SegmentedScanDescriptor = FoldOptions & { exclusive?: boolean },
>(gpu: Context, keys: TypedArray, values: V, options?: O, wgsl?: HostSnippetArgs) {
  const decided = { key: typeOf(keys), ...typeFor(values, options) };
  const { output } = await run(gpu, "scanByKey", { keys, values, wgsl }, decided, options);
  return folded<V, O>(output, options);
}

/** A copy of `output`, with each `input[i]` combined in at `indices[i]`. */
export async function scatterReduce<T extends TypedArray>(
  gpu: Context,
  input: TypedArray,
  indices: Uint32Array,
  output: T,
  options: P.ScatterReduceDescriptor & { clear?: boolean } = {},
  wgsl?: HostSnippetArgs,
) {
  const args = { input, indices, output, wgsl };
  return (await run(gpu, "scatterReduce", args, typeFor(input, options), options)).output as T;
}

/** Each bin's total of its samples' weights. */
export async function weightedHistogram<W extends TypedArray>(
  gpu: Context,
  input: TypedArray,
  weights: W,
  bins: HostBins,
  options: Omit<P.HistogramDescriptor, "type" | "weight"> = {},
  wgsl?: HostSnippetArgs,
) {
  const decided = { type: typeOf(input), weight: typeOf(weights) };
  const args = { input, weights, bins, wgsl };
  return (await run(gpu, "histogram", args, decided, binned(bins, options))).output as Widened<W>;
}

type OrderOptions = Omit<SortOptions, "algorithm"> & Pick<P.SearchDescriptor, "less" | "wgsl">;
type SearchOptions = OrderOptions & Pick<P.SearchDescriptor, "side">;

/** For each query, how many of the sorted keys go before it. */
export async function search<T extends TypedArray>(
  gpu: Context,
  keys: T,
  queries: T,
  options: SearchOptions = {},
  wgsl?: HostSnippetArgs,
) {
  const out = await run(gpu, "search", { keys, queries, wgsl }, { key: typeOf(keys) }, options);
  return out.output as Uint32Array;
}

/** `which` is each query's segment, or how many queries each segment has in turn. */
export async function segmentedSearch<T extends TypedArray>(
  gpu: Context,
  keys: T,
  cuts: HostSegments,
  queries: T,
  which: Uint32Array | number,
  options: SearchOptions & { withinSegment?: boolean } = {},
  wgsl?: HostSnippetArgs,
) {
  const asking = typeof which === "number" ? "queriesPerSegment" : "querySegments";
  const args = { keys, segments: segmentsOf(cuts), queries, [asking]: which, wgsl };
  return (await run(gpu, "segmentedSearch", args, { key: typeOf(keys) }, options))
    .output as Uint32Array;
}

export async function merge<T extends TypedArray>(
  gpu: Context,
  keys: T,
  otherKeys: T,
  options: OrderOptions = {},
  wgsl?: HostSnippetArgs,
) {
  const args = { keys, otherKeys, outputKeys: true, wgsl };
  return (await run(gpu, "merge", args, { key: typeOf(keys) }, options)).outputKeys as T;
}

/** `less` is a Comparator, or just its body. */
export async function mergeSort<T extends TypedArray>(
  gpu: Context,
  keys: T,
  less: P.Comparator | string,
  options: Pick<P.MergeSortDescriptor, "wgsl"> = {},
  wgsl?: HostSnippetArgs,
) {
  const decided = { key: typeOf(keys), less: typeof less === "string" ? { body: less } : less };
  return (await run(gpu, "mergeSort", { keys, wgsl }, decided, options)).outputKeys as T;
}

function expansion(counts: Uint32Array) {
  const capacity = typeOf(counts) === "u32" ? counts.reduce((sum, count) => sum + count, 0) : 0;
  if (capacity >= 2 ** 30 - 1) refuse(`counts: their sum, ${capacity}, is more than a call takes`);
  return { counts, capacity };
}

/** For each of `counts[i]` outputs, its source i and its rank among them. */
export async function expand(gpu: Context, counts: Uint32Array) {
  const args = { ...expansion(counts), outputSources: true, outputRanks: true };
  const out = await call(gpu, "expand", {}, args);
  return { sources: out.outputSources as Uint32Array, ranks: out.outputRanks as Uint32Array };
}

/** Each `values[i]`, `counts[i]` times. */
export async function repeat<T extends TypedArray>(gpu: Context, values: T, counts: Uint32Array) {
  const args = { ...expansion(counts), values };
  return (await call(gpu, "expand", { value: typeOf(values) }, args)).outputValues as T;
}
