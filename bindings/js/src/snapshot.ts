import { emptyLike, type TypedArray } from "./buffers.js";
import { classOf } from "./error.js";

/** A deep copy, for what is read after an await: its owner may change it meanwhile. GPUBuffers stay. */
export function snapshot<T>(value: T): T;
export function snapshot(value: unknown): unknown {
  if (Array.isArray(value)) return value.map<unknown>(snapshot);
  if (value instanceof ArrayBuffer || value instanceof DataView) return structuredClone(value);
  if (ArrayBuffer.isView(value)) {
    const copy = emptyLike(value as TypedArray, (value as TypedArray).length);
    copy.set(value as never);
    return copy;
  }
  if (classOf(value) !== "Object") return value;
  return Object.fromEntries(Object.entries(value as object).map(([k, v]) => [k, snapshot(v)]));
}
