// The parts that descriptors and arguments are made of. Those with one shape in C++ and here are
// generated from the primitives' tables, as primitives.d.ts.

import type { Primitive } from "./primitive.js";
import type * as P from "./primitives.js";

export type * from "./primitives.js";

type Create<Descriptor, Args> = (descriptor?: Descriptor) => Promise<Primitive<Args>>;

/** A descriptor that has `Field` needs the array `Name` in each call. */
type Needing<
  Descriptor,
  Args,
  Field extends string,
  Name extends string,
> = Field extends keyof Descriptor
  ? (
      descriptor: Descriptor & Record<Field, Payload>,
    ) => Promise<Primitive<Args & Record<Name, View>>>
  : unknown;

/** Checks a descriptor, and compiles the user's WGSL in it. */
export type Factory<Descriptor, Args> = Needing<Descriptor, Args, "value", "values"> &
  Needing<Descriptor, Args, "payload", "payload"> &
  Create<Descriptor, Args>;

/** An element that is only moved: a type, or a number of bytes. */
export type Payload = P.Type | number;

/** Elements in a buffer with STORAGE usage. All numbers are bytes; a stride of zero is packed. */
export type View =
  GPUBuffer | { buffer: GPUBuffer; offset?: number; size?: number; stride?: number };

/** A u32 in a STORAGE buffer, read when the call runs and clamped to `capacity` elements. */
export type GpuCount = GPUBuffer | { buffer: GPUBuffer; offset?: number; capacity?: number };

/** With only a `capacity`, the count is given each time that the bound call is recorded. */
export type Count = number | GpuCount | { capacity: number };

/** One element: a number, its bytes, or a view of it on the GPU. */
export type Scalar = number | bigint | BufferSource | View;

export interface Range {
  buffer: GPUBuffer;
  offset: number;
  size: number;
}

/** One scratch buffer of a call. Its contents do not matter before the call, or after it. */
export interface ScratchNeed {
  size: number;
  usage: GPUBufferUsageFlags;
}

/** `count` segments between `count + 1` u32 offsets, or rows of one length. */
export type Segments = { offsets: View; count: number | GpuCount } | { rowLength: number };

export type ScanAlgorithm = "single-pass" | "hierarchical";
export type SortAlgorithm = "onesweep" | "reduce-then-scan" | "four-bit";

/** How a call runs. */
export interface Method {
  algorithm: P.Algorithm;
  /** Zero but for sorts. */
  digitBits: number;
}

// What several primitives have in common.
export type ElementDescriptor = P.CopyDescriptor;
export type KeyDescriptor = P.UniqueDescriptor;
export type SegmentedArgs = P.SegmentedScanArgs;
export type ReorderArgs = Omit<P.SortArgs, "bits">;
export type RunsArgs = Omit<P.UniqueArgs, "outputIndices">;
