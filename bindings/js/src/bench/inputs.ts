// Benchmark inputs, with the distributions of docs/benchmarking.md.

export const distributions = [
  "uniform",
  "normal",
  "narrow",
  "zipf",
  "low-entropy",
  "few",
  "equal",
  "sorted",
  "reversed",
] as const;

export type Distribution = (typeof distributions)[number];
export type ColumnType = "u32" | "f32" | "u64";

/** An array as its 32-bit words, low word first. */
export interface Column {
  type: ColumnType;
  count: number;
  words: Uint32Array;
}

export const wordsOf = (type: ColumnType) => (type === "u64" ? 2 : 1);

export function asFloats(words: Uint32Array): Float32Array {
  return new Float32Array(words.buffer, words.byteOffset, words.length);
}

/** MurmurHash3's finaliser: one-to-one, and random-looking. */
export function scramble(counter: number): number {
  let x = (counter + 0x9e3779b9) | 0;
  x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return (x ^ (x >>> 16)) >>> 0;
}

const fraction = (bits: number) => (bits >>> 8) / 2 ** 24;

/** Box and Muller's transform. */
function normal(bits: number): number {
  const radius = Math.sqrt(-2 * Math.log(1 - fraction(bits)));
  return radius * Math.cos(2 * Math.PI * fraction(scramble(bits)));
}

type Shape = (bits: number, position: number) => number;

/** An integer's top word, from random bits and a position in [0, 1). */
const shapes: Record<Exclude<Distribution, "uniform">, Shape> = {
  normal: (bits) => (normal(bits) + 8) * 2 ** 28,
  narrow: (bits) => 2 ** 30 + (bits >>> 12),
  zipf: (bits) => scramble(2 ** (24 * fraction(bits))),
  "low-entropy": (bits) => bits & scramble(bits) & scramble(bits + 1) & scramble(bits + 2),
  few: (bits) => scramble(bits % 16),
  equal: () => scramble(0),
  sorted: (_, position) => position * 2 ** 32,
  reversed: (_, position) => ~(position * 2 ** 32),
};

function randomWords(count: number): Uint32Array {
  const words = new Uint32Array(count);
  // Scrambling the index alone would give no two equal keys, and so no test of stability.
  for (let i = 0; i < count; i++) words[i] = scramble(scramble(i) + i);
  return words;
}

function reshape(words: Uint32Array, distribution: Distribution): Uint32Array {
  if (distribution === "uniform") return words;
  const shape = shapes[distribution];
  for (let i = 0; i < words.length; i++) words[i] = shape(words[i], i / words.length);
  return words;
}

function floats(count: number, distribution: Distribution): Uint32Array {
  const words = randomWords(count);
  const out = asFloats(words);
  if (distribution === "normal") {
    for (let i = 0; i < count; i++) out[i] = normal(words[i]);
    return words;
  }
  const middle = distribution === "narrow" ? 11 : 0;
  if (distribution !== "narrow") reshape(words, distribution);
  for (let i = 0; i < count; i++) out[i] = middle + 2 * fraction(words[i]) - 1;
  return words;
}

function wideIntegers(count: number, distribution: Distribution): Uint32Array {
  const tops = reshape(randomWords(count), distribution);
  const words = new Uint32Array(2 * count);
  const narrow = distribution === "narrow";
  for (let i = 0; i < count; i++) {
    words[2 * i] = narrow ? tops[i] : scramble(distribution === "uniform" ? i : tops[i]);
    words[2 * i + 1] = narrow ? 0 : tops[i];
  }
  return words;
}

export function generate(type: ColumnType, count: number, distribution: Distribution): Column {
  if (type === "f32") return { type, count, words: floats(count, distribution) };
  if (type === "u64") return { type, count, words: wideIntegers(count, distribution) };
  return { type, count, words: reshape(randomWords(count), distribution) };
}

/** 0, 1, 2 and so on. */
export function indices(count: number): Column {
  const words = new Uint32Array(count);
  for (let i = 0; i < count; i++) words[i] = i;
  return { type: "u32", count, words };
}

/** The offsets, from 0 to `count`, of segments whose lengths are uniform in [1, longest]. */
export function segmentOffsets(count: number, longest: number): Uint32Array {
  const offsets = [0];
  for (let end = 0; end < count; offsets.push(end)) {
    end = Math.min(end + 1 + (scramble(offsets.length) % longest), count);
  }
  return Uint32Array.from(offsets);
}
