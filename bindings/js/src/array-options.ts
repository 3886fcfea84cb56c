// What the functions on typed arrays share: their options, and how those reach a call.

import { standsFor, typeOf, type HalfArray, type TypedArray } from "./buffers.js";
import type { Context } from "./context.js";
import { classOf, refuse } from "./error.js";
import { call, type OnHost } from "./round-trip.js";
import type * as P from "./types.js";

export interface SortOptions extends Pick<P.SortDescriptor, "order" | "algorithm" | "nanLast"> {
  bits?: P.BitRange;
  /** For a Uint16Array that holds the bits of such floats. */
  key?: "f16" | "bf16";
}

/** Options under which a result has the input's own type, widened to 32 bits. */
export interface FoldOptions {
  op?: Exclude<P.Op, "argmin" | "argmax">;
  transform?: Pick<P.Transform, "body">;
}

export interface ScanOptions
  extends FoldOptions, Pick<P.ScanDescriptor, "exclusive" | "algorithm" | "appendTotal"> {
  initial?: number | bigint;
}

/** Bins as the buffer form has them. Edges imply that binning. */
export type HostBins = Omit<P.Bins, "gpuEdges">;

/** Offsets from 0 to the number of elements, or the length of a row. */
export type HostSegments = Uint32Array | number;

/** The values behind `options.wgsl`. */
export type HostSnippetArgs = OnHost<P.SnippetArgs>;

export type Initial = Pick<P.ScanArgs, "initial">;
interface IndexingOp {
  op: "argmin" | "argmax";
}

/** The results of a fold of a T. A monoid's come as an array of the type of its components. */
export type Folded<T, Options> = Options extends IndexingOp
  ? { values: Values<T, Options>; indices: Uint32Array }
  : Values<T, Options>;
type Values<T, Options> = Options extends { monoid: object } | { type: string }
  ? TypedArray
  : Widened<T>;
export type Widened<T> = T extends Uint8Array | Uint8ClampedArray | Uint16Array
  ? Uint32Array
  : T extends Int8Array | Int16Array
    ? Int32Array
    : T extends HalfArray
      ? Float32Array
      : T;

export type Reduced<T extends TypedArray, Options> = Options extends IndexingOp
  ? { value: Values<T, Options>[number]; index: number }
  : Options extends { monoid: object }
    ? TypedArray
    : Values<T, Options>[number];

type Results = Record<string, TypedArray> & { outputCount: number };

/** Options that are arguments of the call, and not of the descriptor. */
const argumentNames = ["bits", "initial", "rowLength", "count", "clear"];

/** A function's options, less the undefined ones, over its defaults. */
export function withDefaults<O extends object>(defaults: object, options: O): O {
  if (classOf(options) !== "Object") refuse(`options: must be an object, not ${classOf(options)}`);
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return { ...defaults, ...Object.fromEntries(given) } as O;
}

/** `decided` is the part of the descriptor that the function and its arrays decide. */
export async function run(
  gpu: Context,
  name: keyof P.Primitives,
  args: object,
  decided: Record<string, unknown>,
  options: object = {},
) {
  const [descriptor, all]: Record<string, unknown>[] = [{ ...decided }, { ...args }];
  for (const [key, value] of Object.entries(withDefaults({}, options))) {
    if (key in decided && decided[key] !== value && !standsFor(decided[key], value)) {
      refuse(`options.${key}: cannot be set, since the function and its arrays decide it`);
    }
    (argumentNames.includes(key) ? all : descriptor)[key] = value;
  }
  return (await call(gpu, name, descriptor, all)) as unknown as Results;
}

/** The result has the input's type, unless a transform converts to another. */
export const typeFor = (input: TypedArray, options?: P.ReduceDescriptor) =>
  options?.type && options.transform?.input ? {} : { type: typeOf(input) };

export const indexes = ({ op, monoid }: P.ReduceDescriptor = {}) =>
  !monoid && op?.startsWith("arg");

/** Parts the values of argmin and argmax from their indices, which are padded to their size. */
export function unzip(pairs: TypedArray) {
  const words = new Uint32Array(pairs.buffer);
  const step = pairs.BYTES_PER_ELEMENT / 4;
  const values = pairs.filter((_, i) => i % 2 === 0);
  return { values, indices: words.filter((_, i) => i % (2 * step) === step) };
}

export function folded<T, Options extends P.ReduceDescriptor>(
  output: TypedArray,
  options?: Options,
) {
  return (indexes(options) ? unzip(output) : output) as Folded<T, Options>;
}

export const segmentsOf = (cuts: HostSegments) =>
  typeof cuts === "number" ? { rowLength: cuts } : { offsets: cuts };

export function binned(
  bins: HostBins | undefined,
  options: Pick<P.HistogramDescriptor, "function">,
) {
  const binning = bins?.edges ? "edges" : bins?.firstBit === undefined ? "even" : "bit-field";
  const given = withDefaults({}, options);
  return { binning: given.function ? "function" : binning, ...given };
}
