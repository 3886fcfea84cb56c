// Each primitive that has a typed-array form, against plain JavaScript.

import assert from "node:assert/strict";
import { test } from "node:test";
import { arrays } from "upsweep";
import { gpu, iota, n, prefixes, random } from "./support.js";

const add = (a, b) => a + b;
const words = random(n);
const small = random(n, 4, 2);
const floats = Float32Array.from(random(n, 2001), (x) => (x - 1000) / 8);
const stableOrder = (keys, sign = 1) =>
  iota(keys.length).sort((a, b) => sign * (keys[a] - keys[b]));

test("sort takes every class of array, at any offset, and leaves its input", async () => {
  for (const Class of [Int8Array, Uint16Array, Uint32Array, BigInt64Array]) {
    const keys = new Class(words.buffer, Class.BYTES_PER_ELEMENT, 333);
    const before = keys.slice();
    assert.deepEqual(await arrays.sort(gpu, keys), keys.toSorted());
    assert.deepEqual(keys, before);
  }
  assert.deepEqual(await arrays.sort(gpu, new Uint32Array(0)), new Uint32Array(0));
  assert.deepEqual(
    await arrays.sort(gpu, Float64Array.of(NaN, 1, -3)),
    Float64Array.of(-3, 1, NaN),
  );
});

test("sortPairs and argsort are stable", async () => {
  assert.deepEqual(await arrays.sortPairs(gpu, floats, iota(n), { order: "descending" }), {
    keys: floats.toSorted().reverse(),
    values: stableOrder(floats, -1),
  });
  const order = await arrays.argsort(gpu, words, {
    bits: { begin: 3, end: 9 },
    algorithm: "onesweep",
  });
  assert.deepEqual(order, stableOrder(words.map((x) => (x >>> 3) & 63)));
});

test("scan and reduce", async () => {
  assert.deepEqual(
    await arrays.scan(gpu, words, { algorithm: "single-pass" }),
    prefixes(words, add),
  );
  assert.deepEqual(
    await arrays.scan(gpu, Int32Array.of(4, 5, 6), { exclusive: true, initial: -7 }),
    Int32Array.of(-7, -3, 2),
  );
  assert.equal(await arrays.reduce(gpu, floats, { op: "min" }), Math.min(...floats));
  assert.equal(await arrays.reduce(gpu, words, { op: "xor" }), words.reduce((a, b) => a ^ b) >>> 0);
  assert.equal(
    await arrays.reduce(gpu, BigInt64Array.of(1n, 2n), { initial: -(2n ** 63n) }),
    3n - 2n ** 63n,
  );
  const squares = { transform: { body: "return x * x;" }, initial: 0.5 };
  assert.equal(await arrays.reduce(gpu, Float32Array.of(1, 2, 3), squares), 14.5);
});

test("histogram and multisplit", async () => {
  const between = (low, high) => floats.filter((x) => x >= low && x < high);
  const counts = (...edges) =>
    Uint32Array.from(edges.slice(1), (high, i) => between(edges[i], high).length);
  assert.deepEqual(
    await arrays.histogram(gpu, floats, { count: 3, low: -30, high: 60 }),
    counts(-30, 0, 30, 60),
  );
  assert.deepEqual(
    await arrays.histogram(gpu, floats, { edges: Float64Array.of(-1, 0.1, 99) }),
    counts(-1, 0.1, 99),
  );
  assert.deepEqual(await arrays.multisplit(gpu, floats, { edges: [-200, 7, 200] }), {
    keys: Float32Array.of(...between(-200, 7), ...between(7, 200)),
    offsets: Uint32Array.of(0, between(-200, 7).length, n),
  });
});

test("select and gather", async () => {
  assert.deepEqual(
    await arrays.select(gpu, floats, "return x > 3.0;"),
    floats.filter((x) => x > 3),
  );
  assert.deepEqual(
    await arrays.select(gpu, words, Uint8Array.from(small)),
    words.filter((_, i) => small[i]),
  );
  const indices = random(500, n);
  assert.deepEqual(
    await arrays.gather(gpu, words, indices),
    indices.map((i) => words[i]),
  );
});

