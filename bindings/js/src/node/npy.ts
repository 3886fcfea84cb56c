import { readFileSync } from "node:fs";
import { parse } from "npyjs";
import type { InputFile } from "../bench/job.js";
import { typeOf, type TypedArray } from "../buffers.js";
import { messageOf } from "../error.js";

function inputOf(contents: Uint8Array): InputFile {
  const { data, shape, dtype } = parse(new Uint8Array(contents).buffer, { convertFloat16: false });
  // npyjs gives booleans as bytes, and halves as their bits.
  if (!/^([uif][48]|u1|f2)$/.test(dtype)) throw new Error(`no case takes ${dtype}`);
  if (shape.filter((side) => side !== 1).length > 1) {
    throw new Error(`the array has the shape (${shape.join(", ")}), and is no vector`);
  }
  const count = shape.reduce((product, side) => product * side, 1);
  const array = data as TypedArray;
  if (count === 0) throw new Error("the array is empty");
  if (array.length < count) {
    throw new Error(`it is truncated: ${array.length} of ${count} elements are there`);
  }
  const bytes = new Uint8Array(array.buffer, array.byteOffset, count * array.BYTES_PER_ELEMENT);
  return { type: dtype === "f2" ? "f16" : typeOf(array), count, bytes };
}

/** A little-endian .npy file. */
export function readInput(path: string): InputFile {
  try {
    return inputOf(readFileSync(path));
  } catch (error) {
    throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
  }
}
