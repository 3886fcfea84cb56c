// The benchmark's checks must fail on wrong results, at the right place.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  cases,
  checks,
  defaultConditions,
  generate,
  Runner,
  tasksOf,
  typical,
} from "upsweep/bench";
import { openDevice } from "upsweep/node";

const u32 = (...values) => Uint32Array.of(...values);
const column = (type, words) => ({ type, count: words.length, words });
const bitsOf = (...values) => new Uint32Array(Float32Array.of(...values).buffer);

test("each check names the first wrong element", () => {
  const wrong = [
    [
      () => checks.checkScan(column("u32", u32(1, 2, 3)), u32(1, 3, 7)),
      /index 2: got 7, expected 6/,
    ],
    [() => checks.checkScan(column("f32", bitsOf(1, 2)), bitsOf(1, 3.001)), /index 1/],
    [() => checks.checkSum(column("u32", u32(1, 2)), u32(4)), /got 4, expected 3/],
    [() => checks.checkSorted(u32(1, 2, 3), u32(1, 3, 2), u32(1, 3, 2)), /index 2/],
    [() => checks.checkSorted(u32(1, 2, 3), u32(1, 1, 4), u32(1, 1, 4)), /not the input's/],
    [() => checks.checkSorted(u32(0, 2, 9, 1), u32(0, 2, 9, 1)), /index 1/],
    [() => checks.checkOrder(u32(5, 5, 4), u32(2, 1, 0)), /index 2/],
    [() => checks.checkOrder(u32(5, 5, 4), u32(2, 2, 0)), /index 1/],
    [() => checks.checkGathered(u32(7, 8), u32(1, 0), u32(8, 8)), /index 1/],
    [() => checks.checkPermutation(u32(0, 2, 2)), /index 2/],
    [() => checks.checkPermutation(u32(0, 2)), /index 1/],
    [() => checks.checkTop(u32(1, 9, 5, 7), u32(1, 2)), /index 1/],
  ];
  for (const [check, message] of wrong) assert.throws(check, message);
});

test("a row with a wrong result has the place, and no time", async (t) => {
  const runner = new Runner({
    conditions: { ...defaultConditions, warmUpMs: 0 },
    open: openDevice,
  });
  t.after(() => runner.destroy());
  const prepare = (stage, input) => {
    const words = input.words.with(77, 0);
    // The GPU gets other words than the check expects.
    const corrupting = {
      input: () => stage.input({ ...input, words }),
      output: () => stage.output("u32"),
      count: () => input.count,
    };
    return cases[0].prepare(corrupting, input);
  };
  const [task] = tasksOf({ cases: [{ ...cases[0], prepare }], counts: [100] });
  const row = await runner.measure(task);
  assert.match(row.error, /first differs at index 77: got 0/);
  assert.equal(row.resident_us, undefined);
});

test("inputs have their distribution", () => {
  const wordsOf = (distribution) => generate("u32", 1000, distribution).words;
  assert.equal(new Set(wordsOf("few")).size, 16);
  assert.deepEqual(wordsOf("reversed"), wordsOf("reversed").sort().reverse());
  const depths = new Float32Array(generate("f32", 1000, "narrow").words.buffer);
  assert(depths.every((depth) => depth >= 10 && depth < 12));
});

test("rounded timestamps give a mean, and fine ones a median", () => {
  assert.equal(typical([0, 0, 0, 100_000]), 25);
  assert.equal(typical([20_032, 21_024, 900_000]), 21.024);
});