test("partition and scatter", async () => {
  const [passed, rest] = [floats.filter((x) => x > 3), floats.filter((x) => x <= 3)];
  assert.deepEqual(await arrays.partition(gpu, floats, "return x > 3.0;"), {
    elements: Float32Array.of(...passed, ...rest),
    kept: passed.length,
  });
  const before = Int16Array.of(9, 9, 9, 9, 9);
  const after = await arrays.scatter(gpu, Int16Array.of(-1, 2), Uint32Array.of(4, 1), before);
  assert.deepEqual([before, after], [Int16Array.of(9, 9, 9, 9, 9), Int16Array.of(9, 2, 9, 9, -1)]);
});

test("an index past the end is refused, wherever it is", async () => {
  const indices = iota(n);
  indices[n - 1] = n;
  await assert.rejects(
    arrays.gather(gpu, words, indices),
    /indices\[20000\] is 20001, but input has 20001 elements/,
  );
  await assert.rejects(
    arrays.scatter(gpu, words, indices, words),
    /indices\[20000\] is 20001, but output has 20001/,
  );
  // The buffer of three bytes has room for a fourth.
  await assert.rejects(arrays.gather(gpu, Uint8Array.of(1, 2, 3), Uint32Array.of(3)), /is 3, but/);
});

test("argmin and argmax", async () => {
  const least = Math.min(...floats);
  assert.deepEqual(await arrays.reduce(gpu, floats, { op: "argmin" }), {
    value: least,
    index: floats.indexOf(least),
  });
  assert.deepEqual(await arrays.scan(gpu, BigInt64Array.of(-5n, 2n ** 60n, 7n), { op: "argmax" }), {
    values: BigInt64Array.of(-5n, 2n ** 60n, 2n ** 60n),
    indices: Uint32Array.of(0, 1, 1),
  });
  assert.deepEqual(
    await arrays.segmentedReduce(gpu, Int32Array.of(1, 4, 9, 2), 2, { op: "argmax" }),
    {
      values: Int32Array.of(4, 9),
      indices: Uint32Array.of(1, 2),
    },
  );
});

test("monoids, converting transforms, and the arrays behind snippets", async () => {
  const monoid = {
    type: "struct { a: f32, b: f32 }",
    identity: "return Value(1.0, 0.0);",
    combine: "return Value(a.a * b.a, a.b * b.a + b.b);",
  };
  const maps = Float32Array.of(2, 1, 3, 0, 1, 5);
  assert.deepEqual(await arrays.scan(gpu, maps, { monoid }), Float32Array.of(2, 1, 6, 3, 6, 8));
  assert.deepEqual(await arrays.reduce(gpu, maps, { monoid }), Float32Array.of(6, 8));
  await assert.rejects(arrays.scan(gpu, maps.subarray(1), { monoid }), /whole number of 8-byte/);

  const heavy = {
    type: "u32",
    transform: { input: "f32", body: "return weight(i) * u32(x < u);" },
    wgsl: { uniforms: "f32", buffers: [{ name: "weight", type: "u32" }] },
  };
  assert.equal(
    await arrays.reduce(gpu, floats, heavy, { uniforms: Float32Array.of(-3), buffers: [small] }),
    small.filter((_, i) => floats[i] < -3).reduce(add),
  );
  assert.deepEqual(
    await arrays.histogram(gpu, iota(10), { count: 3 }, { function: { body: "return x % 3u;" } }),
    Uint32Array.of(4, 3, 3),
  );
});

