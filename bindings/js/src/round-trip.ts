// Any primitive on typed arrays: uploads, runs and reads back, as its table says.

import {
  classNameOf,
  download,
  emptyLike,
  standsFor,
  typeOf,
  type ArrayClass,
  type TypedArray,
} from "./buffers.js";
import type { Context } from "./context.js";
import type { Argument } from "./core.js";
import { classOf, refuse, UpsweepError } from "./error.js";
import { Primitive } from "./primitive.js";
import { snapshot } from "./snapshot.js";
import { sortInRuns, type SortArrays } from "./sort-in-runs.js";
import { withTrip, type Trip } from "./trip.js";
import type { Primitives } from "./types.js";
import { usage } from "./webgpu.js";

/** Arguments in which a typed array stands for a buffer, and `true` for an output. */
export type OnHost<T> = T extends GPUBuffer
  ? GPUBuffer | TypedArray | boolean
  : T extends BufferSource
    ? T
    : { [Name in keyof T]?: OnHost<T[Name]> };

type ArgsOf<Name extends keyof Primitives> =
  Awaited<ReturnType<Primitives[Name]>> extends Primitive<infer Args> ? Args : never;

/** The outputs that the call had. */
export type Outputs<Args> = {
  [Name in Extract<keyof Args, `output${string}` | "total">]: Name extends "outputCount"
    ? number
    : TypedArray;
};

/** An argument of one call. */
interface Placed extends Argument {
  /** A typed array, `true` for a wanted output, a view on the GPU, or nothing. */
  given: unknown;
  length: number;
  buffer?: GPUBuffer;
}

type Members = Record<string, unknown>;

const isArray = (given: unknown): given is TypedArray => ArrayBuffer.isView(given);
const namesIn = (path: string): string[] => path.match(/\w+/g) ?? [];

/** A copy of `object` that has `value` at `path`. */
function withMember(object: unknown, [name, ...rest]: string[], value: unknown): Members {
  const copy = Object.assign(Array.isArray(object) ? [] : {}, object) as Members;
  copy[name] = rest.length === 0 ? value : withMember(copy[name], rest, value);
  return copy;
}

/** What the caller gave for an argument, if it is of the right class. */
function givenFor({ path, role, type }: Argument, args: unknown): unknown {
  if (role === "count" || role === "scalar") return undefined;
  const given = namesIn(path).reduce((part, name) => (part as Members | undefined)?.[name], args);
  if (!isArray(given)) {
    if (/ArrayBuffer/.test(classOf(given)))
      refuse(`${path}: must be a typed array, not ${classOf(given)}`);
    const isMisplaced = role === "output" ? typeof given === "object" : given === true;
    if (isMisplaced) refuse(`${path}: must be a typed array${role === "output" ? " or true" : ""}`);
  } else if (type && typeOf(given) !== type && !standsFor(typeOf(given), type)) {
    refuse(`${path}: must be a ${classNameOf(type)}, not ${classOf(given)}`);
  }
  return given;
}

function bufferFor(trip: Trip, { given, role, presence, length, bytes }: Placed) {
  if (isArray(given)) return trip.input(given, role === "uniform" ? usage.uniform : 0);
  const isWanted = given === true ? presence !== "in-place" : presence === "required";
  const isNeeded = role === "output-count" || (role === "output" && isWanted);
  return isNeeded ? trip.output(length * bytes) : undefined;
}

/** The class of the array that an output starts as or is moved from, or else that of its type. */
function classFor(output: Placed, source: Placed | undefined): ArrayClass<TypedArray> {
  const like = [output.given, source?.given].find(isArray);
  // By name, since a subclass such as Node's Buffer has another constructor.
  const name = like ? classOf(like) : classNameOf(output.component);
  return (Reflect.get(globalThis, name) as ArrayClass<TypedArray> | undefined) ?? Uint16Array;
}

async function readOutputs(device: GPUDevice, all: Placed[]): Promise<Members> {
  const counter = all.find(({ role }) => role === "output-count")?.buffer;
  const [kept] = counter ? await download(device, counter, Uint32Array, 1) : [Infinity];
  const outputs: Members = counter ? { outputCount: kept } : {};
  for (const output of all.filter(({ role }) => role === "output")) {
    const source = output.source === undefined ? undefined : all[output.source];
    const buffer = output.buffer ?? (output.presence === "in-place" ? source?.buffer : undefined);
    if (buffer === undefined) continue;
    const Class = classFor(output, source);
    const bytes = Math.min(output.length, kept + (output.beyondCount ?? Infinity)) * output.bytes;
    outputs[output.path] = await download(device, buffer, Class, bytes / Class.BYTES_PER_ELEMENT);
  }
  return outputs;
}

function check(gpu: Context, { program }: Primitive<unknown>, args: Members) {
  const { core } = gpu.executor;
  const rows = core("arguments", program).map((row) => ({ ...row, given: givenFor(row, args) }));
  const { count, lengths, streams } = core("checkArrays", program, args);
  if (Number(args.count ?? count) !== count) {
    refuse(`count: must be left out, since the arrays say ${count}`);
  }
  const all = rows.map((row, index): Placed => ({ ...row, length: lengths[index] }));
  if (all.some((row) => row.role === "output" && row.length === 2 ** 30 - 1 && !row.perElement)) {
    refuse("capacity: is required, since no array gives it");
  }
  const { maxStorageBufferBindingSize, maxBufferSize } = gpu.device.limits;
  const most = Math.min(maxStorageBufferBindingSize, maxBufferSize);
  const widest = Math.max(...all.map((row) => (row.perElement ? row.bytes : 1)));
  const fits = all.every((row) => !row.perElement || row.length * row.bytes <= most);
  // Larger chunks would only hold more memory. Halving leaves room for an appended total, and a
  // sort widens narrow keys to a word.
  const chunk = Math.floor(Math.min(most, 2 ** 27) / Math.max(widest, streams ? 1 : 2) / 2);
  return { args, count, all, fits, streams, chunk };
}

