// Our WebAssembly modules. They read and make JavaScript values through handles (wasm/value.hpp).

import { classOf, errorCodes, UpsweepError } from "./error.js";

type Signature<F> = F extends (...args: infer A) => infer R ? [A, R] : never;

/** Calls an exported function by its name. */
export type Instance<Exports> = <Name extends keyof Exports>(
  name: Name,
  ...args: Signature<Exports[Name]>[0]
) => Signature<Exports[Name]>[1];

/** Adds the second part of a module that wasm/split.js has split. */
interface Extensible {
  extend(part: WebAssembly.Module): Promise<void>;
}

/** The module is part of the script, so no bundler, server or runtime has a file to find. */
export async function compile(packed: string): Promise<WebAssembly.Module> {
  const gzipped = new Blob([Uint8Array.from(atob(packed), (byte) => byte.charCodeAt(0))]);
  const bytes = gzipped.stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(bytes).arrayBuffer());
}

function isBytes(value: unknown): value is ArrayBufferView | ArrayBuffer {
  return ArrayBuffer.isView(value) || value instanceof ArrayBuffer;
}

/** The core's `Kind`. */
function kindOf(value: unknown): number {
  return [
    value === undefined,
    typeof value === "boolean",
    typeof value === "number" || typeof value === "bigint",
    typeof value === "string",
    Array.isArray(value),
    isBytes(value),
    classOf(value) === "GPUBuffer",
    classOf(value) === "Object",
    true,
  ].indexOf(true);
}

function bytesOf(value: unknown): Uint8Array {
  // String() would round the last digits of a whole number past 2^53.
  if (Number.isInteger(value)) value = BigInt(value as number);
  if (!isBytes(value)) return new TextEncoder().encode(String(value));
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}

/** The core names options as C++ does. What it quotes of the user's stays as it is. */
function toError(code: number, message: string): UpsweepError {
  const name = errorCodes[code] ?? "device";
  const camelCase = (option: string) =>
    option.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  const options = /(?<!['"])\b(output|other|quer(y|ies)|first|row|per|gpu|close|max|nan)_\w+/g;
  return new UpsweepError(name, name === "shader" ? message : message.replace(options, camelCase));
}

async function instantiate<Exports>(
  module: WebAssembly.Module,
): Promise<Instance<Exports> & Extensible> {
  let values: unknown[] = [];
  const handles = new Map<unknown, number>();
  let failure: UpsweepError | undefined;
  const decoder = new TextDecoder();
  const shaders: Record<string, string> = {};

  const handleOf = (value: unknown): number => {
    if (typeof value === "number") return values.push(value) - 1;
    const handle = handles.get(value) ?? values.push(value) - 1;
    handles.set(value, handle);
    return handle;
  };
  const members = (handle: number) => values[handle] as Record<string, unknown>;
  // An address past 2 GiB arrives as a negative number.
  const heap = (address: number, size: number) =>
    new Uint8Array(memory.buffer, address >>> 0, size);

  const js = {
    kind: (handle: number) => kindOf(values[handle]),
    number: (handle: number) => Number(values[handle]),
    text(handle: number, address: number) {
      const bytes = bytesOf(values[handle]);
      if (address !== 0) heap(address, bytes.length).set(bytes);
      return bytes.length;
    },
    rest(handle: number) {
      const value = values[handle];
      const isRounded = typeof value === "bigint" && Number.isFinite(Number(value));
      return isRounded ? Number(value - BigInt(Number(value))) : 0;
    },
    copy(handle: number, offset: number, address: number, size: number) {
      heap(address, size).set(bytesOf(values[handle]).subarray(offset, offset + size));
    },
    get: (object: number, key: number) => handleOf(members(object)[values[key] as string]),
    set(object: number, key: number, value: number) {
      members(object)[values[key] as string] = values[value];
    },
    keys: (object: number) => handleOf(Object.keys(members(object))),
    fromNumber: handleOf,
    fromSum: (nearest: number, rest: number) =>
      handleOf(rest === 0 ? nearest : BigInt(nearest) + BigInt(rest)),
    fromFlag: (flag: number) => handleOf(flag !== 0),
    fromText: (address: number, size: number) => handleOf(decoder.decode(heap(address, size))),
    fromBytes: (address: number, size: number) => handleOf(heap(address, size).slice().buffer),
    empty: (isArray: number) => handleOf(isArray ? [] : {}),
    shader: (path: number) => handleOf(shaders[values[path] as string]),
    fail(code: number, message: number) {
      failure = toError(code, values[message] as string);
    },
  };

  // These stand in for the second part's functions, until it replaces them.
  const missing = () => {
    throw new UpsweepError("device", "a part of the library has not been loaded");
  };
  const placeholder = new Proxy({}, { get: () => missing });
  const load = (part: WebAssembly.Module, imports: WebAssembly.Imports) => {
    for (const section of WebAssembly.Module.customSections(part, "shaders"))
      Object.assign(shaders, JSON.parse(decoder.decode(section)));
    return WebAssembly.instantiate(part, imports);
  };
  const { exports } = await load(module, { js, placeholder });
  const memory = exports.memory as WebAssembly.Memory;
  (exports.__wasm_call_ctors as () => void)();

  const call: Instance<Exports> = (name, ...args) => {
    try {
      handleOf(undefined);
      const result = (exports[name] as (...handles: number[]) => number)(...args.map(handleOf));
      if (failure) throw failure;
      return values[result];
    } finally {
      values = [];
      handles.clear();
      failure = undefined;
    }
  };
  const extend = async (part: WebAssembly.Module) => {
    await load(part, { primary: exports });
  };
  return Object.assign(call, { extend });
}

/** Makes instances of a module. The garbage collector frees each, and everything in it. */
export function loader<Exports>(packed: string): () => Promise<Instance<Exports> & Extensible> {
  let module: Promise<WebAssembly.Module> | undefined;
  return async () => instantiate(await (module ??= compile(packed)));
}