test("call() gives any output of any primitive", async () => {
  const flags = Uint8Array.from(small);
  const kept = iota(n).filter((i) => flags[i]);
  const wanted = { outputPayload: true, outputIndices: true, output: false };
  assert.deepEqual(
    await arrays.call(
      gpu,
      "select",
      { flag: "u8", payload: 4 },
      { flags, payload: floats, ...wanted },
    ),
    {
      outputCount: kept.length,
      outputPayload: floats.filter((_, i) => flags[i]),
      outputIndices: kept,
    },
  );

  const split = { keys: small, values: floats, bins: { count: 4 } };
  assert.deepEqual(await arrays.call(gpu, "multisplit", { value: "f32" }, split), {
    outputKeys: small.toSorted(),
    outputValues: Float32Array.from(stableOrder(small), (i) => floats[i]),
  });

  const rows = { keys: Uint16Array.of(0x3c00, 0xbc00, 0x4000, 0), segments: { rowLength: 2 } };
  assert.deepEqual(
    await arrays.call(gpu, "segmentedSort", { key: "f16", output: "indices" }, rows),
    {
      outputIndices: Uint32Array.of(1, 0, 3, 2),
    },
  );
  assert.deepEqual(
    await arrays.call(gpu, "scan", { exclusive: true }, { input: iota(4), total: true }),
    {
      output: Uint32Array.of(0, 0, 1, 3),
      total: Uint32Array.of(6),
    },
  );

  await assert.rejects(arrays.call(gpu, "srot", {}, {}), /no primitive is named "srot"/);
  await assert.rejects(arrays.call(gpu, "sort", {}, { keys: floats }), /must be a Uint32Array/);
  await assert.rejects(
    arrays.call(gpu, "sort", {}, { keys: words, count: 3 }),
    /^.*count: must be left out/,
  );
  await assert.rejects(
    arrays.call(gpu, "sort", {}, { keys: words, values: words }),
    /values is given, but/,
  );
});

test("integers past 2^53 stay exact, as bins and as initial values", async () => {
  const E = 1_700_000_000_000_000_000n;
  const from = (count, step) =>
    BigInt64Array.from({ length: count }, (_, i) => E + BigInt(i * step));
  const hundreds = new Uint32Array(10).fill(100);
  assert.deepEqual(await arrays.histogram(gpu, from(1000, 1), { edges: from(11, 100) }), hundreds);
  const even = { count: 10, low: E, high: E + 1000n };
  assert.deepEqual(await arrays.histogram(gpu, from(1000, 1), even), hundreds);
  assert.deepEqual(
    (await arrays.multisplit(gpu, from(1000, 1), even)).offsets,
    iota(11).map((i) => 100 * i),
  );
  assert.equal(
    await arrays.reduce(gpu, BigUint64Array.of(1n), { initial: 2 ** 60 }),
    2n ** 60n + 1n,
  );
});

test("inputs and options are read when the call is made", async () => {
  const [keys, edges, initial] = [Float32Array.of(3, 1, 2), [0, 1.5, 4], Float32Array.of(9)];
  const results = Promise.all([
    arrays.sort(gpu, keys),
    arrays.histogram(gpu, keys, { edges }),
    arrays.reduce(gpu, keys, { op: "max", initial }),
  ]);
  keys[0] = edges[1] = initial[0] = 0.5;
  assert.deepEqual(await results, [Float32Array.of(1, 2, 3), Uint32Array.of(1, 2), 9]);
});

test("an array may be in shared memory", async () => {
  const keys = new Int8Array(new SharedArrayBuffer(16), 3, 5);
  keys.set([4, -1, 3, 0, 2]);
  assert.deepEqual(await arrays.sort(gpu, keys), Int8Array.of(-1, 0, 2, 3, 4));
});

test("an option may be undefined, or repeat what the arrays decide", async () => {
  const [keys, options] = [Uint32Array.of(2, 1), { key: "u32", value: undefined }];
  assert.deepEqual((await arrays.sortPairs(gpu, keys, keys, options)).values, Uint32Array.of(1, 2));
});

test("a comparator, or anything else in the place of options, is refused", async () => {
  const keys = iota(3);
  const calls = [
    (options) => arrays.sort(gpu, keys, options),
    (options) => arrays.sortPairs(gpu, keys, keys, options),
    (options) => arrays.argsortBy(gpu, keys, options),
    (options) => arrays.reduce(gpu, keys, options),
    (options) => arrays.histogram(gpu, keys, { count: 3 }, options),
    (options) => arrays.transform(gpu, { x: keys }, "return x;", options),
  ];
  for (const call of calls) {
    for (const options of [(a, b) => b - a, "max", true, null])
      await assert.rejects(call(options), /^UpsweepError: options: must be an object/);
  }
  await assert.rejects(arrays.sort(gpu, keys, { output: "indices" }), /output: cannot be set/);
  await assert.rejects(arrays.sort(gpu.device, keys), /gpu: must be a Context.*not GPUDevice/);
});

