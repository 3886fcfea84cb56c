// Reads the point_cloud.ply that Gaussian splatting's training writes, into the records of a .splat
// file. Colour that depends on the direction of view is left out.

import { median } from "../../src/stopwatch.js";
import { recordBytes } from "./scene.js";

const needed = "x y z scale_0 scale_1 scale_2 f_dc_0 f_dc_1 f_dc_2 opacity rot_0 rot_1 rot_2 rot_3";

const sizes = new Map(
  [
    "char uchar int8 uint8",
    "short ushort int16 uint16",
    "int uint int32 uint32 float float32",
    "double float64",
  ].flatMap((types, log2) => types.split(" ").map((type) => [type, 2 ** log2])),
);

interface Field {
  offset: number;
  size: number;
}

export interface PlyHeader {
  count: number;
  /** In bytes: where the first vertex is, and the size of each. */
  start: number;
  stride: number;
  littleEndian: boolean;
  /** Whether other elements follow the vertices. */
  hasMore: boolean;
  /** The needed properties, in that order. Flat splats have no third scale. */
  fields: (Field | undefined)[];
}

/** The layout of an element, from the words of its line and of its properties' lines. */
function elementOf([[, name, count], ...properties]: string[][]) {
  if (!/^\d+$/.test(count)) throw new Error(`its PLY header has no count for its ${name} element`);
  const floats = new Map<string, Field>();
  let stride = 0;
  for (const [, type, property] of properties) {
    const size = sizes.get(type);
    if (size === undefined)
      throw new Error(`its ${name} element has a property of the type ${type}`);
    if (/float|double/.test(type)) floats.set(property, { offset: stride, size });
    stride += size;
  }
  return { count: Number(count), stride, floats };
}

/** `head` is the start of the file, with a character for each byte. */
export function readHeader(head: string): PlyHeader {
  const end = /^end_header[ \t]*\r?\n/m.exec(head);
  if (!end) throw new Error("its PLY header has no end_header line");
  const elements: string[][][] = [];
  let format = "missing";
  for (const line of head.slice(0, end.index).split("\n").slice(1)) {
    const words = line.trim().split(/\s+/);
    if (words.at(2) === "packed_position") {
      throw new Error("it is a compressed PLY; export it uncompressed, or as .splat");
    }
    if (words[0] === "format") format = words[1];
    else if (words[0] === "element") elements.push([words]);
    else if (words[0] === "property") elements.at(-1)?.push(words);
    else if (!/^(ply|comment|obj_info|)$/.test(words[0])) {
      throw new Error(`its PLY header has the unknown line "${words.join(" ")}"`);
    }
  }

  const place = elements.findIndex(([[, name]]) => name === "vertex");
  if (place < 0) throw new Error("its PLY header has no vertex element");
  const { count, stride, floats } = elementOf(elements[place]);
  if (!floats.has("scale_0")) {
    throw new Error("it is a PLY of points or a mesh, not of splats: it has no float scale_0");
  }
  const fields = needed.split(" ").map((name) => {
    if (floats.has(name) || name === "scale_2") return floats.get(name);
    throw new Error(`its splats have no float ${name}`);
  });
  const littleEndian = format === "binary_little_endian";
  if (!littleEndian && format !== "binary_big_endian") {
    throw new Error(`its PLY format is ${format}; save it as binary`);
  }
  const before = elements.slice(0, place).map(elementOf);
  const start = before.reduce((at, one) => at + one.count * one.stride, end.index + end[0].length);
  return { count, start, stride, littleEndian, hasMore: place + 1 < elements.length, fields };
}

/** A needed property of a vertex. A missing scale is the logarithm of zero. */
function read({ stride, littleEndian, fields }: PlyHeader, from: DataView, i: number, k: number) {
  const field = fields[k];
  if (!field) return -Infinity;
  const at = i * stride + field.offset;
  return field.size === 4 ? from.getFloat32(at, littleEndian) : from.getFloat64(at, littleEndian);
}

/** Doubles may be a map's coordinates, which floats are too coarse for. They count from a splat. */
function originOf(header: PlyHeader, from: DataView): number[] {
  const length = Math.min(from.byteLength / header.stride, header.count, 999);
  return [0, 1, 2].map((axis) => {
    if (header.fields[axis]?.size !== 8) return 0;
    const values = Array.from({ length }, (_, i) => read(header, from, i, axis));
    return median(values.filter(Number.isFinite));
  });
}

/** Training stores scales as logarithms, opacity as a logit, and colour as spherical harmonics. */
function convert(header: PlyHeader, origin: number[], from: DataView, to: Uint8Array): void {
  const floats = new Float32Array(to.buffer, to.byteOffset, to.length / 4);
  const bytes = new Uint8ClampedArray(to.buffer, to.byteOffset, to.length);
  const constantHarmonic = 0.5 / Math.sqrt(Math.PI);
  const v = new Float64Array(header.fields.length);
  for (let i = 0; i < to.length / recordBytes; i++) {
    for (let k = 0; k < v.length; k++) v[k] = read(header, from, i, k);
    const at = i * recordBytes;
    for (let k = 0; k < 3; k++) {
      floats[at / 4 + k] = v[k] - origin[k];
      floats[at / 4 + 3 + k] = Math.exp(v[3 + k]);
      bytes[at + 24 + k] = 255 * (0.5 + constantHarmonic * v[6 + k]);
    }
    bytes[at + 27] = 255 / (1 + Math.exp(-v[9]));
    const length = Math.hypot(v[10], v[11], v[12], v[13]);
    for (let k = 0; k < 4; k++) bytes[at + 28 + k] = 128 + (128 * v[10 + k]) / length;
  }
}

/** Goes through the file in slices, since it is about eight times the size of its records. */
export async function readVertices(
  file: Blob,
  header: PlyHeader,
  onProgress: (share: number) => void,
) {
  const { count, start, stride } = header;
  const present = Math.floor(Math.max(file.size - start, 0) / stride);
  if (present < count) throw new Error(`it is cut short, after ${present} of ${count} splats`);
  const end = start + count * stride;
  if (!header.hasMore && (await file.slice(end, end + 256).text()).trim() !== "") {
    throw new Error(`it has ${file.size - end} bytes more than its PLY header describes`);
  }
  const records = new Uint8Array(count * recordBytes);
  const step = Math.ceil(2 ** 23 / stride);
  let origin: number[] | undefined;
  for (let first = 0; first < count; first += step) {
    onProgress(first / count);
    const slice = file.slice(start + first * stride, start + (first + step) * stride);
    const to = records.subarray(first * recordBytes, (first + step) * recordBytes);
    const from = new DataView(await slice.arrayBuffer());
    convert(header, (origin ??= originOf(header, from)), from, to);
  }
  return records;
}
