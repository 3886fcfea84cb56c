import assert from "node:assert/strict";
import { test } from "node:test";
import { openDevice } from "upsweep/node";
import { describeFailure, verify } from "upsweep/verify";

test("a device that drops work fails, with the command that repeats the case", async (t) => {
  const device = await openDevice();
  t.after(() => device.destroy());
  const options = { cases: [1], seed: 5, maxLog2: 8 };
  assert.deepEqual((await verify(device, options)).failures, []);

  t.mock.method(globalThis.GPUComputePassEncoder.prototype, "dispatchWorkgroups", () => {});
  const verdict = await verify(device, options);
  assert.match(
    describeFailure(verdict.failures[0], verdict.device),
    /^FAILED case 1: reduce.*\n.*output\[0\] is 0xa5a5a5a5.*\n +device: .+\n.*verify --seed 5 --max-log2 8 --case 1$/,
  );
});
