// Typed arrays to the GPU and back.

import { checkClass, classOf, refuse, UpsweepError, within } from "./error.js";
import type { Type } from "./types.js";
import { checkAlive, submit, usage } from "./webgpu.js";

/** `Float16Array`, for programs whose `lib` declares it. */
export type HalfArray = typeof globalThis extends { Float16Array: { prototype: infer T } }
  ? T
  : never;

export type TypedArray =
  | HalfArray
  | Uint8Array
  | Uint8ClampedArray
  | Int8Array
  | Uint16Array
  | Int16Array
  | Uint32Array
  | Int32Array
  | Float32Array
  | Float64Array
  | BigUint64Array
  | BigInt64Array;

export interface ArrayClass<T> {
  new (buffer: ArrayBuffer, offset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

const classNames: Record<Type, string> = {
  u8: "Uint8Array",
  i8: "Int8Array",
  u16: "Uint16Array",
  i16: "Int16Array",
  f16: "Float16Array",
  u32: "Uint32Array",
  i32: "Int32Array",
  f32: "Float32Array",
  u64: "BigUint64Array",
  i64: "BigInt64Array",
  f64: "Float64Array",
  bf16: "Uint16Array",
};

export const classNameOf = (type: Type): string => classNames[type];

export function typeOf(array: TypedArray): Type {
  const name = classOf(array).replace("Clamped", "");
  const type = (Object.keys(classNames) as Type[]).find((key) => classNames[key] === name);
  return type ?? refuse(`expected a typed array, not ${name}`);
}

/** The class is found by name, since a subclass such as Node's Buffer has another constructor. */
export function emptyLike(array: TypedArray, length: number): TypedArray {
  return new (Reflect.get(globalThis, classOf(array)) as new (n: number) => TypedArray)(length);
}

/** No runtime has an array of bf16, and some have none of f16, so their bits will do. */
export const standsFor = (given: unknown, type: unknown): boolean =>
  given === "u16" && (type === "f16" || type === "bf16");

const wholeWords = (bytes: number) => Math.ceil(bytes / 4) * 4;

/** A zeroed STORAGE buffer that can be copied to and from, with `moreUsage` besides. */
export function createBuffer(device: GPUDevice, bytes: number, moreUsage = 0): GPUBuffer {
  checkClass("device", device, "GPUDevice");
  if (!(bytes >= 0)) refuse(`bytes: is ${bytes}; it must be a number, zero or more`);
  const size = Math.max(wholeWords(bytes), 4);
  const most = device.limits.maxBufferSize;
  if (size > most) {
    throw new UpsweepError("limit-exceeded", `${size} bytes are more than a buffer holds, ${most}`);
  }
  const flags = usage.storage | usage.copySrc | usage.copyDst | moreUsage;
  return device.createBuffer({ size, usage: flags });
}

/** Browsers stage a write in memory that they share with the GPU's process, and that is limited. */
const writeBytes = 1 << 26;

/** A runtime keeps its copy of each write until the next submit, so writes alone would pile up. */
const mostQueuedBytes = 1 << 22;
const queuedBytes = new WeakMap<GPUDevice, number>();

function limitQueuedBytes(device: GPUDevice, added: number): void {
  const queued = (queuedBytes.get(device) ?? 0) + added;
  if (queued > mostQueuedBytes) device.queue.submit([]);
  queuedBytes.set(device, queued > mostQueuedBytes ? 0 : queued);
}

/** Like `queue.writeBuffer`, for any size. A last, partial word is padded with zeros. */
export function write(device: GPUDevice, buffer: GPUBuffer, at: number, data: TypedArray): void {
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  const whole = bytes.length - (bytes.length % 4);
  for (let done = 0; done < whole; done += writeBytes) {
    const size = Math.min(writeBytes, whole - done);
    // Dawn under Node takes no shared memory.
    const isShared = classOf(bytes.buffer) === "SharedArrayBuffer";
    const piece = bytes[isShared ? "slice" : "subarray"](done, done + size);
    device.queue.writeBuffer(buffer, at + done, piece.buffer, piece.byteOffset, size);
    limitQueuedBytes(device, size);
  }
  if (whole === bytes.length) return;
  const last = new Uint8Array(4);
  last.set(bytes.subarray(whole));
  device.queue.writeBuffer(buffer, at + whole, last);
}

/** A buffer as from `createBuffer`, holding `data`. */
export function upload(device: GPUDevice, data: TypedArray, moreUsage = 0): GPUBuffer {
  typeOf(data);
  const buffer = createBuffer(device, data.byteLength, moreUsage);
  write(device, buffer, 0, data);
  return buffer;
}

async function contentsOf(device: GPUDevice, staging: GPUBuffer): Promise<ArrayBuffer> {
  const readMode = 0x1;
  try {
    await staging.mapAsync(readMode);
    return staging.getMappedRange();
  } catch (error) {
    // A loss may be announced only after the mappings that it ends.
    await submit(device, () => undefined);
    throw new UpsweepError("device", `a buffer could not be read: ${String(error)}`);
  }
}

/** Reads `length` elements, by default all, from `offset` bytes into a COPY_SRC buffer. */
export async function download<T>(
  device: GPUDevice,
  buffer: GPUBuffer,
  Class: ArrayClass<T>,
  length?: number,
  offset = 0,
): Promise<T> {
  checkAlive(device);
  checkClass("buffer", buffer, "GPUBuffer");
  const each =
    (Class as typeof Class | undefined)?.BYTES_PER_ELEMENT ??
    refuse("Class: must be a class of typed arrays, such as Uint32Array");
  const most = Math.floor((buffer.size - within("offset", offset, 0, buffer.size)) / each);
  length = within("length", length ?? most, 0, most);
  if (length === 0) return new Class(new ArrayBuffer(0), 0, 0);
  const [begin, end] = [offset % 4, (offset % 4) + length * each];
  const size = wholeWords(end);
  let staging: GPUBuffer | undefined;
  try {
    // The copy is queued before anything is awaited, so it sees no later work.
    await submit(device, (encoder) => {
      staging = device.createBuffer({ size, usage: usage.mapRead | usage.copyDst });
      encoder.copyBufferToBuffer(buffer, offset - begin, staging, 0, size);
    });
    return new Class((await contentsOf(device, staging as GPUBuffer)).slice(begin, end), 0, length);
  } finally {
    staging?.destroy();
  }
}
