// Calls on the caller's own buffers, encoders and passes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { arrays, benchmark, createContext, download, submit, warmUp, Workspace } from "upsweep";
import { openDevice } from "upsweep/node";
import { device, gpu, input, iota, n, output, prefixes, random, read, run } from "./support.js";

const words = random(n);
const sorted = words.toSorted();

test("copy reads a strided field, and scatter writes by index", async () => {
  const field = output(3);
  const every3rd = { buffer: input(iota(9)), offset: 4, stride: 12 };
  await run(gpu.copy(), { input: every3rd, output: field, count: 3 });
  const scattered = output(4);
  await run(gpu.scatter(), {
    input: field,
    indices: input(Uint32Array.of(3, 0, 1)),
    output: scattered,
    count: 3,
  });
  assert.deepEqual(await read(scattered), Uint32Array.of(4, 7, 0, 1));
});

test("a monoid that does not commute", async () => {
  const monoid = {
    type: "struct { a: u32, b: u32 }",
    identity: "return Value(1u, 0u);",
    combine: "return Value(a.a * b.a, a.b * b.a + b.b);",
  };
  const maps = random(2 * n).map((x) => x | 1);
  const total = output(2);
  await run(gpu.reduce({ monoid }), {
    input: input(maps),
    output: total,
    count: n,
    initial: Uint32Array.of(3, 5),
  });
  let [a, b] = [3, 5];
  for (let i = 0; i < 2 * n; i += 2)
    [a, b] = [Math.imul(a, maps[i]), Math.imul(b, maps[i]) + maps[i + 1]];
  assert.deepEqual(await read(total), Uint32Array.of(a, b));
});

test("select, sort, scan and indirect chain in one pass through a GPU count", async () => {
  const select = await gpu.select({
    predicate: "return x < u.limit && wanted(i) != 0u;",
    wgsl: { uniforms: "struct { limit: u32 }", buffers: [{ name: "wanted", type: "u32" }] },
  });
  const [sort, scan] = [await gpu.sort(), await gpu.scan()];
  const indirect = await gpu.indirect({ command: "draw-instances" });
  const wanted = random(n, 2, 7);
  const wgsl = {
    uniforms: input(Uint32Array.of(2 ** 31), GPUBufferUsage.UNIFORM),
    buffers: [input(wanted)],
  };
  const [kept, sums, command] = [output(n), output(n), output(4, GPUBufferUsage.INDIRECT)];
  const count = { buffer: output(2), offset: 4, capacity: n };
  await submit(device, (encoder) => {
    const pass = encoder.beginComputePass();
    select.record(pass, { input: input(words), count: n, output: kept, outputCount: count, wgsl });
    sort.record(pass, { keys: kept, count });
    scan.record(pass, { input: kept, output: sums, count });
    indirect.record(pass, { count, output: command, perElement: 6 });
    pass.end();
  });
  const expected = words.filter((x, i) => x < 2 ** 31 && wanted[i]).sort();
  assert.deepEqual(
    await read(sums, expected.length),
    prefixes(expected, (a, b) => a + b),
  );
  assert.deepEqual(await read(command), Uint32Array.of(6, expected.length, 0, 0));
});

test("short outputs get what fits, and a run's offsets feed a segmented call", async () => {
  const ones = input(new Uint32Array(10_000).fill(1));
  const keys = input(iota(10_000).map((i) => i / 1000));
  const [totals, groups] = [output(4), output(1)];
  const count = input(Uint32Array.of(10_000));
  await run(gpu.reduceByKey(), {
    keys,
    values: ones,
    count,
    outputValues: totals,
    outputCount: groups,
  });
  assert.deepEqual(
    [await read(totals), await read(groups)],
    [new Uint32Array(4).fill(1000), Uint32Array.of(10)],
  );

  const [runs, offsets] = [input(Uint32Array.of(1, 1, 2, 2, 2, 3, 3, 3)), output(5)];
  await run(gpu.unique(), { keys: runs, count: 8, outputOffsets: offsets, outputCount: groups });
  await run(gpu.segmentedReduce(), {
    input: runs,
    output: totals,
    count: 8,
    segments: { offsets, count: groups },
  });
  assert.deepEqual(await read(totals, 3), Uint32Array.of(2, 6, 9));
});

test("after warm, no smaller count and no offset compiles a kernel", async (t) => {
  const scan = await (await createContext(device)).scan();
  const [from, to] = [input(words), output(n)];
  await scan.warm({ input: from, output: to, count: n });
  const compile = t.mock.method(device, "createShaderModule");
  for (const count of [1, 300, 5000, n - 3]) {
    await run(scan, { input: { buffer: from, offset: 4 }, output: to, count });
    assert.deepEqual(
      await read(to, count),
      prefixes(words.subarray(1, count + 1), (a, b) => a + b),
    );
  }
  assert.equal(compile.mock.callCount(), 0);
});

