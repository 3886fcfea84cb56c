// The primitives on typed arrays: each uploads, runs and reads back. Inputs are left as they are.
// Options that a function does not name go to the primitive's descriptor, which checks them.

import { typeOf, type TypedArray } from "./buffers.js";
import type { Context } from "./context.js";
import { classOf, refuse } from "./error.js";
import type { ScanDescriptor, SortDescriptor } from "./primitives.js";
import { withTrip, type Trip } from "./trip.js";
import type { BitRange, Op, Segments, Transform } from "./types.js";

export interface SortOptions extends Pick<SortDescriptor, "order" | "algorithm"> {
  bits?: BitRange;
}

export interface FoldOptions {
  op?: Exclude<Op, "argmin" | "argmax">;
  transform?: Pick<Transform, "body">;
}

export interface ScanOptions extends FoldOptions, Pick<ScanDescriptor, "exclusive" | "algorithm"> {
  initial?: number | bigint;
}

/** Even bins, or the bins between edges. */
export type HostBins = { count: number; low: number; high: number } | { edges: ArrayLike<number> };

/** Offsets from 0 to the number of elements, or the length of a row. */
export type HostSegments = Uint32Array | number;

function checkLengths(name: string, array: TypedArray, keys: TypedArray): void {
  if (array.length === keys.length) return;
  refuse(`${name}: has ${array.length} elements, but must have ${keys.length}`);
}

function checkU32(name: string, array: Uint32Array): void {
  if (typeOf(array) !== "u32") refuse(`${name}: must be a Uint32Array, not ${classOf(array)}`);
}

/** The caller's options, and what the arrays themselves decide. */
function describe<Options extends object, const Decided extends object>(
  options: Options,
  decided: Decided,
) {
  const clash = Object.keys(decided).find((name) => name in options);
  if (clash !== undefined) refuse(`options.${clash}: cannot be set, since the arrays decide it`);
  return { ...options, ...decided };
}

/** A descriptor whose results are of the input's own type. */
function fold<Options extends FoldOptions>(input: TypedArray, options: Options) {
  const changesType = (options.op as Op | undefined)?.startsWith("arg") ?? false;
  if (changesType || "monoid" in options || "input" in (options.transform ?? {})) {
    refuse("options: argmin, argmax, monoids and a transform's input need the buffer form");
  }
  return describe(options, { type: typeOf(input) });
}

function segmentsOf(trip: Trip, segments: HostSegments, length: number) {
  if (typeof segments === "number") {
    const rows = segments > 0 ? Math.ceil(length / segments) : 0;
    return { segments: { rowLength: segments } satisfies Segments, rows };
  }
  checkU32("segments", segments);
  const rising = segments.every((offset, i) => i === 0 || segments[i - 1] <= offset);
  if (!rising || segments[0] !== 0 || segments.at(-1) !== length) {
    refuse(`segments: the offsets must rise from 0 to ${length}`);
  }
  const rows = segments.length - 1;
  return { segments: { offsets: trip.input(segments), count: rows } satisfies Segments, rows };
}

const binningOf = (bins: HostBins) => ("edges" in bins ? "edges" : "even");
const binCount = (bins: HostBins) => ("edges" in bins ? bins.edges.length - 1 : bins.count);

/** Room for a u32 a bin and one more. The core refuses a count that this cuts. */
function binBytes(bins: HostBins): number {
  const mostBins = 2 ** 24;
  return 4 * (Math.min(Math.max(binCount(bins) || 0, 0), mostBins) + 1);
}

export function sort<T extends TypedArray>(gpu: Context, keys: T, options: SortOptions = {}) {
  return withTrip(gpu, async (trip) => {
    const { bits, ...descriptor } = options;
    const args = { keys: trip.input(keys), count: keys.length, bits };
    await trip.run(gpu.sort(describe(descriptor, { key: typeOf(keys) })), args);
    return trip.read(args.keys, keys);
  });
}

export function sortPairs<K extends TypedArray, V extends TypedArray>(
  gpu: Context,
  keys: K,
  values: V,
  options: SortOptions = {},
) {
  return withTrip(gpu, async (trip) => {
    const { bits, ...descriptor } = options;
    const args = { keys: trip.input(keys), values: trip.input(values), count: keys.length, bits };
    checkLengths("values", values, keys);
    await trip.run(
      gpu.sort(describe(descriptor, { key: typeOf(keys), value: typeOf(values) })),
      args,
    );
    return { keys: await trip.read(args.keys, keys), values: await trip.read(args.values, values) };
  });
}

