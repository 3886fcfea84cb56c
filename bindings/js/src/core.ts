// The C++ core in WebAssembly.

import packed from "upsweep:core.wasm";
import { loader, type Instance } from "./module.js";
import type { Method, Range, ScratchNeed } from "./types.js";

/** A number is an index into the call's scratch. */
export interface PlannedRange {
  buffer: GPUBuffer | number | "parameters" | "memo";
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

/** The functions of wasm/exports.cpp. */
interface Exports {
  open(
    capabilities: object,
    adapter: object | undefined,
    options: unknown,
  ): { primitives: string[]; subgroups: number; memoBytes: number };
  create(primitive: number, descriptor: unknown): number;
  release(program: number): undefined;
  check(program: number): Plan;
  plan(program: number, args: unknown, scratch: unknown): Plan;
  scratch(program: number, args: unknown): ScratchNeed[];
  kernel(id: number): { name: string; source: string; bindings: GPUBufferBindingType[] };
  explain(id: number, message: string): never;
}

export type Core = Instance<Exports>;

export const instantiate = loader<Exports>(packed);
