// The primitives on typed arrays, whose classes give the types. Inputs are left as they are.
// Options that a function does not name go to the primitive's descriptor, which checks them.

import {
  binned,
  folded,
  indexes,
  run,
  segmentsOf,
  typeFor,
  unzip,
  withDefaults,
  type FoldOptions,
  type HostBins,
  type HostSegments,
  type HostSnippetArgs,
  type Initial,
  type Reduced,
  type ScanOptions,
  type SortOptions,
} from "./array-options.js";
import { typeOf, type TypedArray } from "./buffers.js";
import type { Context } from "./context.js";
import { classOf, refuse } from "./error.js";
import { call } from "./round-trip.js";
import type * as P from "./types.js";

export { call, type OnHost, type Outputs } from "./round-trip.js";

export type {
  Folded,
  FoldOptions,
  HostBins,
  HostSegments,
  HostSnippetArgs,
  Reduced,
  ScanOptions,
  SortOptions,
} from "./array-options.js";
export * from "./paired-arrays.js";

const sortOf = (keys: TypedArray, output = "keys") => ({ key: typeOf(keys), output });

export async function sort<T extends TypedArray>(gpu: Context, keys: T, options: SortOptions = {}) {
  return (await run(gpu, "sort", { keys }, sortOf(keys), options)).outputKeys as T;
}

/** `options.value` gives the bytes of a value that is several elements of its array. */
export async function sortPairs<K extends TypedArray, V extends TypedArray>(
  gpu: Context,
  keys: K,
  values: V,
  options: SortOptions & { value?: number } = {},
) {
  const withValue = withDefaults({ value: typeOf(values) }, options);
  const out = await run(gpu, "sort", { keys, values }, sortOf(keys), withValue);
  return { keys: out.outputKeys as K, values: out.outputValues as V };
}

/** The indices that sort the keys, stably. */
export async function argsort(gpu: Context, keys: TypedArray, options: SortOptions = {}) {
  const decided = sortOf(keys, "indices");
  return (await run(gpu, "sort", { keys }, decided, options)).outputIndices as Uint32Array;
}

export async function scan<
  T extends TypedArray,
  const O extends P.ScanDescriptor & Initial = ScanOptions,
>(gpu: Context, input: T, options?: O, wgsl?: HostSnippetArgs) {
  const { output } = await run(gpu, "scan", { input, wgsl }, typeFor(input, options), options);
  return folded<T, O>(output, options);
}

export async function reduce<
  T extends TypedArray,
  const O extends P.ReduceDescriptor & Initial = FoldOptions & Initial,
>(gpu: Context, input: T, options?: O, wgsl?: HostSnippetArgs) {
  const { output } = await run(gpu, "reduce", { input, wgsl }, typeFor(input, options), options);
  if (!indexes(options)) return (options?.monoid ? output : output[0]) as Reduced<T, O>;
  return { value: output[0], index: unzip(output).indices[0] } as Reduced<T, O>;
}

export async function histogram(
  gpu: Context,
  input: TypedArray,
  bins: HostBins,
  options: Omit<P.HistogramDescriptor, "type" | "weight" | "op"> = {},
  wgsl?: HostSnippetArgs,
) {
  const [args, decided] = [{ input, bins, wgsl }, { type: typeOf(input) }];
  return (await run(gpu, "histogram", args, decided, binned(bins, options))).output as Uint32Array;
}

/** The keys grouped by bin, stably, and where each bucket starts and the last ends. */
export async function multisplit<T extends TypedArray>(
  gpu: Context,
  keys: T,
  bins: HostBins,
  options: Pick<P.MultisplitDescriptor, "binning" | "function" | "wgsl"> = {},
  wgsl?: HostSnippetArgs,
) {
  const args = { keys, bins, outputOffsets: true, wgsl };
  const out = await run(gpu, "multisplit", args, sortOf(keys), binned(bins, options));
  return { keys: out.outputKeys as T, offsets: out.outputOffsets as Uint32Array };
}

type SelectOptions = Pick<P.SelectDescriptor, "element" | "wgsl">;

