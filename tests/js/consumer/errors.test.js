import assert from "node:assert/strict";
import { test } from "node:test";
import { arrays, createBuffer, createContext, download, UpsweepError } from "upsweep";
import { openDevice } from "upsweep/node";
import { device, gpu, output } from "./support.js";

const refused = (promise, message, code = "invalid-argument") =>
  assert.rejects(promise, (error) => {
    assert(error instanceof UpsweepError && error instanceof Error);
    assert.match(error.message, message);
    return error.code === code;
  });

test("descriptors of the wrong shape", async () => {
  await refused(
    gpu.sort({ keys: "u32" }),
    /^descriptor: no option is named "keys"; there are .*key, /,
  );
  await refused(
    gpu.sort({ key: "float" }),
    /^descriptor.key: must be one of "u8", .*, not "float"$/,
  );
  await refused(gpu.sort("f32"), /must be an object, not "f32"/);
  await refused(gpu.sort(null), /must be an object, not null/);
  await refused(gpu.scan({ exclusive: 1 }), /exclusive: must be true or false, not 1/);
  await refused(gpu.scan({ transform: { body: () => 1 } }), /transform.body: must be a string/);
  await refused(
    gpu.scan({ wgsl: { buffers: [{ nmae: "a" }] } }),
    /wgsl.buffers: no option is named "nmae"/,
  );
});

test("arguments of the wrong shape", async () => {
  const sort = await gpu.sort();
  const keys = output(8);
  for (const count of [-1, 1.5, NaN, Infinity, "8", null, [8]]) {
    await refused(sort.bind({ keys, count }), /^args.count: must be a whole number/);
  }
  await refused(sort.bind({ keys }), /^count: is required/);
  await refused(sort.bind({ keys, cuont: 8 }), /no option is named "cuont"/);
  await refused(sort.bind({ keys, count: 8, output_keys: keys }), /"output_keys".*outputKeys/);
  await refused(
    sort.bind({ keys: new Uint32Array(8), count: 8 }),
    /keys: must be a GPUBuffer, not a typed array/,
  );
  await refused(
    sort.bind({ keys: { offset: 0 }, count: 8 }),
    /args.keys: needs the option "buffer"/,
  );
  await refused(sort.bind({ keys: "placeholder", count: 8 }), /must be a GPUBuffer/);
  await refused(sort.bind({ keys, count: 8, bits: { end: 2 ** 32 } }), /bits.end/);
  await refused(sort.bind(), /args: must be an object, not undefined/);
  const segments = { offsets: output(3) };
  await refused(
    (await gpu.segmentedSort()).bind({ keys, count: 8, segments }),
    /^segments.count: is required/,
  );
  const scan = await gpu.scan();
  await refused(
    scan.bind({ input: keys, output: keys, count: 8, initial: -1 }),
    /initial: must be a u32/,
  );
  assert.throws(() => sort.record(device, { keys, count: 8 }), /encoder: must be/);
});

test("the core's refusals, in JavaScript's spelling", async () => {
  const argsort = await gpu.sort({ output: "indices" });
  const keys = output(8);
  await refused(argsort.bind({ keys, count: 8 }), /^outputIndices: is required/);
  await refused(arrays.merge(gpu, new Uint32Array(1)), /^otherKeys: is required/);
  await refused(argsort.bind({ keys, count: 9 }), /^keys: has room for 8/);
  await refused(argsort.bind({ keys, count: 8, outputIndices: keys }), /overlap/);
  await refused(argsort.bind({ keys, count: 2 ** 30 }), /more than a call takes/, "limit-exceeded");
  const uniform = device.createBuffer({ size: 32, usage: GPUBufferUsage.UNIFORM });
  await refused(argsort.bind({ keys: uniform, count: 8 }), /lacks the usage Storage/);
});

test("a snippet's error has the user's line, every time, and the Context goes on", async () => {
  const transform = { body: "let y = x;\nreturn y + max_value;" };
  for (let attempt = 0; attempt < 2; attempt++) {
    await refused(gpu.scan({ transform }), /transform.*line 2: return y \+ max_value;/, "shader");
  }
  assert.equal(await arrays.reduce(gpu, Uint32Array.of(1, 2)), 3);
});

test("contexts and devices that cannot work", async () => {
  await refused(createContext(undefined), /must be a GPUDevice/);
  await refused(createContext(device, { subgroup: false }), /no option is named "subgroup"/);
  await refused(createContext(device, { profile: "nonsense" }), /^profile: /);
  await refused(openDevice({ limits: "max" }), /options.limits/);
  await refused(openDevice({ adapter: "no such GPU" }), /this machine has "/, "device");
});

test("another device's buffer, and a lost device", async () => {
  const other = await openDevice();
  const context = await createContext(other);
  const copy = await context.copy();
  await refused(copy.bind({ input: output(1), output: output(1), count: 1 }), /Device/, "device");
  other.destroy();
  await other.lost;
  await refused(arrays.reduce(context, Uint32Array.of(1)), /the device is lost/, "device");
});

test("destroying a device with compiles pending logs nothing", async (t) => {
  const logged = t.mock.method(console, "error");
  const other = await openDevice();
  const copy = await (await createContext(other)).copy();
  const args = { input: createBuffer(other, 4), output: createBuffer(other, 4), count: 1 };
  const binding = copy.bind(args);
  copy.record(other.createCommandEncoder(), args);
  other.destroy();
  await refused(binding, /the device is lost/, "device");
  await new Promise(setImmediate);
  assert.equal(logged.mock.callCount(), 0);
});

test("a device that is destroyed during a readback is reported as lost", async (t) => {
  const other = await openDevice();
  const { mapAsync } = globalThis.GPUBuffer.prototype;
  t.mock.method(globalThis.GPUBuffer.prototype, "mapAsync", function (mode) {
    const mapped = mapAsync.call(this, mode);
    other.destroy();
    return mapped;
  });
  await refused(download(other, createBuffer(other, 4), Uint32Array), /is lost/, "device");
});

test("wrong arguments to the helpers for buffers", async () => {
  const buffer = output(2);
  await refused(download(gpu, buffer, Uint32Array), /^device: must be a GPUDevice/);
  await refused(download(device, {}, Uint32Array), /^buffer: must be a GPUBuffer/);
  await refused(download(device, buffer), /^Class: /);
  for (const length of [3, -1, 0.5])
    await refused(download(device, buffer, Uint32Array, length), /^length: .* from 0 to 2$/);
  await refused(download(device, buffer, Uint32Array, 0, 12), /^offset: .* from 0 to 8$/);
  assert.throws(() => createBuffer(gpu, 4), /device: must be a GPUDevice/);
  for (const bytes of [-8, NaN, undefined])
    assert.throws(() => createBuffer(device, bytes), /UpsweepError: bytes: /);
});
