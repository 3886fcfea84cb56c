// The parts that descriptors and arguments are made of. They are those of include/upsweep, in
// camelCase, and the contracts in those headers hold here too.

export type Type =
  "u8" | "i8" | "u16" | "i16" | "f16" | "u32" | "i32" | "f32" | "u64" | "i64" | "f64";

/** An element that is only moved: a type, or a number of bytes. */
export type Payload = Type | number;

/** Elements in a buffer with STORAGE usage. All numbers are bytes; a stride of zero is packed. */
export type View =
  GPUBuffer | { buffer: GPUBuffer; offset?: number; size?: number; stride?: number };

/** A u32 in a STORAGE buffer, read when the call runs and clamped to `capacity` elements. */
export type GpuCount = GPUBuffer | { buffer: GPUBuffer; offset?: number; capacity?: number };

export type Count = number | GpuCount;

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

/** argmin and argmax give a value and then its u32 index. */
export type Op = "add" | "mul" | "min" | "max" | "and" | "or" | "xor" | "argmin" | "argmax";

/** An associative operation in WGSL. It need not commute: `a` is always the earlier operand. */
export interface Monoid {
  /** A name or `struct { a: f32, b: f32 }`, of at most 64 bytes. Snippets call it `Value`. */
  type: string;
  /** `return Value(1.0, 0.0);` */
  identity: string;
  /** `return Value(a.a * b.a, a.b * b.a + b.b);` */
  combine: string;
}

export interface Transform {
  /** The WGSL type of the stored element; by default, the result's type. */
  input?: string;
  /** Sees the stored element `x` and its index `i`: `return x * x;` */
  body: string;
}

/** What a primitive's WGSL snippets may use. */
export interface SnippetScope {
  declarations?: string;
  /** The type of `u`: a name, or `struct { near: f32, far: f32 }`. */
  uniforms?: string;
  /** Read-only buffers: `name(index)` returns a `type`. */
  buffers?: { name: string; type: string }[];
}

/** The buffers behind a SnippetScope, for one call. */
export interface SnippetArgs {
  /** UNIFORM usage, at a multiple of 256 bytes. */
  uniforms?: View;
  buffers?: View[];
}

export type Order = "ascending" | "descending";

/** With "indices" alone, the keys stay as they are. */
export type SortOutput = "keys" | "keys-and-indices" | "indices";

/** Bits [begin, end) of a key's order-preserving unsigned form. */
export interface BitRange {
  begin?: number;
  end: number;
}

export type Binning = "even" | "edges" | "bit-field" | "function";

/** Half-open bins. Which members apply depends on the Binning. */
export interface Bins {
  count?: number;
  low?: number;
  high?: number;
  edges?: ArrayLike<number>;
  gpuEdges?: View;
  firstBit?: number;
}

/** `count` segments between `count + 1` u32 offsets, or rows of one length. */
export type Segments = { offsets: View; count: Count } | { rowLength: number };

export type ScanAlgorithm = "single-pass" | "hierarchical";
export type SortAlgorithm = "onesweep" | "reduce-then-scan" | "four-bit";
export type Algorithm =
  "auto" | ScanAlgorithm | SortAlgorithm | "one-workgroup" | "hybrid" | "merge";

/** How a call runs. */
export interface Method {
  algorithm: Algorithm;
  /** Zero but for sorts. */
  digitBits: number;
}

export type Workload = "scan" | "reduce" | "sort-keys" | "sort-pairs" | "sort-wide";

/** A row of the routing table. */
export interface Route {
  workload: Workload;
  algorithm: Algorithm;
  maxLog2Count?: number;
  threads?: number;
  items?: number;
  exactRanking?: boolean;
  window?: number;
  spins?: number;
  lookAhead?: number;
}

export interface AdapterFacts {
  vendor?: string;
  architecture?: string;
  device?: string;
  vendorId?: number;
  software?: boolean;
}

export interface ContextOptions {
  /** Picks the routing table's rows. By default, `device.adapterInfo`. */
  adapter?: AdapterFacts;
  /** The text that `upsweep tune` wrote on this adapter. */
  profile?: string;
  /** Rows that come before the profile's and the built-in ones. */
  routes?: Route[];
  /** Use subgroups where the device and its WGSL have them. True by default. */
  subgroups?: boolean;
  /** Switches that make a well-behaved GPU act as a hostile one. Results must not change. */
  testing?: {
    silenceEvery?: number;
    reverseRanking?: boolean;
    exactRanking?: boolean;
    noUnrolling?: boolean;
    maxWorkgroupsPerDimension?: number;
  };
}
