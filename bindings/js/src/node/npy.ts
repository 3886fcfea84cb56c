import { readFileSync } from "node:fs";
import { parse } from "npyjs";
import { wordsOf, type Column, type ColumnType } from "../bench/inputs.js";
import { messageOf } from "../error.js";

const types: Partial<Record<string, ColumnType>> = { u4: "u32", f4: "f32", u8: "u64" };

function columnOf(bytes: Uint8Array): Column {
  const { data, shape, dtype } = parse(new Uint8Array(bytes).buffer);
  const type = types[dtype];
  if (type === undefined) throw new Error(`the cases take u32, f32 or u64, not ${dtype}`);
  if (shape.length !== 1) throw new Error(`the array has ${shape.length} dimensions, not one`);
  const [count] = shape;
  const { buffer, byteOffset, length } = data as Uint32Array;
  if (count === 0) throw new Error("the array is empty");
  if (length < count) throw new Error(`it is truncated: ${length} of ${count} elements are there`);
  return { type, count, words: new Uint32Array(buffer, byteOffset, count * wordsOf(type)) };
}

/** A little-endian .npy file. */
export function readColumn(path: string): Column {
  try {
    return columnOf(readFileSync(path));
  } catch (error) {
    throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
  }
}
