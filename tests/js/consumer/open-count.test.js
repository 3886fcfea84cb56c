// A call that is bound to a capacity, and gets its count each time that it is recorded.

import assert from "node:assert/strict";
import { test } from "node:test";
import { submit } from "upsweep";
import { device, gpu, input, iota, output, random, read } from "./support.js";

test("each record has its own count, in any order of submission, and makes nothing", async (t) => {
  const command = output(4, GPUBufferUsage.INDIRECT);
  const capacity = 2 ** 30 - 1;
  const indirect = await gpu.indirect({ command: "draw-instances" });
  const call = await indirect.bind({ count: { capacity }, output: command });
  const counts = [0, 1, 0x1234_5678, 0x80_ff00, undefined];
  const seen = output(counts.length);

  const made = ["createBindGroup", "createBuffer"].map((name) => t.mock.method(device, name));
  const commands = counts.map((count, index) => {
    const encoder = device.createCommandEncoder();
    call.record(encoder, count);
    encoder.copyBufferToBuffer(command, 4, seen, 4 * index, 4);
    return encoder.finish();
  });
  assert.deepEqual(
    made.map(({ mock }) => mock.callCount()),
    [0, 0],
  );
  await submit(device, () => device.queue.submit(commands.reverse()));
  assert.deepEqual(
    await read(seen),
    Uint32Array.from(counts, (count) => count ?? capacity),
  );
});

test("calls with different counts share a pass", async () => {
  const words = random(9000);
  const [keys, sum] = [input(words), output(1)];
  const args = { keys, count: { capacity: words.length } };
  const sort = await gpu.sort();
  assert.deepEqual(
    sort.scratch(args),
    sort.scratch({ keys, count: { ...args.count, buffer: "n" } }),
  );
  const sorting = await sort.bind(args);
  const adding = await (
    await gpu.reduce()
  ).bind({ input: input(iota(99)), output: sum, count: { capacity: 99 } });
  await submit(device, (encoder) => {
    const pass = encoder.beginComputePass();
    sorting.record(pass, 8765);
    adding.record(pass, 5);
    pass.end();
  });
  words.subarray(0, 8765).sort();
  assert.deepEqual([await read(keys), await read(sum)], [words, Uint32Array.of(10)]);
});

test("a count that the call cannot take is refused", async () => {
  const copy = await gpu.copy();
  const args = { input: output(8), output: output(8) };
  const open = await copy.bind({ ...args, count: { capacity: 8n } });
  const fixed = await copy.bind({ ...args, count: 8 });
  const encoder = device.createCommandEncoder();
  for (const count of [9, -1, 0.5, NaN, "3"])
    assert.throws(() => open.record(encoder, count), /count: .*whole number from 0 to 8/);
  assert.throws(() => fixed.record(encoder, 3), /count: is fixed/);
  await assert.rejects(copy.bind({ ...args, count: { capacity: 9 } }), /room for 8/);
});