test("unique, runLength and reduceByKey", async () => {
  const starts = iota(n).filter((i) => small[i] !== small[i - 1]);
  const keys = starts.map((i) => small[i]);
  const runOf = (start, run) => words.subarray(start, starts[run + 1] ?? n);
  assert.deepEqual(await arrays.unique(gpu, small), keys);
  assert.deepEqual(await arrays.runLength(gpu, small), {
    keys,
    lengths: starts.map((s, r) => runOf(s, r).length),
  });
  assert.deepEqual(await arrays.reduceByKey(gpu, small, words, { op: "max" }), {
    keys,
    values: starts.map((s, r) => Math.max(...runOf(s, r))),
  });
});

test("offsets close with the number of elements", async () => {
  const runs = { keys: Uint32Array.of(1, 1, 2, 2, 2, 3), outputOffsets: true };
  assert.deepEqual(await arrays.call(gpu, "unique", {}, runs), {
    outputCount: 3,
    outputOffsets: Uint32Array.of(0, 2, 5, 6),
  });
  const offsets = await arrays.scan(gpu, Uint32Array.of(2, 3, 1), {
    exclusive: true,
    appendTotal: true,
  });
  assert.deepEqual(offsets, Uint32Array.of(0, 2, 5, 6));
});

test("transform", async () => {
  const bytes = Int8Array.from(words);
  assert.deepEqual(
    await arrays.transform(gpu, { x: floats, y: bytes }, "return x * f32(y);"),
    floats.map((x, i) => x * bytes[i]),
  );
  assert.deepEqual(
    await arrays.transform(gpu, {}, "return -i32(i);", { type: "i16", count: 3 }),
    Int16Array.of(0, -1, -2),
  );
  const pairs = { element: "vec2f", wgsl: { uniforms: "f32" } };
  assert.deepEqual(
    await arrays.transform(gpu, { x: iota(2) }, "return vec2f(f32(x), u);", pairs, {
      uniforms: Float32Array.of(7),
    }),
    Float32Array.of(0, 7, 1, 7),
  );
  await assert.rejects(
    arrays.transform(gpu, { x: words, y: iota(3) }, "return x;"),
    /inputs\[1\] has 3 elements/,
  );
  await assert.rejects(arrays.transform(gpu, {}, "return i;"), /count: is required/);
});

test("topK", async () => {
  const indices = stableOrder(floats).slice(0, 50);
  const keys = Float32Array.from(indices, (i) => floats[i]);
  assert.deepEqual(await arrays.topK(gpu, floats, 50, { largest: false }), { keys, indices });
  assert.deepEqual(await arrays.topK(gpu, Int8Array.of(1, 5, 3, 9, 2, 8, 4), 2, { rowLength: 3 }), {
    keys: Int8Array.of(5, 3, 9, 8, 4),
    indices: Uint32Array.of(1, 2, 0, 2, 0),
  });
});

test("nthElement", async () => {
  const indices = stableOrder(floats, -1).slice(99, 100);
  const keys = Float32Array.of(floats[indices[0]]);
  assert.deepEqual(await arrays.nthElement(gpu, floats, 99, { largest: true }), { keys, indices });
  await assert.rejects(arrays.nthElement(gpu, iota(3), 3), /n: 3 is not below the count/);
});

test("argsortBy and topKBy compute their keys", async () => {
  const sums = Uint16Array.from(words, (x, i) => (x % 1000) + small[i]);
  const options = {
    key: "u16",
    transform: { body: "return x % 1000u + other(i);" },
    wgsl: { buffers: [{ name: "other", type: "u32" }] },
  };
  const wgsl = { buffers: [small] };
  assert.deepEqual(await arrays.argsortBy(gpu, words, options, wgsl), stableOrder(sums));
  const indices = stableOrder(sums, -1).slice(0, 5);
  const keys = Uint16Array.from(indices, (i) => sums[i]);
  assert.deepEqual(await arrays.topKBy(gpu, words, 5, options, wgsl), { keys, indices });
});

