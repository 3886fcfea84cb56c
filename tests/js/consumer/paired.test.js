// The primitives that have a second count or a capacity, against plain JavaScript.

import assert from "node:assert/strict";
import { test } from "node:test";
import { arrays } from "upsweep";
import { gpu, iota, n, random } from "./support.js";

const keys = random(n, 500).sort();
const few = random(77, 600);

test("a second count follows its own array, even an empty one", async () => {
  for (const [a, b] of [
    [keys, few],
    [keys, few.slice(0, 0)],
    [keys.slice(0, 0), few],
  ]) {
    const places = b.map((query) => a.filter((key) => key < query).length);
    assert.deepEqual(await arrays.search(gpu, a, b), places);
    assert.deepEqual(await arrays.merge(gpu, a, b.toSorted()), Uint32Array.of(...a, ...b).sort());
  }
  await assert.rejects(
    arrays.search(gpu, keys, Float32Array.of(1)),
    /queries: must be a Uint32Array/,
  );
});

test("an expansion is as long as its counts say, or as its capacity", async () => {
  const sources = Uint32Array.from([...few].flatMap((count, i) => Array(count).fill(i)));
  assert.deepEqual(await arrays.repeat(gpu, iota(few.length), few), sources);
  assert.deepEqual(await arrays.repeat(gpu, few, new Uint32Array(77)), new Uint32Array(0));
  const args = { counts: few, outputSources: true };
  const cut = await arrays.call(gpu, "expand", {}, { ...args, capacity: 1000 });
  assert.deepEqual(cut, { outputCount: sources.length, outputSources: sources.slice(0, 1000) });
  await assert.rejects(arrays.call(gpu, "expand", {}, args), /capacity: is required/);
  await assert.rejects(arrays.expand(gpu, Uint32Array.of(2 ** 31)), /more than a call takes/);
});
