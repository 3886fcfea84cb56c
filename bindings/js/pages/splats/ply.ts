// Reads the point_cloud.ply that Gaussian splatting's training writes, into the records of a .splat
// file. Colour that depends on the direction of view is left out.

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

export interface PlyHeader {
  count: number;
  /** In bytes: where the first vertex is, and the size of each. */
  start: number;
  stride: number;
  littleEndian: boolean;
  /** Whether other elements follow the vertices. */
  hasMore: boolean;
  /** The needed properties, in that order. */
  fields: { offset: number; size: number }[];
}

/** `head` is the start of the file, with a character for each byte. */
export function readHeader(head: string): PlyHeader {
  const end = /^end_header[ \t]*\r?\n/m.exec(head);
  if (!end) throw new Error("its PLY header has no end_header line");
  const lines = head
    .slice(0, end.index)
    .split("\n")
    .map((line) => line.trim().split(/\s+/));
  const odd = lines
    .slice(1)
    .find(([word]) => !/^(ply|format|comment|obj_info|element|property|)$/.test(word));
  if (odd) throw new Error(`its PLY header has the unknown line "${odd.join(" ")}"`);
  const format = lines.find(([keyword]) => keyword === "format")?.at(1);
  if (format !== "binary_little_endian" && format !== "binary_big_endian") {
    throw new Error(`its PLY format is ${format ?? "missing"}; save it as binary`);
  }
  if (lines.some((words) => words.at(2) === "packed_position")) {
    throw new Error("it is a compressed PLY; export it uncompressed, or as .splat");
  }

  const first = lines.findIndex(([keyword]) => keyword === "element");
  const [, element, count] = lines.at(first) ?? [];
  if (element !== "vertex" || !/^\d+$/.test(count)) {
    throw new Error("its PLY header does not start with a number of vertices");
  }
  const floats = new Map<string, PlyHeader["fields"][number]>();
  let stride = 0;
  for (const [keyword, type, name] of lines.slice(first + 1)) {
    if (keyword === "element") break;
    if (keyword !== "property") continue;
    const size = sizes.get(type);
    if (size === undefined) throw new Error(`its vertices have a property of the type ${type}`);
    if (/float|double/.test(type)) floats.set(name, { offset: stride, size });
    stride += size;
  }
  const fields = needed.split(" ").map((name) => {
    const field = floats.get(name);
    if (field) return field;
    throw new Error(`it is a PLY of points or a mesh, not of splats: it has no float ${name}`);
  });
  const [start, littleEndian] = [end.index + end[0].length, format === "binary_little_endian"];
  const hasMore = lines.findLastIndex(([keyword]) => keyword === "element") > first;
  return { count: Number(count), start, stride, littleEndian, hasMore, fields };
}

/** Training stores scales as logarithms, opacity as a logit, and colour as spherical harmonics. */
function convert(
  { stride, littleEndian, fields }: PlyHeader,
  from: DataView,
  to: Uint8Array,
): void {
  const floats = new Float32Array(to.buffer, to.byteOffset, to.length / 4);
  const bytes = new Uint8ClampedArray(to.buffer, to.byteOffset, to.length);
  const constantHarmonic = 0.5 / Math.sqrt(Math.PI);
  const v = new Float64Array(fields.length);
  for (let i = 0; i < to.length / recordBytes; i++) {
    for (let k = 0; k < v.length; k++) {
      const at = i * stride + fields[k].offset;
      v[k] =
        fields[k].size === 4
          ? from.getFloat32(at, littleEndian)
          : from.getFloat64(at, littleEndian);
    }
    const at = i * recordBytes;
    for (let k = 0; k < 3; k++) {
      floats[at / 4 + k] = v[k];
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
  const present = Math.floor((file.size - start) / stride);
  if (present < count) throw new Error(`it is cut short, after ${present} of ${count} splats`);
  const end = start + count * stride;
  if (!header.hasMore && (await file.slice(end, end + 256).text()).trim() !== "") {
    throw new Error(`it has ${file.size - end} bytes more than its PLY header describes`);
  }
  const records = new Uint8Array(count * recordBytes);
  const step = Math.ceil(2 ** 23 / stride);
  for (let first = 0; first < count; first += step) {
    onProgress(first / count);
    const slice = file.slice(start + first * stride, start + (first + step) * stride);
    const to = records.subarray(first * recordBytes, (first + step) * recordBytes);
    convert(header, new DataView(await slice.arrayBuffer()), to);
  }
  return records;
}
