// The cases of `upsweep bench`. Each names its arrays, its call and its check.

import type { BoundCall } from "../call.js";
import type { Context } from "../context.js";
import type { Primitive, Scratch } from "../primitive.js";
import type { Factory, Primitives } from "../types.js";
import type { Algorithm, Workload } from "../types.js";
import * as checks from "./checks.js";
import { asFloats, indices, segmentOffsets } from "./inputs.js";
import type { Column, ColumnType, Distribution } from "./inputs.js";
import type { Stage } from "./stage.js";

export interface Job {
  /** Creates the primitive, and returns what binds it. */
  create(gpu: Context, algorithm: Algorithm): Promise<(scratch: Scratch) => Promise<BoundCall>>;
  check(results: Uint32Array[]): void;
}

export interface Case {
  name: string;
  type: ColumnType;
  prepare(stage: Stage, input: Column, keyBits: number): Job;
  /** The same work in JavaScript. */
  onCpu?(input: Column): unknown;
  /** The case takes this workload's algorithms and routes. */
  workload?: Workload;
  distribution?: Distribution;
  /** The case sorts by as many low bits as it is asked to. */
  anyKeyBits?: true;
  /** No subgroups, default limits and exact ranking. */
  portable?: true;
}

type DescriptorOf<Name extends keyof Primitives> = Parameters<Primitives[Name]>[0];
type ArgsOf<Name extends keyof Primitives> =
  Awaited<ReturnType<Primitives[Name]>> extends Primitive<infer Args> ? Args : never;

function job<Name extends keyof Primitives>(
  name: Name,
  descriptor: DescriptorOf<Name>,
  args: ArgsOf<Name>,
  check: Job["check"],
): Job {
  const create: Job["create"] = async (gpu, algorithm) => {
    const forced = algorithm === "auto" || name === "reduce" ? {} : { algorithm };
    const primitive = await (gpu[name] as Factory<object, unknown>)({ ...descriptor, ...forced });
    return (scratch) => primitive.bind(args, scratch);
  };
  return { create, check };
}

const through = (stage: Stage, input: Column, type = input.type, length = input.count) => ({
  input: stage.input(input),
  output: stage.output(type, length),
  count: stage.count(),
});

const copy = (stage: Stage, input: Column) =>
  job("copy", { element: input.type }, through(stage, input), ([out]) => {
    checks.checkEqual("the copy", out, input.words);
  });

const scan = (algorithm: "auto" | "hierarchical") => (stage: Stage, input: Column) =>
  job("scan", { type: input.type, algorithm }, through(stage, input), ([out]) => {
    checks.checkScan(input, out);
  });

const reduce = (stage: Stage, input: Column) =>
  job("reduce", {}, through(stage, input, "u32", 1), ([out]) => {
    checks.checkSum(input, out);
  });

const lowBits = (end: number) => (end === 32 ? undefined : { end });

function sortKeys(stage: Stage, input: Column, keyBits: number): Job {
  const args = { keys: stage.inPlace(input), count: stage.count(), bits: lowBits(keyBits) };
  return job("sort", { key: input.type }, args, ([out]) => {
    const ranks = input.type === "u64" ? undefined : checks.ranksOf(input.type, out, keyBits);
    checks.checkSorted(input.words, out, ranks);
  });
}

function sortPairs(stage: Stage, input: Column, keyBits: number): Job {
  const arrays = { keys: stage.inPlace(input), values: stage.inPlace(indices(input.count)) };
  const args = { ...arrays, count: stage.count(), bits: lowBits(keyBits) };
  return job("sort", { key: input.type, value: "u32" }, args, ([keys, order]) => {
    checks.checkOrder(checks.ranksOf(input.type, input.words, keyBits), order);
    checks.checkGathered(input.words, order, keys);
  });
}

const argsort = (bits: number) => (stage: Stage, input: Column) => {
  const arrays = { keys: stage.input(input), outputIndices: stage.output("u32") };
  const args = { ...arrays, count: stage.count(), bits: lowBits(bits) };
  return job("sort", { key: input.type, output: "indices" }, args, ([order]) => {
    checks.checkOrder(checks.ranksOf(input.type, input.words, bits), order);
  });
};

function histogram(stage: Stage, input: Column): Job {
  const args = { ...through(stage, input, "u32", 256), bins: { count: 256, low: -1, high: 1 } };
  return job("histogram", { type: "f32" }, args, ([out]) => {
    const counts = new Uint32Array(256);
    for (const x of asFloats(input.words))
      if (x >= -1 && x < 1) counts[Math.floor(x * 128) + 128]++;
    checks.checkEqual("the histogram", out, counts);
  });
}

const oddOnes = (input: Column) => input.words.filter((x) => x % 2 === 1);

function selectHalf(stage: Stage, input: Column): Job {
  const args = { ...through(stage, input), outputCount: stage.output("u32", 1) };
  return job("select", { predicate: "return x % 2u == 1u;" }, args, ([out, count]) => {
    const kept = oddOnes(input);
    checks.checkEqual("the count", count, [kept.length]);
    checks.checkEqual("the selection", out, kept);
  });
}

