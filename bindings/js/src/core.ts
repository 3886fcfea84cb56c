// The C++ core in WebAssembly. It starts with what a sort needs, and gets the rest when asked.

import packed from "upsweep:core.wasm";
import { messageOf, UpsweepError } from "./error.js";
import { compile, loader, type Instance } from "./module.js";
import { snapshot } from "./snapshot.js";
import type { Method, Range, ScratchNeed, SortDescriptor, Type } from "./types.js";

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
  createSort(descriptor: unknown): number;
  /** This and `workgroup` need the rest. */
  create(primitive: string, descriptor: unknown): number;
  workgroup(descriptor: unknown): string;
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

export interface Core extends Instance<Exports> {
  /** Whether the primitive can be created yet. */
  has(name: string, descriptor: unknown): boolean;
  /** Loads the rest. Resolves to `given` as it is now, since the caller may change it meanwhile. */
  complete<T>(given: T): Promise<T>;
}

const instantiateFirst = loader<Exports>(packed);
let packedRest: string | undefined;
let rest: Promise<WebAssembly.Module> | undefined;

async function importRest(): Promise<string> {
  try {
    return (await import("./rest.js")).default;
  } catch (error) {
    const problem = `the library's second part did not load (${messageOf(error)})`;
    throw new UpsweepError("unsupported", `${problem}; "upsweep/all" has both in one`);
  }
}

/** Spares the core its dynamic import. */
export function supplyRest(packed: string): void {
  packedRest = packed;
}

export async function instantiate(): Promise<Core> {
  const core = await instantiateFirst();
  let extended: Promise<void> | undefined;
  let isComplete = false;
  return Object.assign(core, {
    has(name: string, descriptor: unknown) {
      const { transform, wgsl } = (descriptor ?? {}) as SortDescriptor;
      return isComplete || (name === "sort" && !transform && !wgsl);
    },
    async complete<T>(given: T) {
      const copy = snapshot(given);
      packedRest ??= await importRest();
      await (extended ??= (rest ??= compile(packedRest)).then((part) => core.extend(part)));
      isComplete = true;
      return copy;
    },
  });
}
