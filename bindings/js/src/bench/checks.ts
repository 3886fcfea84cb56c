// Checks of results on the CPU, each in linear time. They throw at the first element that is wrong.

import { asFloats, scramble, type Column } from "./inputs.js";

export function differs(what: string, index: number, got: number, wanted: number | string): never {
  throw new Error(`${what} first differs at index ${index}: got ${got}, expected ${wanted}`);
}

export function checkEqual(what: string, got: Uint32Array, wanted: ArrayLike<number>): void {
  for (let i = 0; i < wanted.length; i++) {
    if (got[i] !== wanted[i]) differs(what, i, got[i], wanted[i]);
  }
}

export function checkSum(input: Column, got: Uint32Array): void {
  const { words, count } = input;
  let sum = 0;
  for (let i = 0; i < count; i++) sum = (sum + words[i]) | 0;
  checkEqual("the sum", got, [sum >>> 0]);
}

function checkFloatScan(input: Float32Array, got: Float32Array): void {
  let sum = 0;
  let largest = 0;
  for (let i = 0; i < input.length && Number.isFinite(Math.fround(sum + input[i])); i++) {
    sum += input[i];
    largest = Math.max(largest, Math.abs(sum));
    // Each addition rounds a sum of neighbours, at most twice `largest`. Those errors walk at random.
    const tolerance = 2 ** -22 * largest * (16 + Math.sqrt(i));
    if (!(Math.abs(got[i] - sum) <= tolerance)) differs("the scan", i, got[i], sum);
  }
}

export function checkScan({ type, words, count }: Column, got: Uint32Array): void {
  if (type === "f32") {
    checkFloatScan(asFloats(words), asFloats(got));
    return;
  }
  for (let i = 0, sum = 0; i < count; i++) {
    sum = (sum + words[i]) | 0;
    if ((got[i] | 0) !== sum) differs("the scan", i, got[i], sum >>> 0);
  }
}

/** 32-bit keys as unsigned numbers in the same order, cut to bits [begin, end). */
export function ranksOf(type: Column["type"], keys: Uint32Array, end = 32, begin = 0): Uint32Array {
  const ordered =
    type !== "f32"
      ? keys
      : keys.map((bits) => {
          const magnitude = bits & 0x7fffffff;
          if (magnitude > 0x7f800000) return 0xffffffff;
          return magnitude !== 0 && bits >>> 31 ? ~bits : bits | 0x80000000;
        });
  const width = end - begin;
  return width === 32 ? ordered : ordered.map((key) => (key >>> begin) & (2 ** width - 1));
}

/** The same for any order of the same elements. */
function fingerprint(words: Uint32Array, wide: boolean): number {
  let sum = 0;
  for (let i = 0; i < words.length; i += wide ? 2 : 1) {
    sum = (sum + scramble(wide ? scramble(words[i]) ^ words[i + 1] : words[i])) | 0;
  }
  return sum;
}

function checkWideOrder(words: Uint32Array): void {
  for (let at = 2; at < words.length; at += 2) {
    const half = words[at + 1] === words[at - 1] ? at : at + 1;
    if (words[half] < words[half - 2]) {
      differs("the order", at / 2, words[half], `a word of at least ${words[half - 2]}`);
    }
  }
}

/** `got` is in order of its `ranks`, and holds the input's elements. `first` is its place. */
export function checkSorted(input: Uint32Array, got: Uint32Array, ranks?: Uint32Array, first = 0) {
  if (ranks === undefined) checkWideOrder(got);
  for (let i = 1; ranks && i < ranks.length; i++) {
    if (ranks[i] < ranks[i - 1])
      differs("the order", first + i, ranks[i], `at least ${ranks[i - 1]}`);
  }
  const wide = ranks === undefined;
  if (fingerprint(got, wide) !== fingerprint(input, wide)) {
    throw new Error(`the keys from index ${first} on are in order, but are not the input's`);
  }
}

/** `order` is the stable order of `ranks`. Rising strictly by rank and index, it repeats none. */
export function checkOrder(ranks: Uint32Array, order: Uint32Array): void {
  let lastRank = -1;
  for (let i = 0; i < ranks.length; i++) {
    const index = order[i];
    if (index >= ranks.length) differs("the order", i, index, `an index below ${ranks.length}`);
    const rank = ranks[index];
    if (rank < lastRank || (rank === lastRank && index <= order[i - 1])) {
      differs("the order", i, index, `an index whose key comes after that of ${order[i - 1]}`);
    }
    lastRank = rank;
  }
}

/** `keys` are the input's, gathered by `order`. */
export function checkGathered(input: Uint32Array, order: Uint32Array, keys: Uint32Array): void {
  for (let i = 0; i < order.length; i++) {
    if (keys[i] !== input[order[i]]) differs("the keys", i, keys[i], input[order[i]]);
  }
}

export function checkPermutation(got: Uint32Array): void {
  const seen = new Uint8Array(got.length);
  for (let i = 0; i < got.length; i++) {
    if (seen[got[i]]++ !== 0)
      differs("the permutation", i, got[i], `a new index below ${got.length}`);
  }
}

/** `best` are the indices of the largest ranks, best first, with ties to the lowest index. */
export function checkTop(ranks: Uint32Array, best: Uint32Array): void {
  const beats = (a: number, b: number) => ranks[a] > ranks[b] || (ranks[a] === ranks[b] && a < b);
  for (let i = 1; i < best.length; i++) {
    if (!beats(best[i - 1], best[i])) differs("the top", i, best[i], "a worse key's index");
  }
  const last = best.length - 1;
  let better = 0;
  for (let i = 0; i < ranks.length; i++) if (beats(i, best[last])) better++;
  if (better !== last) differs("the top", last, best[last], `a key with ${last} better ones`);
}