function runLength(stage: Stage, input: Column): Job {
  const args = {
    keys: stage.input(input),
    count: stage.count(),
    outputKeys: stage.output("u32"),
    outputLengths: stage.output("u32"),
    outputCount: stage.output("u32", 1),
  };
  return job("runLength", {}, args, ([keys, lengths, count]) => {
    const { words } = input;
    let run = 0;
    for (let start = 0, end = 0; start < words.length; start = end, run++) {
      while (end < words.length && words[end] === words[start]) end++;
      if (keys[run] !== words[start]) checks.differs("the keys", run, keys[run], words[start]);
      if (lengths[run] !== end - start)
        checks.differs("the lengths", run, lengths[run], end - start);
    }
    checks.checkEqual("the count", count, [run]);
  });
}

function multisplit(stage: Stage, input: Column): Job {
  const arrays = { keys: stage.input(input), outputKeys: stage.output("u32") };
  const args = { ...arrays, count: stage.count(), bins: { count: 256 } };
  return job("multisplit", {}, args, ([out]) => {
    checks.checkSorted(input.words, out, checks.ranksOf("u32", out, 8));
  });
}

const permutation = (stage: Stage) =>
  job("permutation", {}, { output: stage.output("u32"), count: stage.count() }, ([out]) => {
    checks.checkPermutation(out);
  });

function topK(stage: Stage, input: Column): Job {
  const k = Math.min(1024, input.count);
  const outputs = {
    outputKeys: stage.output(input.type, k),
    outputIndices: stage.output("u32", k),
  };
  const args = { keys: stage.input(input), count: stage.count(), k, ...outputs };
  return job("topK", { key: input.type }, args, ([keys, best]) => {
    checks.checkGathered(input.words, best, keys);
    checks.checkTop(checks.ranksOf(input.type, input.words), best);
  });
}

function segmentedSort(stage: Stage, input: Column): Job {
  const words = segmentOffsets(input.count, 2000);
  const offsets = stage.input({ type: "u32", count: words.length, words });
  const segments = { offsets, count: words.length - 1 };
  const args = { keys: stage.inPlace(input), count: stage.count(), segments };
  return job("segmentedSort", {}, args, ([out]) => {
    for (let s = 0; s < segments.count; s++) {
      const sorted = out.subarray(words[s], words[s + 1]);
      checks.checkSorted(input.words.subarray(words[s], words[s + 1]), sorted, sorted, words[s]);
    }
  });
}

function numbersOf({ type, words }: Column) {
  return type === "f32" ? asFloats(words) : words;
}

function cpuScan(input: Column) {
  const sums = numbersOf(input).slice();
  for (let i = 1; i < sums.length; i++) sums[i] += sums[i - 1];
  return sums;
}

function cpuSort(input: Column) {
  const wide = input.type === "u64";
  return (wide ? new BigUint64Array(input.words.slice().buffer) : numbersOf(input).slice()).sort();
}

const cpuArgsort = (bits: number) => (input: Column) => {
  const ranks = checks.ranksOf(input.type, input.words, bits);
  return indices(input.count).words.sort((a, b) => ranks[a] - ranks[b]);
};

const scans = { workload: "scan", onCpu: cpuScan } as const;
const keys = { prepare: sortKeys, onCpu: cpuSort } as const;
const pairs = { type: "u32", workload: "sort-pairs", onCpu: cpuArgsort(32) } as const;

export const cases: readonly Case[] = [
  { name: "copy", type: "u32", prepare: copy, onCpu: (input) => input.words.slice() },
  { name: "scan-u32", type: "u32", prepare: scan("auto"), ...scans },
  { name: "scan-f32", type: "f32", prepare: scan("auto"), ...scans },
  { name: "scan-hierarchical", type: "u32", prepare: scan("hierarchical"), ...scans },
  {
    name: "reduce-u32",
    type: "u32",
    prepare: reduce,
    workload: "reduce",
    onCpu: (input) => input.words.reduce((a, b) => (a + b) | 0, 0),
  },
  { name: "sort-keys-u32", type: "u32", workload: "sort-keys", anyKeyBits: true, ...keys },
  { name: "sort-keys-f32", type: "f32", workload: "sort-pairs", ...keys },
  { name: "sort-keys-u64", type: "u64", workload: "sort-wide", ...keys },
  { name: "sort-pairs-u32", prepare: sortPairs, anyKeyBits: true, ...pairs },
  { name: "sort-pairs-portable", prepare: sortPairs, anyKeyBits: true, portable: true, ...pairs },
  { name: "argsort-16bit", ...pairs, prepare: argsort(16), onCpu: cpuArgsort(16) },
  {
    name: "argsort-f32-normal",
    ...pairs,
    type: "f32",
    prepare: argsort(32),
    distribution: "normal",
  },
  { name: "histogram-f32", type: "f32", prepare: histogram },
  { name: "select-half", type: "u32", prepare: selectHalf, onCpu: oddOnes },
  { name: "run-length", type: "u32", prepare: runLength },
  { name: "multisplit-256", type: "u32", prepare: multisplit },
  { name: "permutation", type: "u32", prepare: permutation },
  { name: "top-k-1024", type: "u32", prepare: topK },
  { name: "segmented-sort", type: "u32", prepare: segmentedSort },
];