type Checked = ReturnType<typeof check>;

/** The arrays are uploaded before anything is awaited, so the caller may change them at once. */
function runWhole(gpu: Context, primitive: Primitive<unknown>, { args, all }: Checked) {
  return withTrip(gpu, async (trip) => {
    let onGpu: Members = { ...args };
    for (const argument of all) {
      const { path, given, role, presence, length, bytes } = argument;
      if (role === "count" && presence === "required") onGpu[path] = length;
      const buffer = (argument.buffer = bufferFor(trip, argument));
      if (buffer === undefined && typeof given !== "boolean") continue;
      const view = buffer && role !== "output-count" ? { buffer, size: length * bytes } : buffer;
      onGpu = withMember(onGpu, namesIn(path), view);
      if (path === "segments.offsets") onGpu = withMember(onGpu, ["segments", "count"], length - 1);
    }
    await trip.run(primitive.compile(), snapshot(onGpu));
    return readOutputs(gpu.device, all);
  });
}

/** A fold's total becomes the next chunk's `initial`, and a histogram adds to its counts. */
async function runInChunks(gpu: Context, primitive: Primitive<unknown>, whole: Checked) {
  const { args, count, all, chunk } = whole;
  const has = (name: string) => all.some(({ path }) => path === name);
  const joined: Record<string, TypedArray> = {};
  let carried: Members = has("total") ? { total: true } : {};
  let last: Members = {};
  for (let first = 0; first < count; first += chunk) {
    const size = Math.min(chunk, count - first);
    const firstIndex = Number(args.firstIndex ?? 0) + first;
    let part: Members = { ...args, ...carried, count: size, firstIndex };
    for (const { path, given, perElement, length, bytes } of all) {
      if (!perElement || typeof given !== "object") continue;
      if (!isArray(given)) refuse(`${path}: must be a typed array, since the call needs chunks`);
      const step = bytes / given.BYTES_PER_ELEMENT;
      const end = first + size + (length - count);
      part = withMember(part, namesIn(path), given.subarray(first * step, end * step));
    }
    last = await runWhole(gpu, primitive, check(gpu, primitive, part));
    for (const { path, perElement, length, bytes } of all) {
      const piece = last[path];
      if (!perElement || !isArray(piece)) continue;
      const step = bytes / piece.BYTES_PER_ELEMENT;
      joined[path] ??= emptyLike(piece, length * step);
      joined[path].set(piece as never, first * step);
    }
    if (has("initial")) carried = { ...carried, initial: last.total ?? last.output };
    if (has("bins.gpuEdges")) carried = { accumulate: true, output: last.output };
  }
  if (!args.total) delete last.total;
  return { ...last, ...joined };
}

/** The scratch of a sort may be past the limit though its arrays are not. */
async function runSort(
  gpu: Context,
  primitive: Primitive<unknown>,
  whole: Checked,
  descriptor: object,
) {
  const { args, count, all, fits, chunk } = whole;
  // The host cannot cut runs by keys that only the device computes.
  const canSplit =
    !(descriptor as { transform?: object }).transform &&
    all.every(({ role, given }) =>
      role === "output" ? !isArray(given) : given === undefined || isArray(given),
    );
  try {
    if (fits || !canSplit) return await runWhole(gpu, primitive, whole);
  } catch (error) {
    const isTooLarge = error instanceof UpsweepError && error.code === "limit-exceeded";
    if (!isTooLarge || !canSplit || count <= chunk) throw error;
  }
  const { keys, values, bits } = args as unknown as SortArrays;
  const sortWhole = (part: object, arrays: SortArrays) => call(gpu, "sort", part, arrays);
  return sortInRuns(gpu, sortWhole, descriptor, { keys, values, bits }, Math.max(chunk, 1));
}

/**
 * Calls any primitive, with its own descriptor and arguments. A typed array stands for each input,
 * and `true` asks for an optional output. Resolves to the outputs, as new arrays.
 */
export async function call<Name extends keyof Primitives>(
  gpu: Context,
  name: Name,
  descriptor: Parameters<Primitives[Name]>[0],
  args: OnHost<ArgsOf<Name>>,
): Promise<Outputs<ArgsOf<Name>>> {
  const { core } =
    (gpu as Partial<Context> | undefined)?.executor ??
    refuse(`gpu: must be a Context from createContext, not ${classOf(gpu)}`);
  if (!core.has(name, descriptor))
    [descriptor, args] = await core.complete([descriptor, args] as const);
  const primitive = new Primitive<unknown>(gpu.executor, name, descriptor ?? {});
  try {
    const checked = check(gpu, primitive, args as Members);
    const other = checked.streams && !checked.fits ? runInChunks : runWhole;
    const run = name === "sort" ? runSort : other;
    return (await run(gpu, primitive, checked, descriptor ?? {})) as Outputs<ArgsOf<Name>>;
  } finally {
    primitive.release();
  }
}