test("permutation and shuffle follow the whole seed", async () => {
  const seed = 2n ** 63n + 1n;
  const order = await arrays.permutation(gpu, n, seed);
  assert.deepEqual(order.toSorted(), iota(n));
  assert.notDeepEqual(order, await arrays.permutation(gpu, n, seed - 1n));
  assert.deepEqual(
    await arrays.shuffle(gpu, words, seed),
    order.map((i) => words[i]),
  );
});

test("the segmented forms", async () => {
  const offsets = Uint32Array.of(0, 0, 1, 700, 700, n);
  const segments = Array.from(offsets.slice(1), (end, i) => words.subarray(offsets[i], end));
  const each = (work) => Uint32Array.from(segments.flatMap((segment) => [...work(segment)]));
  assert.deepEqual(
    await arrays.segmentedSort(gpu, words, offsets),
    each((s) => s.toSorted()),
  );
  assert.deepEqual(
    await arrays.segmentedScan(gpu, words, offsets),
    each((s) => prefixes(s, add)),
  );
  assert.deepEqual(
    await arrays.segmentedReduce(gpu, words, offsets),
    each((s) => [s.reduce(add, 0)]),
  );
  assert.deepEqual(await arrays.segmentedReduce(gpu, iota(5), 2), Uint32Array.of(1, 5, 4));
});

test("wrong arrays are refused by name", async () => {
  await assert.rejects(arrays.sort(gpu, [3, 1]), /typed array, not Array/);
  await assert.rejects(arrays.sortPairs(gpu, words, iota(3)), /values has 3 elements/);
  await assert.rejects(
    arrays.sort(gpu, words, { descending: true }),
    /no option is named "descending"/,
  );
  await assert.rejects(arrays.sort(gpu, words, { key: "f32" }), /options.key: cannot be set/);
  await assert.rejects(arrays.scan(gpu, new Float64Array(2), { op: "xor" }), /not f64/);
  await assert.rejects(arrays.gather(gpu, words, floats), /indices: must be a Uint32Array/);
  await assert.rejects(
    arrays.segmentedSort(gpu, words, Uint32Array.of(0, 5)),
    /offsets end at 5, but there are 20001 elements/,
  );
  await assert.rejects(
    arrays.segmentedScan(gpu, iota(5), Uint32Array.of(0, 3, 2, 5)),
    /offsets\[2\] is 2, after 3/,
  );
  await assert.rejects(arrays.segmentedScan(gpu, iota(5)), /segments: give either/);
  await assert.rejects(arrays.topK(gpu, iota(3)), /\bk\b/);
  await assert.rejects(arrays.permutation(gpu), /count/);
  await assert.rejects(
    arrays.call(gpu, "sort", {}, { keys: words.buffer }),
    /keys: must be a typed array, not ArrayBuffer/,
  );
  await assert.rejects(arrays.topK(gpu, iota(3), 4), /k: /);
  await assert.rejects(arrays.histogram(gpu, floats, { count: -1, low: 0, high: 1 }), /bins.count/);
});

test("doubles, narrow numbers and the bits of 16-bit floats", async () => {
  assert.equal(await arrays.reduce(gpu, Float64Array.of(0.1, 0.2)), 0.1 + 0.2);
  assert.equal(await arrays.reduce(gpu, Float64Array.of(0.2), { initial: 0.1 }), 0.1 + 0.2);
  assert.deepEqual(await arrays.scan(gpu, Int8Array.of(-100, -100)), Int32Array.of(-100, -200));
  const wide = { type: "u64", transform: { input: "u32" } };
  assert.equal(await arrays.reduce(gpu, Uint32Array.of(2 ** 31, 2 ** 31), wide), 2n ** 32n);
  const bits = Uint16Array.of(0x3fc0, 0xc000, 0xbf80); // 1.5, -2 and -1.
  assert.equal(await arrays.reduce(gpu, bits, { type: "bf16" }), -1.5);
  assert.deepEqual(await arrays.argsort(gpu, bits, { key: "bf16" }), Uint32Array.of(1, 2, 0));
});
