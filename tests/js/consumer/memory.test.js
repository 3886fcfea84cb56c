// Every buffer that the library allocates is counted, to see that it frees them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { arrays, submit, Workspace } from "upsweep";
import { device, gpu, input, n, output, random, read } from "./support.js";

/** From now until the test ends: the buffers with this label, and those not yet destroyed. */
function watch(t, label) {
  const [made, alive] = [[], new Set()];
  const create = device.createBuffer.bind(device);
  device.createBuffer = (descriptor) => {
    const buffer = create(descriptor);
    if (label !== undefined && descriptor.label !== label) return buffer;
    made.push(buffer);
    alive.add(buffer);
    const destroy = buffer.destroy.bind(buffer);
    buffer.destroy = () => alive.delete(buffer) && destroy();
    return buffer;
  };
  t.after(() => delete device.createBuffer);
  return { made, alive };
}

test("a workspace that grows each frame allocates a few times, and destroy frees it all", async (t) => {
  const sort = await gpu.sort({ value: "u32" });
  const argsOf = (frame) => ({ keys, values, count: 100_000 + 100 * frame });
  const [keys, values] = [output(106_000), output(106_000)];
  const needs = sort.scratch(argsOf(60));
  const { made, alive } = watch(t, "upsweep scratch");
  const workspace = new Workspace();
  for (let frame = 0; frame <= 60; frame++) await sort.bind(argsOf(frame), workspace);
  const bytes = (buffers) => buffers.reduce((sum, { size }) => sum + size, 0);
  assert(made.length <= 2 * needs.length, `${made.length} allocations`);
  assert(bytes(made) <= 3 * bytes(needs));
  assert(bytes(made) > workspace.size, "it has outgrown some buffers");
  workspace.destroy();
  assert.deepEqual([alive.size, workspace.size], [0, 0]);
});

test("growth spares the buffers of commands that are not yet submitted", async () => {
  const [sort, workspace] = [await gpu.sort(), new Workspace()];
  const words = [random(n), random(4 * n)];
  const keys = words.map((array) => input(array));
  await submit(device, (encoder) => {
    for (const i of [0, 1])
      sort.record(encoder, { keys: keys[i], count: words[i].length }, workspace);
  });
  for (const i of [0, 1]) assert.deepEqual(await read(keys[i]), words[i].toSorted());
});

test("a call on typed arrays frees every buffer, refused or not, and its result is its own size", async (t) => {
  const { made, alive } = watch(t);
  const few = await arrays.select(gpu, random(n), "return i < 3u;");
  await arrays.sortPairs(gpu, random(n), random(n));
  await assert.rejects(arrays.topK(gpu, random(3), 4));
  assert(made.length > 5);
  assert.deepEqual([alive.size, few.buffer.byteLength], [0, 12]);
});

test("uploads do not pile up in the queue, though nothing is submitted", (t) => {
  let [queued, most] = [0, 0];
  const submit = device.queue.submit.bind(device.queue);
  t.mock.method(device.queue, "submit", (commands) => {
    queued = 0;
    submit(commands);
  });
  const data = new Uint8Array(1 << 16);
  for (let i = 0; i < 500; i++) {
    input(data).destroy();
    most = Math.max(most, (queued += data.length));
  }
  assert(most < 8 << 20, `${most} bytes waited at once`);
});