/** The indices that sort the keys, stably. */
export function argsort(gpu: Context, keys: TypedArray, options: SortOptions = {}) {
  return withTrip(gpu, async (trip) => {
    const { bits, ...descriptor } = options;
    const count = keys.length;
    const args = { keys: trip.input(keys), outputIndices: trip.output(4 * count), count, bits };
    await trip.run(gpu.sort(describe(descriptor, { key: typeOf(keys), output: "indices" })), args);
    return trip.readU32(args.outputIndices, count);
  });
}

export function scan<T extends TypedArray>(gpu: Context, input: T, options: ScanOptions = {}) {
  return withTrip(gpu, async (trip) => {
    const { initial, ...descriptor } = options;
    const args = { input: trip.input(input), output: trip.output(input.byteLength), initial };
    await trip.run(gpu.scan(fold(input, descriptor)), { ...args, count: input.length });
    return trip.read(args.output, input);
  });
}

export function reduce<T extends TypedArray>(
  gpu: Context,
  input: T,
  options: Omit<ScanOptions, "exclusive" | "algorithm"> = {},
): Promise<T[number]> {
  return withTrip(gpu, async (trip) => {
    const { initial, ...descriptor } = options;
    const args = { input: trip.input(input), output: trip.output(8), count: input.length, initial };
    await trip.run(gpu.reduce(fold(input, descriptor)), args);
    return (await trip.read(args.output, input, 1))[0];
  });
}

export function histogram(
  gpu: Context,
  input: TypedArray,
  bins: HostBins,
  options: { closeLast?: boolean } = {},
) {
  return withTrip(gpu, async (trip) => {
    const args = { input: trip.input(input), output: trip.output(binBytes(bins)), bins };
    const primitive = gpu.histogram(
      describe(options, { type: typeOf(input), binning: binningOf(bins) }),
    );
    await trip.run(primitive, { ...args, count: input.length });
    return trip.readU32(args.output, binCount(bins));
  });
}

/** The keys grouped by bin, stably, and where each bucket starts and the last ends. */
export function multisplit<T extends TypedArray>(gpu: Context, keys: T, bins: HostBins) {
  return withTrip(gpu, async (trip) => {
    const args = { keys: trip.input(keys), outputOffsets: trip.output(binBytes(bins)), bins };
    const primitive = gpu.multisplit({ key: typeOf(keys), binning: binningOf(bins) });
    await trip.run(primitive, { ...args, count: keys.length });
    const offsets = await trip.readU32(args.outputOffsets, binCount(bins) + 1);
    return { keys: await trip.read(args.keys, keys), offsets };
  });
}

/** The elements whose flag is not zero, or that pass a WGSL predicate such as "return x > 0;". */
export function select<T extends TypedArray>(gpu: Context, input: T, keep: TypedArray | string) {
  return withTrip(gpu, async (trip) => {
    const args = {
      input: trip.input(input),
      flags: typeof keep === "string" ? undefined : trip.input(keep),
      count: input.length,
      output: trip.output(input.byteLength),
      outputCount: trip.output(4),
    };
    if (typeof keep !== "string") checkLengths("flags", keep, input);
    const test = typeof keep === "string" ? { predicate: keep } : { flag: typeOf(keep) };
    await trip.run(gpu.select({ ...test, type: typeOf(input) }), args);
    const [kept] = await trip.readU32(args.outputCount, 1);
    return trip.read(args.output, input, kept);
  });
}

export function gather<T extends TypedArray>(gpu: Context, input: T, indices: Uint32Array) {
  return withTrip(gpu, async (trip) => {
    checkU32("indices", indices);
    const count = indices.length;
    const args = {
      input: { buffer: trip.input(input), size: input.byteLength },
      indices: trip.input(indices),
      output: trip.output(count * input.BYTES_PER_ELEMENT),
    };
    await trip.run(gpu.gather({ element: typeOf(input) }), { ...args, count });
    return trip.read(args.output, input, count);
  });
}

function runsOf(trip: Trip, keys: TypedArray) {
  return {
    keys: trip.input(keys),
    count: keys.length,
    outputKeys: trip.output(keys.byteLength),
    outputCount: trip.output(4),
  };
}

/** The first key of each run of equal neighbours. */
export function unique<T extends TypedArray>(gpu: Context, keys: T) {
  return withTrip(gpu, async (trip) => {
    const args = runsOf(trip, keys);
    await trip.run(gpu.unique({ key: typeOf(keys) }), args);
    const [runs] = await trip.readU32(args.outputCount, 1);
    return trip.read(args.outputKeys, keys, runs);
  });
}

