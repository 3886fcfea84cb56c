// Typed arrays past the binding limit, on a device that says it has bindings of 16 KiB.

import assert from "node:assert/strict";
import { test } from "node:test";
import { arrays, createContext } from "upsweep";
import { device, iota, n, prefixes, random } from "./support.js";

const limits = { maxStorageBufferBindingSize: 1 << 14 };
for (const name in device.limits) limits[name] ??= device.limits[name];
Object.defineProperty(device, "limits", { value: limits });
const narrow = await createContext(device);

const add = (a, b) => a + b;
const words = random(n);
const small = random(n, 4, 2);
const orderBy = (rank, count = n) => iota(count).sort((a, b) => rank(a) - rank(b));

test("scans, reductions, transforms and histograms go through in chunks", async () => {
  assert.deepEqual(
    await arrays.scan(narrow, words, { initial: 5 }),
    prefixes(words, add).map((x) => x + 5),
  );
  assert.deepEqual(
    await arrays.scan(narrow, words, { exclusive: true, appendTotal: true }),
    Uint32Array.of(0, ...prefixes(words, add)),
  );
  assert.deepEqual(
    await arrays.transform(narrow, { x: words }, "return x ^ i;"),
    words.map((x, i) => x ^ i),
  );
  assert.deepEqual(await arrays.transform(narrow, {}, "return i;", { count: n }), iota(n));
  const value = Math.max(...words);
  assert.deepEqual(await arrays.reduce(narrow, words, { op: "argmax" }), {
    value,
    index: words.indexOf(value),
  });
  assert.deepEqual(
    await arrays.histogram(narrow, small, { count: 4, low: 0, high: 4 }),
    iota(4).map((bin) => small.filter((x) => x === bin).length),
  );
});

test("a sort joins runs, from the first length that needs them", async () => {
  for (const length of [4096, 4097, n]) {
    const keys = words.slice(0, length);
    assert.deepEqual(await arrays.sort(narrow, keys), words.slice(0, length).sort());
    assert.deepEqual(keys, words.slice(0, length));
  }
  const wide = new BigInt64Array(words.buffer, 8, 5000);
  assert.deepEqual(await arrays.sort(narrow, wide), wide.toSorted());
});

test("it is stable, with wide values and on part of the bits", async () => {
  const triples = random(3 * n);
  const options = { value: 12, bits: { begin: 3, end: 5 }, order: "descending" };
  const order = orderBy((i) => -((words[i] >> 3) & 3));
  assert.deepEqual(await arrays.sortPairs(narrow, words, triples, options), {
    keys: order.map((i) => words[i]),
    values: triples.map((_, at) => triples[3 * order[Math.floor(at / 3)] + (at % 3)]),
  });
});

test("indices count across runs, and zeros and NaNs keep their order", async () => {
  const keys = Float32Array.from(small, (x) => [0, NaN, -0, -1][x]);
  const options = { order: "descending", nanLast: true };
  const order = orderBy((i) => [0, 2, 0, 1][small[i]]);
  assert.deepEqual(await arrays.argsort(narrow, keys, options), order);
});

test("narrow keys that fit a binding are split if their scratch does not", async () => {
  const keys = new Int16Array(words.buffer, 0, 8000);
  const descriptor = { key: "i16", output: "keys-and-indices" };
  assert.deepEqual(await arrays.call(narrow, "sort", descriptor, { keys }), {
    outputKeys: keys.toSorted(),
    outputIndices: orderBy((i) => keys[i], keys.length),
  });
  assert.deepEqual(await arrays.sort(narrow, keys), keys.toSorted());
});

test("other primitives say that they are past the limit", async () => {
  await assert.rejects(arrays.unique(narrow, words), /maxStorageBufferBindingSize is 16384/);
});
