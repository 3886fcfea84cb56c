// The benchmark's cases, inputs and checks: the C++ of bench/cases, in WebAssembly.

import packed from "upsweep:bench.wasm";
import { loader, type Instance } from "../module.js";
import type { ContextOptions, Primitives, Type } from "../types.js";
import type { Row } from "./report.js";

/** The options that choose tasks, as bench/cases/task.hpp describes them. */
export interface Selection {
  words?: string[];
  distributions?: string[];
  algorithms?: string[];
  routes?: string[];
  thresholds?: string[];
  keyBits?: number[];
  layout?: { offset?: number; gpuCount?: boolean; capacity?: number };
  /** The name of the InputFile. */
  file?: string;
  software?: boolean;
}

/** The user's own array. */
export interface InputFile {
  type: Type;
  count: number;
  bytes: Uint8Array;
}

/** One row to measure. */
export interface Task {
  label: Row;
  /** The input is the file that `label.input` names. */
  needsFile: boolean;
  bytes: number;
  capacity: number;
  /** The task wants a device without subgroups and with default limits. */
  portable: boolean;
  options: ContextOptions;
  /** Generates the input, or takes it from the file. */
  load(file?: InputFile): Promise<Job>;
}

/** An argument in a buffer of its own. Sizes are in bytes. */
interface JobArray {
  contents?: ArrayBuffer;
  isResult: boolean;
  offset: number;
  size: number;
  bufferSize: number;
}

export interface Job {
  arrays: JobArray[];
  /** The call, on a buffer for each array. */
  call(buffers: GPUBuffer[]): { primitive: keyof Primitives; descriptor: object; args: object };
  /** Throws unless these are the right contents of the arrays that are results. */
  check(results: Uint8Array[]): void;
  /** The same work by the C++ standard library. */
  onCpu?: () => void;
}

/** A call that `tune` wants validated and timed, as bench/cases/tuner.hpp describes it. */
interface Trial {
  request: string;
  selection: Selection;
  profile: string;
  progress: string;
}

/** The functions of wasm/bench.cpp and wasm/tune.cpp. */
interface Exports {
  names(): { cases: string[]; distributions: string[] };
  tasks(selection: object, request?: string): Omit<Task, "load">[];
  make(
    selection: object,
    request: string | undefined,
    index: number,
    file?: Uint8Array,
  ): { arrays: JobArray[]; hasCpu: boolean };
  call: Job["call"];
  check: Job["check"];
  onCpu(): undefined;
  tune(
    adapter: object,
    options: object,
    seconds: number,
    rows: (Row & { seconds: number })[],
  ): { next: Trial } | { profile: string; report: string };
}

export const instantiate: () => Promise<Instance<Exports>> = loader<Exports>(packed);
const memoryLimit = "the input and the results must fit in WebAssembly's 4 GiB, each in under 2";

/** The module traps when it runs out of memory. */
function explainingTraps(module: Instance<Exports>): Instance<Exports> {
  return (name, ...args) => {
    try {
      return module(name, ...args);
    } catch (cause) {
      if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
      throw new Error(`${cause.message}: ${memoryLimit}`, { cause });
    }
  };
}

export async function names() {
  return (await instantiate())("names");
}

/** The tasks of a selection, or the one task of a line of `--serve`'s protocol. */
export async function tasksOf(selection: Selection, file?: InputFile, request?: string) {
  const given = (from = file) => ({ ...selection, fileType: from?.type, fileCount: from?.count });
  const tasks = (await instantiate())("tasks", given(), request);
  return tasks.map((task, index): Task => {
    const load = async (from = file) => {
      if (task.bytes >= 2 ** 31) throw new Error(memoryLimit);
      // WebAssembly's memory never shrinks, so each job has an instance that is freed with it.
      const module = explainingTraps(await instantiate());
      const { arrays, hasCpu } = module("make", given(from), request, index, from?.bytes);
      return {
        arrays,
        call: (buffers: GPUBuffer[]) => module("call", buffers),
        check: module.bind(null, "check") as Job["check"],
        onCpu: hasCpu ? module.bind(null, "onCpu") : undefined,
      };
    };
    return { ...task, load };
  });
}
