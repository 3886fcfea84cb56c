// The benchmark's inputs and checks, as they reach JavaScript through WebAssembly.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Runner, tasksOf, typical } from "upsweep/bench";
import { openDevice } from "upsweep/node";

const taskOf = async (request) => (await tasksOf({}, undefined, request))[0];

test("inputs are those of upsweep generate", async () => {
  execFileSync(process.env.UPSWEEP, "generate u64 999 low-entropy -o native.npy".split(" "));
  const job = await (await taskOf("sort-keys-u64 999 low-entropy")).load();
  const native = readFileSync("native.npy").subarray(-8 * 999);
  assert(native.equals(new Uint8Array(job.arrays[0].contents)));
});

test("a row with a wrong result has the place, and no time", async (t) => {
  const options = { warmUpMs: 0, kernels: false, clock: "gpu", validate: true, residentOnly: true };
  const runner = new Runner({ ...options, open: openDevice });
  t.after(() => runner.destroy());
  const task = await taskOf("copy 100");
  const job = await task.load();
  // The GPU gets other words than the check expects.
  new Uint32Array(job.arrays[0].contents)[77] = 0;
  const row = await runner.measure({ ...task, load: async () => job });
  assert.match(row.error, /element 77 differs/);
  assert.equal(row.resident_us, undefined);
});

test("a job that does not fit WebAssembly's memory is refused by name", async () => {
  await assert.rejects((await taskOf("scan-i64 1000000000")).load(), /4 GiB/);
});

test("rounded timestamps give a mean, and fine ones a median", () => {
  assert.equal(typical([0, 0, 0, 100_000]), 25);
  assert.equal(typical([20_032, 21_024, 900_000]), 21.024);
});
