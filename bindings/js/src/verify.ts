// `upsweep/verify`: the cases of `upsweep verify`, from a WebAssembly module of their own.

import packed from "upsweep:verify.wasm";
import { download } from "./buffers.js";
import { createContext, deviceName, type Context } from "./context.js";
import { checkNames, messageOf, refuse, within } from "./error.js";
import type { Failure } from "./failure.js";
import { loader, type Instance } from "./module.js";
import { Primitive } from "./primitive.js";
import { withTrip, type Trip } from "./trip.js";
import type { ContextOptions } from "./types.js";
import { isLost, submit, usage } from "./webgpu.js";

export { describeFailure, type Failure } from "./failure.js";

/** Those of `upsweep verify`. */
export interface VerifyOptions {
  quick?: boolean;
  seed?: number;
  /** Only these cases of the list. */
  cases?: number[];
  maxLog2?: number;
  /** So many random cases instead of the list, from number `first`. */
  random?: number;
  first?: number;
  forms?: number;
  /** Makes each random case one large call. */
  minLog2?: number;
  /** No case starts after this time. */
  seconds?: number;
  /** Kinds of GPU to act as in every case, such as "partial-subgroups". */
  switches?: string[];
  /** For the cases that have no test switch. */
  profile?: string;
  /** Called before each case. */
  onCase?: (next: { number: number; name: string; done: number; total: number }) => void;
  onFailure?: (failure: Failure, device: string) => void;
}

/** The JSON of `upsweep verify`. */
export interface Verdict {
  version: string;
  device: string;
  seed: number;
  cases: number;
  calls: number;
  largest_count: number;
  failures: Failure[];
}

interface Suite {
  seed: number;
  maxLog2: number;
  forms: number;
  minLog2?: number;
  random?: boolean;
}

interface Case {
  name: string;
  setting: number;
  options: ContextOptions;
  dirtyScratch: boolean;
  largestCount: number;
  callCount: number;
  memory: ArrayBuffer;
  pieces: { begin: number; size: number }[];
}

interface Call {
  primitive: string;
  description: string;
  descriptor: object;
  args: object;
}

/** The functions of wasm/verify.cpp. */
interface Exports {
  facts(): { quick: number; listed: number; mostLog2: number; switches: string[]; suite: Suite };
  make(suite: Suite, number: number): Case;
  calls(buffers: GPUBuffer[]): Call[];
  difference(memory: Uint8Array): string;
}

const instantiate = loader<Exports>(packed);

/** Goes through the calls in turn, and says which one an error is about. */
async function mapCalls<T>(calls: Call[], work: (call: Call, index: number) => Promise<T>) {
  const results: T[] = [];
  for (const [index, call] of calls.entries()) {
    try {
      results.push(await work(call, index));
    } catch (cause) {
      throw new Error(`call ${index} (${call.description}): ${messageOf(cause)}`, { cause });
    }
  }
  return results;
}

/** Enough for every call, and all ones. */
function dirtyScratch(trip: Trip, primitives: Primitive<object>[], calls: Call[]) {
  const sizes: number[] = [];
  for (const [index, primitive] of primitives.entries()) {
    for (const [k, { size }] of primitive.scratch(calls[index].args).entries()) {
      sizes[k] = Math.max(sizes.at(k) ?? 0, size);
    }
  }
  return sizes.map((size) =>
    trip.input(new Uint8Array(size).fill(0xff), usage.uniform | usage.indirect),
  );
}

/** Resolves to the first difference, or to nothing. */
async function runCase(gpu: Context, trip: Trip, module: Instance<Exports>, test: Case) {
  const memory = trip.input(new Uint8Array(test.memory));
  const buffers = test.pieces.map(({ size }) => trip.output(size));
  const calls = module("calls", buffers);
  const primitives = await mapCalls(calls, (call) =>
    Primitive.create<object>(gpu.executor, call.primitive, call.descriptor),
  );
  const scratch = test.dirtyScratch ? dirtyScratch(trip, primitives, calls) : trip.workspace;
  const bound = await mapCalls(calls, ({ args }, index) => primitives[index].bind(args, scratch));
  await trip.allocated();
  await submit(gpu.device, (encoder) => {
    for (const [i, { begin, size }] of test.pieces.entries()) {
      encoder.copyBufferToBuffer(memory, begin, buffers[i], 0, size);
    }
    const pass = encoder.beginComputePass();
    for (const call of bound) call.record(pass);
    pass.end();
    for (const [i, { begin, size }] of test.pieces.entries()) {
      encoder.copyBufferToBuffer(buffers[i], 0, memory, begin, size);
    }
  });
  return module("difference", await download(gpu.device, memory, Uint8Array));
}