export function runLength<T extends TypedArray>(gpu: Context, keys: T) {
  return withTrip(gpu, async (trip) => {
    const args = { ...runsOf(trip, keys), outputLengths: trip.output(4 * keys.length) };
    await trip.run(gpu.runLength({ key: typeOf(keys) }), args);
    const [runs] = await trip.readU32(args.outputCount, 1);
    const lengths = await trip.readU32(args.outputLengths, runs);
    return { keys: await trip.read(args.outputKeys, keys, runs), lengths };
  });
}

export function reduceByKey<K extends TypedArray, V extends TypedArray>(
  gpu: Context,
  keys: K,
  values: V,
  options: FoldOptions = {},
) {
  return withTrip(gpu, async (trip) => {
    const args = {
      ...runsOf(trip, keys),
      values: trip.input(values),
      outputValues: trip.output(values.byteLength),
    };
    checkLengths("values", values, keys);
    await trip.run(gpu.reduceByKey(describe(fold(values, options), { key: typeOf(keys) })), args);
    const [runs] = await trip.readU32(args.outputCount, 1);
    return {
      keys: await trip.read(args.outputKeys, keys, runs),
      values: await trip.read(args.outputValues, values, runs),
    };
  });
}

/** The `k` largest or smallest keys, best first, and their indices. */
export function topK<T extends TypedArray>(
  gpu: Context,
  keys: T,
  k: number,
  options: { largest?: boolean } = {},
) {
  return withTrip(gpu, async (trip) => {
    const room = k > 0 ? Math.min(k, keys.length) : 0;
    const args = {
      keys: trip.input(keys),
      outputKeys: trip.output(room * keys.BYTES_PER_ELEMENT),
      outputIndices: trip.output(room * 4),
    };
    await trip.run(gpu.topK(describe(options, { key: typeOf(keys) })), {
      ...args,
      count: keys.length,
      k,
    });
    const indices = await trip.readU32(args.outputIndices, k);
    return { keys: await trip.read(args.outputKeys, keys, k), indices };
  });
}

export function permutation(gpu: Context, count: number, seed: number | bigint) {
  return withTrip(gpu, async (trip) => {
    const output = trip.output(count > 0 ? 4 * count : 0);
    await trip.run(gpu.permutation(), { output, count, seed });
    return trip.readU32(output, count);
  });
}

export function shuffle<T extends TypedArray>(gpu: Context, input: T, seed: number | bigint) {
  return withTrip(gpu, async (trip) => {
    const args = { input: trip.input(input), output: trip.output(input.byteLength), seed };
    await trip.run(gpu.shuffle({ element: typeOf(input) }), { ...args, count: input.length });
    return trip.read(args.output, input);
  });
}

export function segmentedSort<T extends TypedArray>(
  gpu: Context,
  keys: T,
  cuts: HostSegments,
  options: Omit<SortOptions, "algorithm"> = {},
) {
  return withTrip(gpu, async (trip) => {
    const { bits, ...descriptor } = options;
    const args = { keys: trip.input(keys), count: keys.length, bits };
    const { segments } = segmentsOf(trip, cuts, keys.length);
    await trip.run(gpu.segmentedSort(describe(descriptor, { key: typeOf(keys) })), {
      ...args,
      segments,
    });
    return trip.read(args.keys, keys);
  });
}

export function segmentedScan<T extends TypedArray>(
  gpu: Context,
  input: T,
  cuts: HostSegments,
  options: FoldOptions & { exclusive?: boolean } = {},
) {
  return withTrip(gpu, async (trip) => {
    const count = input.length;
    const args = { input: trip.input(input), output: trip.output(input.byteLength), count };
    const { segments } = segmentsOf(trip, cuts, count);
    await trip.run(gpu.segmentedScan(fold(input, options)), { ...args, segments });
    return trip.read(args.output, input);
  });
}

export function segmentedReduce<T extends TypedArray>(
  gpu: Context,
  input: T,
  cuts: HostSegments,
  options: FoldOptions = {},
) {
  return withTrip(gpu, async (trip) => {
    const args = { input: trip.input(input), count: input.length };
    const { segments, rows } = segmentsOf(trip, cuts, input.length);
    const output = trip.output(rows * input.BYTES_PER_ELEMENT);
    await trip.run(gpu.segmentedReduce(fold(input, options)), { ...args, output, segments });
    return trip.read(output, input, rows);
  });
}
