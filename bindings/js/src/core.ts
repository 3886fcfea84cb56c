// The C++ core in WebAssembly.

import packed from "upsweep:core.wasm";
import { loader, type Instance } from "./module.js";
import type { Method, Range, ScratchNeed, Type } from "./types.js";

/** A number is an index into the call's scratch. */
export interface PlannedRange {
  buffer: GPUBuffer | number | "parameters" | "persistent";
  offset: number;
  size: number;
}

export interface Dispatch {
  label: string;
  kernel: number;
  bindings: PlannedRange[];
  x: number;
  y: number;
  indirect: PlannedRange | undefined;
}

export interface Plan {
  scratch: ScratchNeed[];
  /** The caller's scratch, checked. */
  supplied: Range[];
  parameters: ArrayBuffer;
  dispatches: Dispatch[];
  overwritten: Range[];
  method: Method;
}

/** A buffer argument: a row of the primitive's table. */
export interface Argument {
  /** Where it is in the arguments: "keys", "wgsl.buffers[0]". */
  path: string;
  role: "input" | "output" | "output-count" | "uniform" | "count" | "scalar";
  presence: "required" | "optional" | "in-place" | "unused";
  /** Of an element. */
  bytes: number;
  /** Set if an element is one number. */
  type: Type | undefined;
  component: Type;
  /** The index of the input whose elements an output moves. */
  source: number | undefined;
  perElement: boolean;
  /** Set if the output is as long as the call's output count, and then so much longer. */
  beyondCount: number | undefined;
}

/** The functions of wasm/exports.cpp. */
interface Exports {
  open(
    capabilities: object,
    adapter: object | undefined,
    options: unknown,
  ): { primitives: string[]; subgroups: number; persistentBytes: number };
  create(primitive: string, descriptor: unknown): number;
  release(program: number): undefined;
  check(program: number): Plan;
  plan(program: number, args: unknown, scratch: unknown): Plan;
  scratch(program: number, args: unknown): ScratchNeed[];
  everyKernel(program: number, args: unknown): Pick<Plan, "dispatches">;
  arguments(program: number): Argument[];
  /** A primitive `streams` if it takes a `firstIndex`: it can go through its input in chunks. */
  checkArrays(
    program: number,
    args: unknown,
  ): { count: number; lengths: number[]; streams: boolean };
  /** Each sorted run's share of the first `length` keys of their stable merge. */
  cutRuns(
    runs: { descriptor: object; bits: unknown; keys: ArrayBufferView; runLength: number },
    length: number,
  ): number[];
  kernel(id: number): { name: string; source: string; bindings: GPUBufferBindingType[] };
  explain(id: number, message: string): never;
}

export type Core = Instance<Exports>;

export const instantiate = loader<Exports>(packed);
