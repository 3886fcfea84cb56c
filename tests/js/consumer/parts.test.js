// The core comes in two parts, and each new Context starts with only the first.

import assert from "node:assert/strict";
import { test } from "node:test";
import { arrays, createContext } from "upsweep/node";
import { device, output } from "./support.js";

test("every kind of sort is planned with only the first part", async () => {
  const adapters = [{ vendor: "nvidia" }, { vendor: "amd" }, { vendor: "apple" }, undefined];
  const sorts = [
    { key: "u8" },
    { key: "bf16", output: "indices", algorithm: "four-bit" },
    { key: "u32", algorithm: "reduce-then-scan" },
    { key: "i32" },
    { key: "f32", value: 4, order: "descending", nanLast: true },
    { key: "f64", value: 12 },
    { key: "u64" },
    { key: "f64", value: 4 },
  ];
  const count = 2 ** 23;
  const [keys, values, indices] = [2, 3, 1].map((words) => output(words * count));
  const onGpu = { buffer: output(1), capacity: count };
  for (const [turn, adapter] of adapters.entries()) {
    const gpu = await createContext(device, { adapter, subgroups: turn !== 2 });
    for (const descriptor of sorts) {
      const { program } = await gpu.sort(descriptor);
      const args = { keys, count: turn % 2 === 0 ? count : onGpu };
      if (descriptor.value) args.values = values;
      if (descriptor.key === "i32") args.bits = { end: 24 }; // Odd passes start with a copy.
      if (descriptor.output) args.outputIndices = indices;
      // What `warm` asks, without the minutes that it would take to compile them all.
      assert(gpu.executor.core("everyKernel", program, args).dispatches.length > 0);
    }
    assert(!gpu.executor.core.has("scan"));
  }
});

test("a sort by a snippet has the 64-bit functions", async () => {
  const transform = { input: "f64", body: "return f32_from_f64(f64_neg(x));" };
  const descriptor = { key: "f32", output: "indices", transform };
  const keys = Float64Array.of(2, 3, -1);
  const sorted = await arrays.call(await createContext(device), "sort", descriptor, { keys });
  assert.deepEqual(sorted.outputIndices, Uint32Array.of(1, 0, 2));
});

test("arguments may change while the second part loads", async () => {
  const gpu = await createContext(device);
  const [data, options] = [Uint32Array.of(1, 2, 3), { op: "add" }];
  const sums = [arrays.scan(gpu, data, options), arrays.reduce(gpu, data, options)];
  const created = gpu.scan(options);
  data.fill(0);
  options.op = "none";
  assert.deepEqual(await Promise.all(sums), [Uint32Array.of(1, 3, 6), 6]);
  await created;
});

test("upsweep/all has the same exports", async () => {
  const all = await import("upsweep/all");
  assert.deepEqual(Object.keys(all), Object.keys(await import("upsweep")));
  assert.equal(await all.arrays.reduce(await all.createContext(device), Int8Array.of(4, -9)), -5);
});
