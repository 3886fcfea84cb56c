// Declares the options of `bench`, and turns them into a suite.

import { basename } from "node:path";
import { InvalidArgumentError, Option, type Command } from "commander";
import { cases, type Case } from "../bench/cases.js";
import { distributions, type Distribution } from "../bench/inputs.js";
import { parseSize, type Conditions, type Suite } from "../bench/suite.js";
import { algorithms, applies, parseRoute, type Variant } from "../bench/variant.js";
import type { Algorithm } from "../types.js";
import { readColumn } from "./npy.js";

export interface DeviceFlags {
  adapter?: string;
  subgroups: boolean;
  defaultLimits?: true;
  profile?: string;
}

export interface BenchFlags extends DeviceFlags {
  kernels?: true;
  json?: string;
  residentOnly?: true;
  distribution?: Distribution[];
  input?: string;
  offset?: number;
  gpuCount?: true;
  capacity?: string;
  algorithm: Algorithm;
  route?: string[];
  keyBits?: number[];
  silence?: number;
  warmUp: number;
  busy: number;
  cpuClock?: true;
  serve?: true;
}

export function wholeNumber(text: string, least = 0, most = 2 ** 30 - 1): number {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
}

export function parseDistribution(text: string): Distribution {
  const found = distributions.find((name) => name === text);
  if (found) return found;
  throw new InvalidArgumentError(`"${text}" is none of ${distributions.join(", ")}.`);
}

/** For an option that may be repeated, or hold a list with commas. */
export const listOf =
  <T>(parse: (text: string) => T) =>
  (text: string, before: T[] = []) => [...before, ...text.split(",").map((item) => parse(item))];

/** The cases whose names are `word`, or start with it and a dash. */
function casesNamed(word: string, among: readonly Case[]): Case[] {
  const found = among.filter(({ name }) => name === word || name.startsWith(`${word}-`));
  if (found.length > 0) return found;
  throw new Error(`no case is named "${word}"; there are ${among.map((c) => c.name).join(", ")}`);
}

function suiteOf(words: string[], flags: BenchFlags): Suite {
  const isSize = (word: string) => /^\d/.test(word);
  const counts = words.filter(isSize).map(parseSize);
  const file =
    flags.input === undefined
      ? undefined
      : { name: basename(flags.input), column: readColumn(flags.input) };
  if (file && counts.length > 0) throw new Error("--input has its own size");

  const among = cases.filter(({ type }) => !file || file.column.type === type);
  const named = words.filter((word) => !isSize(word)).flatMap((word) => casesNamed(word, among));
  const chosen = named.length > 0 ? named : among;
  const variants: Variant[] = flags.route?.map(parseRoute) ?? [{ algorithm: flags.algorithm }];
  for (const variant of variants) {
    if (chosen.some((entry) => applies(variant, entry))) continue;
    throw new Error(
      `none of these cases has the algorithm ${(variant.route ?? variant).algorithm}`,
    );
  }
  if (flags.keyBits && !chosen.some((entry) => entry.anyKeyBits)) {
    throw new Error("none of these cases takes --key-bits");
  }
  return {
    cases: chosen,
    counts: file ? [file.column.count] : counts,
    sources: file ? [file] : flags.distribution,
    variants,
    keyBits: flags.keyBits,
  };
}

function conditionsOf(flags: BenchFlags): Conditions {
  if (flags.capacity !== undefined && !flags.gpuCount)
    throw new Error("--capacity needs --gpu-count");
  return {
    layout: {
      offset: flags.offset ?? 0,
      gpuCount: flags.gpuCount ?? false,
      capacity: flags.capacity === undefined ? 0 : parseSize(flags.capacity),
    },
    silenceEvery: flags.silence ?? 0,
    warmUpMs: flags.warmUp,
    busyMs: flags.busy,
    kernels: flags.kernels ?? false,
    clock: flags.cpuClock ? "cpu" : "gpu",
    validate: true,
    residentOnly: flags.residentOnly ?? false,
  };
}

export function declareBench(program: Command): void {
  const number = (text: string) => wholeNumber(text);
  program
    .command("bench")
    .description("validate and time the primitives")
    .argument("[cases-and-sizes...]", "cases, or their first words; log2 sizes, or counts above 30")
    .option("--kernels", "also time each kernel")
    .option("--json <file>", "write the results")
    .option("--resident-only", "skip the host's times and baselines")
    .option("--distribution <names>", "the inputs to generate", listOf(parseDistribution))
    .addOption(
      new Option("--input <file>", "use a .npy file of u32, f32 or u64").conflicts("distribution"),
    )
    .option("--offset <n>", "start each view this many elements in", number)
    .option("--gpu-count", "count on the GPU")
    .option("--capacity <size>", "the GPU count's capacity")
    .addOption(
      new Option("--algorithm <name>", "force an algorithm on the cases that have it")
        .choices(algorithms)
        .default("auto"),
    )
    .addOption(
      new Option(
        "--route <route>",
        "time ALGORITHM,THREADS,ITEMS,exact|atomic,WINDOW,SPINS,LOOK_AHEAD",
      )
        .argParser((text, before?: string[]) => [...(before ?? []), text])
        .conflicts("algorithm"),
    )
    .option(
      "--key-bits <widths>",
      "sort u32 keys by so many low bits",
      listOf((text) => wholeNumber(text, 1, 32)),
    )
    .option("--silence <n>", "make every n-th tile publish nothing", number)
    .option("--warm-up <ms>", "warm up for this long before each timing", number, 200)
    .option("--busy <ms>", "time enough trials to fill this long", number, 20)
    .option("--cpu-clock", "time as on a device without timestamps")
    .addOption(
      new Option(
        "--serve",
        "answer lines of CASE COUNT [INPUT [LAYOUT [FILE]]] with JSON",
      ).conflicts(["json", "distribution", "input"]),
    )
    .addHelpText("after", `\nCases: ${cases.map(({ name }) => name).join(" ")}`)
    .action(async (words: string[], _, command: Command) => {
      const flags = command.optsWithGlobals<BenchFlags>();
      if (flags.serve && words.length > 0) throw new Error("--serve takes its cases from stdin");
      const [suite, conditions] = [suiteOf(words, flags), conditionsOf(flags)];
      // Loaded late, so that help and wrong arguments need no Dawn.
      const { runBench } = await import("./bench-run.js");
      await runBench(suite, conditions, flags);
    });
}