/** The arguments and the descriptor of a select. */
function selection(input: TypedArray, keep: TypedArray | string, wgsl?: HostSnippetArgs) {
  const flags = typeof keep === "string" ? undefined : keep;
  const test = typeof keep === "string" ? { predicate: keep } : { flag: typeOf(keep) };
  return [
    { input, flags, output: true, wgsl },
    { ...test, type: typeOf(input) },
  ] as const;
}

/** The elements whose flag is not zero, or that pass a WGSL predicate such as "return x > 0;". */
export async function select<T extends TypedArray>(
  gpu: Context,
  input: T,
  keep: TypedArray | string,
  options: SelectOptions = {},
  wgsl?: HostSnippetArgs,
) {
  return (await run(gpu, "select", ...selection(input, keep, wgsl), options)).output as T;
}

/** The first `kept` of the `elements` are those that select() gives, and the others follow. */
export async function partition<T extends TypedArray>(
  gpu: Context,
  input: T,
  keep: TypedArray | string,
  options: SelectOptions = {},
  wgsl?: HostSnippetArgs,
) {
  const [args, decided] = selection(input, keep, wgsl);
  const out = await run(gpu, "select", args, { ...decided, partition: true }, options);
  return { elements: out.output as T, kept: out.outputCount };
}

/** `input[indices[i]]` for each i. An index past the end is refused. */
export async function gather<T extends TypedArray>(gpu: Context, input: T, indices: Uint32Array) {
  return (await call(gpu, "gather", { element: typeOf(input) }, { input, indices })).output as T;
}

/** A copy of `output` that has `input[i]` at each `indices[i]`. An index past the end is refused. */
export async function scatter<T extends TypedArray>(
  gpu: Context,
  input: T,
  indices: Uint32Array,
  output: T,
) {
  const element = typeOf(input);
  if (typeOf(output) !== element)
    refuse(`output: holds ${typeOf(output)}, but input holds ${element}`);
  return (await call(gpu, "scatter", { element }, { input, indices, output })).output as T;
}

/**
 * Computes each element by a WGSL function body, which sees each input under its name, and their
 * index `i`. The result has the first input's type, unless `options.type` or `element` is another.
 */
export async function transform(
  gpu: Context,
  inputs: Record<string, TypedArray>,
  body: string,
  options: Pick<P.TransformDescriptor, "type" | "element" | "wgsl"> & { count?: number } = {},
  wgsl?: HostSnippetArgs,
) {
  const typed = Object.entries(inputs).map(([name, array]) => ({ name, type: typeOf(array) }));
  const args = { inputs: Object.values(inputs), wgsl };
  const withType = withDefaults({ type: typed.at(0)?.type }, options);
  return (await run(gpu, "transform", args, { inputs: typed, body }, withType)).output;
}

/** The first key of each run of equal neighbours. */
export async function unique<T extends TypedArray>(gpu: Context, keys: T) {
  return (await call(gpu, "unique", { key: typeOf(keys) }, { keys, outputKeys: true }))
    .outputKeys as T;
}

export async function runLength<T extends TypedArray>(gpu: Context, keys: T) {
  const args = { keys, outputKeys: true, outputLengths: true };
  const out = await call(gpu, "runLength", { key: typeOf(keys) }, args);
  return { keys: out.outputKeys as T, lengths: out.outputLengths as Uint32Array };
}

export async function reduceByKey<
  K extends TypedArray,
  V extends TypedArray,
  const O extends P.ReduceDescriptor = FoldOptions,
>(gpu: Context, keys: K, values: V, options?: O, wgsl?: HostSnippetArgs) {
  const args = { keys, values, outputKeys: true, outputValues: true, wgsl };
  const decided = { key: typeOf(keys), ...typeFor(values, options) };
  const out = await run(gpu, "reduceByKey", args, decided, options);
  return { keys: out.outputKeys as K, values: folded<V, O>(out.outputValues, options) };
}