/** The suite, how many of its cases run, and the number of each. */
function choose(facts: ReturnType<Exports["facts"]>, options: VerifyOptions) {
  checkNames(
    options,
    "quick seed cases maxLog2 random first forms minLog2 seconds switches profile onCase onFailure".split(
      " ",
    ),
  );
  const { quick, cases, random, first = 0 } = options;
  const suite: Suite = {
    seed: within("seed", options.seed ?? facts.suite.seed, 0, Number.MAX_SAFE_INTEGER),
    maxLog2: within("maxLog2", options.maxLog2 ?? facts.suite.maxLog2, 0, facts.mostLog2),
    forms: within("forms", options.forms ?? facts.suite.forms, 1, 1000),
    random: random !== undefined,
  };
  if ([quick, cases, suite.random].filter(Boolean).length > 1) {
    refuse("options: give only one of quick, cases and random");
  }
  if (options.minLog2 !== undefined) {
    if (!suite.random) refuse("minLog2: needs random");
    suite.minLog2 = within("minLog2", options.minLog2, 1, suite.maxLog2);
  }
  if (random !== undefined) {
    within("first", first, 0);
    return { suite, total: within("random", random, 1), numberOf: (done: number) => first + done };
  }
  if (cases?.length === 0) refuse("cases: is empty");
  for (const number of cases ?? []) within("cases", number, 0, facts.listed - 1);
  const total = cases?.length ?? (quick ? facts.quick : facts.listed);
  return { suite, total, numberOf: (done: number) => cases?.[done] ?? done };
}

/** The `testing` options that the named switches set. */
function testingFor(names: string[], known: string[]): Record<string, true> {
  const member = (name: string) =>
    known.includes(name)
      ? name.replace(/-./g, (dashed) => dashed[1].toUpperCase())
      : refuse(`switches: has "${name}"; they are ${known.join(", ")}`);
  return Object.fromEntries(names.map((name) => [member(name), true]));
}

function commandFor({ seed, maxLog2, forms, minLog2, random }: Suite, number: number): string {
  const mix = minLog2 === undefined ? `--forms ${forms}` : `--min-log2 ${minLog2}`;
  const which = random ? `${mix} --random 1 --first ${number}` : `--case ${number}`;
  return `npx upsweep-js verify --seed ${seed} --max-log2 ${maxLog2} ${which}`;
}

/**
 * Checks every primitive on a device against the CPU. It is right if there are no `failures`. A case
 * that loses the device fails, and is the last.
 */
export async function verify(device: GPUDevice, options: VerifyOptions = {}): Promise<Verdict> {
  const start = performance.now();
  const module = await instantiate();
  const facts = module("facts");
  const { suite, total, numberOf } = choose(facts, options);
  const { switches = [], profile } = options;
  const testing = testingFor(switches, facts.switches);
  const contextFor = (own: ContextOptions) =>
    createContext(device, { ...own, testing: { ...own.testing, ...testing } });
  const contexts = new Map([[0, await contextFor({ profile })]]);
  const driver = (device.adapterInfo as GPUAdapterInfo | undefined)?.description;
  const verdict: Verdict = {
    version: UPSWEEP_VERSION,
    device: deviceName(device) + (driver ? ` (driver ${driver})` : ""),
    seed: suite.seed,
    cases: 0,
    calls: 0,
    largest_count: 0,
    failures: [],
  };
  do {
    const number = numberOf(verdict.cases);
    const test = module("make", suite, number);
    options.onCase?.({ number, name: test.name, done: verdict.cases, total });
    const attempt = async () => {
      const gpu = contexts.get(test.setting) ?? (await contextFor(test.options));
      contexts.set(test.setting, gpu);
      return withTrip(gpu, (trip) => runCase(gpu, trip, module, test));
    };
    const message = await attempt().catch(messageOf);
    verdict.cases += 1;
    verdict.calls += test.callCount;
    verdict.largest_count = Math.max(verdict.largest_count, test.largestCount);
    if (message === "") continue;
    const command = [commandFor(suite, number), ...switches].join(" --switch ");
    const failure = { case: number, name: test.name, message, command };
    verdict.failures.push(failure);
    options.onFailure?.(failure, verdict.device);
    if (isLost(device)) break;
  } while (
    verdict.cases < total &&
    performance.now() - start < (options.seconds ?? Infinity) * 1000
  );
  return verdict;
}

export function summarize({ cases, calls, failures, largest_count, device }: Verdict): string {
  return `${cases} cases, ${calls} calls, ${failures.length} failed, largest count ${largest_count}, on ${device}`;
}