test("neighbouring views of one buffer", async () => {
  const arena = input(Uint32Array.of(9, ...words, ...iota(n), 9));
  const args = {
    keys: { buffer: arena, offset: 4 },
    values: { buffer: arena, offset: 4 + 4 * n },
    count: n,
  };
  await run(gpu.sort({ value: "u32" }), args);
  const order = iota(n).sort((a, b) => words[a] - words[b]);
  assert.deepEqual(await read(arena), Uint32Array.of(9, ...sorted, ...order, 9));
});

test("scratch is sized in advance and supplied by the caller", async () => {
  const sort = await gpu.sort();
  const needs = sort.scratch({ keys: "to come", count: n });
  const scratch = needs.map(({ size, usage }) => ({
    buffer: device.createBuffer({ size: size + 256, usage }),
    offset: 256,
  }));
  const keys = input(words);
  await run(sort, { keys, count: n }, scratch);
  assert.deepEqual(await read(keys), sorted);
  await assert.rejects(sort.bind({ keys, count: n }, []), /scratch: the call needs/);
});

test("a bound call outlives its workspace's growth and its primitive", async () => {
  const workspace = new Workspace();
  const keys = input(words);
  const call = await (await gpu.sort()).bind({ keys, count: n }, workspace);
  const before = workspace.size;
  await (await gpu.sort()).bind({ keys: output(3 * n), count: 3 * n }, workspace);
  assert(workspace.size > before && before >= 4 * n);
  workspace.clear();
  globalThis.gc();
  await setImmediate();
  await submit(device, (encoder) => call.record(encoder));
  assert.deepEqual(await read(keys), sorted);
});

test("options reach the core: routes, the adapter, silenced tiles and no subgroups", async () => {
  const methodOf = async (options) => {
    const keys = input(words);
    const context = await createContext(device, options);
    const { method } = await run(context.sort(), { keys, count: n });
    assert.deepEqual(await read(keys), sorted);
    return method;
  };
  const routes = [{ workload: "sort-keys", algorithm: "onesweep", threads: 256, items: 2 }];
  const hostile = { routes, subgroups: false, testing: { silenceEvery: 2 } };
  assert.deepEqual(await methodOf(hostile), { algorithm: "onesweep", digitBits: 8 });
  assert.deepEqual(await methodOf({ adapter: { vendor: "arm" } }), {
    algorithm: "four-bit",
    digitBits: 4,
  });
});

test("a device with default limits and no subgroups", async (t) => {
  const plain = await openDevice({ subgroups: false, limits: "default" });
  t.after(() => plain.destroy());
  const context = await createContext(plain);
  assert.deepEqual(
    [context.subgroups, plain.limits.maxComputeWorkgroupStorageSize],
    [false, 16384],
  );
  assert.deepEqual(await arrays.sort(context, words), sorted);
});

test("without navigator.gpu, a shader finds out about subgroups", async (t) => {
  const { gpu: instance } = navigator;
  t.after(() => (navigator.gpu = instance));
  delete navigator.gpu;
  assert.equal((await createContext(device)).subgroups, device.features.has("subgroups"));
});

test("benchmark names each kernel and gives the input back", async () => {
  const keys = input(words);
  const call = await (await gpu.sort()).bind({ keys, count: 700 });
  const quick = { warmUpMs: 0, busyMs: 0, minTrials: 3 };
  assert.equal(await warmUp(gpu, call, quick), 3);
  for (const clock of ["gpu", "cpu"]) {
    const timing = await benchmark(gpu, call, { ...quick, clock });
    assert.deepEqual([timing.clock, timing.trials], [clock, 3]);
    assert.deepEqual(
      timing.kernels.map(({ label }) => label),
      call.labels,
    );
    assert(Number.isFinite(timing.us));
  }
  assert.match(call.labels[0], /^sort/);
  assert.deepEqual(await read(keys), words);
  await assert.rejects(benchmark(gpu, call, { warmup: 1 }), /no option is named "warmup"/);
  keys.destroy();
  await assert.rejects(benchmark(gpu, call, quick), /destroyed/);
});

test("download starts at any byte", async () => {
  const buffer = input(Uint8Array.of(1, 2, 3, 4, 5, 6, 7));
  assert.deepEqual(await download(device, buffer, Uint8Array, 3, 3), Uint8Array.of(4, 5, 6));
});

test("submit waits for an async function", async () => {
  const keys = input(Uint32Array.of(2, 1));
  await submit(device, async (encoder) => {
    (await (await gpu.sort()).bind({ keys, count: 2 })).record(encoder);
  });
  assert.deepEqual(await read(keys), Uint32Array.of(1, 2));
});