/** The `k` largest or smallest keys, best first, and their indices: of each row, if it has rows. */
export async function topK<T extends TypedArray>(
  gpu: Context,
  keys: T,
  k: number,
  options: { largest?: boolean; rowLength?: number } = {},
) {
  const args = { keys, k, outputKeys: true, outputIndices: true };
  const out = await run(gpu, "topK", args, { key: typeOf(keys) }, options);
  return { keys: out.outputKeys as T, indices: out.outputIndices as Uint32Array };
}

/** The key that a stable sort puts at place `n`, and its index: of each row, if it has rows. */
export async function nthElement<T extends TypedArray>(
  gpu: Context,
  keys: T,
  n: number,
  options: { largest?: boolean; rowLength?: number } = {},
) {
  const args = { keys, n, outputKeys: true, outputIndices: true };
  const out = await run(gpu, "nthElement", args, { key: typeOf(keys) }, options);
  return { keys: out.outputKeys as T, indices: out.outputIndices as Uint32Array };
}

/** Keys of type `key`, which `transform` computes from the elements: by default, from the numbers. */
export type ComputedKeys = Pick<P.SortDescriptor, "key" | "wgsl"> & { transform: P.Transform };

function computedFrom(elements: TypedArray, options: ComputedKeys) {
  const input = typeOf(elements);
  const { transform, ...rest } = withDefaults({ key: input }, options);
  if (classOf(transform) !== "Object") refuse("options.transform: must be { body }, in WGSL");
  return { ...rest, transform: { input, ...transform } };
}

/** The indices that sort the elements by computed keys, stably. */
export async function argsortBy(
  gpu: Context,
  elements: TypedArray,
  options: ComputedKeys & Omit<SortOptions, "key">,
  wgsl?: HostSnippetArgs,
) {
  const [args, all] = [{ keys: elements, wgsl }, computedFrom(elements, options)];
  return (await run(gpu, "sort", args, { output: "indices" }, all)).outputIndices as Uint32Array;
}

/** As topK(), of computed keys. */
export async function topKBy(
  gpu: Context,
  elements: TypedArray,
  k: number,
  options: ComputedKeys & { largest?: boolean; rowLength?: number },
  wgsl?: HostSnippetArgs,
) {
  const args = { keys: elements, k, outputKeys: true, outputIndices: true, wgsl };
  const out = await run(gpu, "topK", args, {}, computedFrom(elements, options));
  return { keys: out.outputKeys, indices: out.outputIndices as Uint32Array };
}

export async function permutation(gpu: Context, count: number, seed: number | bigint) {
  return (await call(gpu, "permutation", {}, { count, seed })).output as Uint32Array;
}

export async function shuffle<T extends TypedArray>(gpu: Context, input: T, seed: number | bigint) {
  return (await call(gpu, "shuffle", { element: typeOf(input) }, { input, seed })).output as T;
}

export async function segmentedSort<T extends TypedArray>(
  gpu: Context,
  keys: T,
  cuts: HostSegments,
  options: Omit<SortOptions, "algorithm"> = {},
) {
  const args = { keys, segments: segmentsOf(cuts) };
  return (await run(gpu, "segmentedSort", args, sortOf(keys), options)).outputKeys as T;
}

export async function segmentedScan<
  T extends TypedArray,
  const O extends P.SegmentedScanDescriptor = FoldOptions & { exclusive?: boolean },
>(gpu: Context, input: T, cuts: HostSegments, options?: O, wgsl?: HostSnippetArgs) {
  const args = { input, segments: segmentsOf(cuts), wgsl };
  const { output } = await run(gpu, "segmentedScan", args, typeFor(input, options), options);
  return folded<T, O>(output, options);
}

export async function segmentedReduce<
  T extends TypedArray,
  const O extends P.ReduceDescriptor = FoldOptions,
>(gpu: Context, input: T, cuts: HostSegments, options?: O, wgsl?: HostSnippetArgs) {
  const args = { input, segments: segmentsOf(cuts), wgsl };
  const { output } = await run(gpu, "segmentedReduce", args, typeFor(input, options), options);
  return folded<T, O>(output, options);
}
