import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createContext } from "upsweep";
import { Runner, tune } from "upsweep/bench";
import { openDevice } from "upsweep/node";

const device = await openDevice();
after(() => device.destroy());

test("the profile holds the fastest candidate that is right, and a Context takes it", async (t) => {
  t.mock.method(Runner.prototype, "measure", async ({ label }) => {
    if (label.route?.startsWith("hierarchical,128,8,")) return { error: "a wrong sum" };
    return { resident_us: label.route?.startsWith("hierarchical,128,32,") ? 50 : 100 };
  });
  const { profile, report } = await tune(device, { workloads: ["reduce"], maxLog2: 12 });
  assert.match(report, /reduce hierarchical,128,8 is left out: a wrong sum/);
  assert.match(report, /2\^12: built in 100.0 µs, now 50.0 µs by hierarchical,128,32/);
  assert.match(profile, /\nreduce 11 hierarchical 128 32 .*\nreduce 13 hierarchical 128 32 /);
  await createContext(device, { profile });
});

test("a device that drops work is not tuned", async (t) => {
  t.mock.method(globalThis.GPUComputePassEncoder.prototype, "dispatchWorkgroups", () => {});
  await assert.rejects(tune(device, { maxLog2: 8 }), /scan-u32 256: /);
});

test("refuses bad options by name", async () => {
  await assert.rejects(tune(device, { workloads: ["knitting"] }), /workloads: .*knitting/);
  await assert.rejects(tune(device, { maxLog2: 40 }), /maxLog2: must be from 8 to 28/);
  await assert.rejects(tune(device, { seconds: NaN }), /seconds/);
  await assert.rejects(tune({}), /device: must be a GPUDevice/);
});
