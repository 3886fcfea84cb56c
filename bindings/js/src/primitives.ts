// Each primitive's descriptor and arguments, as its header in include/upsweep has them.

import type { Primitive } from "./primitive.js";
import type * as T from "./types.js";

/** Elements of `type` under `op`, or else a monoid. */
export interface ReduceDescriptor {
  type?: T.Type;
  op?: T.Op;
  monoid?: T.Monoid;
  transform?: T.Transform;
  wgsl?: T.SnippetScope;
}

export interface SegmentedScanDescriptor extends ReduceDescriptor {
  exclusive?: boolean;
}

export interface ScanDescriptor extends SegmentedScanDescriptor {
  algorithm?: "auto" | T.ScanAlgorithm;
}

export interface ReduceByKeyDescriptor extends ReduceDescriptor {
  key?: T.Type;
}

export interface SegmentedSortDescriptor {
  key?: T.Type;
  /** Cannot be combined with indices. */
  value?: T.Payload;
  output?: T.SortOutput;
  order?: T.Order;
}

export interface SortDescriptor extends SegmentedSortDescriptor {
  algorithm?: "auto" | T.SortAlgorithm;
}

export interface HistogramDescriptor {
  /** "f32" by default. */
  type?: T.Type;
  binning?: T.Binning;
  closeLast?: boolean;
  function?: T.Transform;
  wgsl?: T.SnippetScope;
}

export interface MultisplitDescriptor {
  key?: T.Type;
  value?: T.Payload;
  output?: T.SortOutput;
  /** "bit-field" by default. */
  binning?: T.Binning;
  function?: T.Transform;
  wgsl?: T.SnippetScope;
}

export interface SelectDescriptor {
  type?: T.Type;
  /** A WGSL type that replaces `type`. */
  element?: string;
  /** Sees the element `x` and its index `i`: `return x > u.near;` */
  predicate?: string;
  flag?: T.Type;
  payload?: T.Payload;
  /** The rejected elements follow the kept ones, in order too. */
  partition?: boolean;
  wgsl?: T.SnippetScope;
}

export interface TopKDescriptor {
  /** "f32" by default. */
  key?: T.Type;
  /** True by default. */
  largest?: boolean;
}

export interface IndirectDescriptor {
  command?: "dispatch" | "draw-vertices" | "draw-instances" | "draw-indexed-instances";
}

export interface ElementDescriptor {
  element?: T.Payload;
}

export interface KeyDescriptor {
  key?: T.Type;
}

export interface CopyArgs {
  input: T.View;
  output: T.View;
  count: T.Count;
}

export interface ReduceArgs extends CopyArgs {
  initial?: T.Scalar;
  wgsl?: T.SnippetArgs;
  firstIndex?: number;
}

export interface ScanArgs extends ReduceArgs {
  total?: T.View;
}

export interface SegmentedArgs extends CopyArgs {
  segments: T.Segments;
  wgsl?: T.SnippetArgs;
}

export interface HistogramArgs extends CopyArgs {
  bins: T.Bins;
  accumulate?: boolean;
  wgsl?: T.SnippetArgs;
  firstIndex?: number;
}

export interface GatherArgs extends CopyArgs {
  indices: T.View;
}

export interface PermutationArgs {
  output: T.View;
  count: T.Count;
  seed?: number | bigint;
}

export interface ShuffleArgs extends PermutationArgs {
  input: T.View;
}

export interface IndirectArgs {
  count: T.Count;
  output: T.View;
  perElement?: number;
}

/** Keys and values are reordered in place unless they have outputs. */
export interface ReorderArgs {
  keys: T.View;
  values?: T.View;
  count: T.Count;
  outputKeys?: T.View;
  outputValues?: T.View;
  outputIndices?: T.View;
}

export interface SortArgs extends ReorderArgs {
  bits?: T.BitRange;
}

export interface SegmentedSortArgs extends SortArgs {
  segments: T.Segments;
}

export interface MultisplitArgs extends ReorderArgs {
  bins: T.Bins;
  outputOffsets?: T.View;
  wgsl?: T.SnippetArgs;
}

export interface SelectArgs {
  input?: T.View;
  flags?: T.View;
  payload?: T.View;
  count: T.Count;
  output?: T.View;
  outputPayload?: T.View;
  outputIndices?: T.View;
  outputCount?: T.GpuCount;
  wgsl?: T.SnippetArgs;
}

export interface RunsArgs {
  keys: T.View;
  count: T.Count;
  outputKeys?: T.View;
  outputCount?: T.GpuCount;
}

export interface UniqueArgs extends RunsArgs {
  outputIndices?: T.View;
}

export interface RunLengthArgs extends RunsArgs {
  outputLengths?: T.View;
}

export interface ReduceByKeyArgs extends RunsArgs {
  values: T.View;
  outputValues?: T.View;
  wgsl?: T.SnippetArgs;
}

export interface TopKArgs {
  keys: T.View;
  count: T.Count;
  k: number;
  rowLength?: number;
  outputKeys?: T.View;
  outputIndices?: T.View;
}

/** Checks a descriptor, and compiles the user's WGSL in it. Types are "u32" by default. */
export type Factory<Descriptor, Args> = (descriptor?: Descriptor) => Promise<Primitive<Args>>;

export interface Primitives {
  /** Copies by a kernel, so it works inside a pass, with strides and with a GPU count. */
  copy: Factory<ElementDescriptor, CopyArgs>;
  /** `output[i] = input[indices[i]]`. */
  gather: Factory<ElementDescriptor, GatherArgs>;
  /** Counts the samples in each bin. */
  histogram: Factory<HistogramDescriptor, HistogramArgs>;
  /** Turns a count into the arguments of an indirect dispatch or draw. */
  indirect: Factory<IndirectDescriptor, IndirectArgs>;
  /** Groups keys by bin, stably. */
  multisplit: Factory<MultisplitDescriptor, MultisplitArgs>;
  /** The numbers below `count` in a random order, the same for one seed on every device. */
  permutation: Factory<Record<string, never>, PermutationArgs>;
  /** Combines all elements, in operand order. */
  reduce: Factory<ReduceDescriptor, ReduceArgs>;
  /** Reduces the values of each run of equal keys. */
  reduceByKey: Factory<ReduceByKeyDescriptor, ReduceByKeyArgs>;
  /** The key and the length of each run of equal keys. */
  runLength: Factory<KeyDescriptor, RunLengthArgs>;
  /** Prefix sums under any monoid. */
  scan: Factory<ScanDescriptor, ScanArgs>;
  /** `output[indices[i]] = input[i]`. */
  scatter: Factory<ElementDescriptor, GatherArgs>;
  segmentedReduce: Factory<ReduceDescriptor, SegmentedArgs>;
  segmentedScan: Factory<SegmentedScanDescriptor, SegmentedArgs>;
  segmentedSort: Factory<SegmentedSortDescriptor, SegmentedSortArgs>;
  /** Keeps the elements that pass a predicate or have a flag, in order. */
  select: Factory<SelectDescriptor, SelectArgs>;
  /** `output[i] = input[permutation[i]]`. */
  shuffle: Factory<ElementDescriptor, ShuffleArgs>;
  /** A stable radix sort. */
  sort: Factory<SortDescriptor, SortArgs>;
  /** The first `k` keys of a stable sort, best first. */
  topK: Factory<TopKDescriptor, TopKArgs>;
  /** The first key of each run of equal keys. */
  unique: Factory<KeyDescriptor, UniqueArgs>;
}
