// PlayCanvas's sorts for bench/compare.py, through the protocol of `upsweep bench --serve`.

import * as pc from "playcanvas";
import { tasksOf, timeSpans, typical, type Job } from "upsweep/bench";
import { adapters, chooseAdapter, deviceDescriptor, download, submit } from "upsweep/node";
import { serve } from "../bindings/js/src/node/serve.js";

/** The parts of PlayCanvas's WebGPU device that its declarations leave out. */
interface Graphics extends pc.GraphicsDevice {
  initFromGpuDevice(adapter: GPUAdapter, device: GPUDevice): void;
  setupTimeStampWrites(): GPUComputePassDescriptor;
  submit(): void;
}

const warmUpMs = 50;
const trials = 7;

const { name, adapter } = chooseAdapter(await adapters());
const device = await adapter.requestDevice(deviceDescriptor(adapter));
const canvas = { width: 1, height: 1, getContext: () => null } as unknown as HTMLCanvasElement;
const graphics = new pc.WebgpuGraphicsDevice(canvas, {}) as unknown as Graphics;
graphics.initFromGpuDevice(adapter, device);

// PlayCanvas's OneSweep waits without bound, and PlayCanvas itself uses it only on NVIDIA.
const [entryPoint, kind] =
  adapter.info.vendor === "nvidia"
    ? ["PlayCanvas OneSweep", pc.RADIX_SORT_ONESWEEP]
    : ["PlayCanvas 4-bit", pc.RADIX_SORT_PORTABLE];

/** Checks the sort of a job's keys and values, and then times it whenever asked. */
async function* repeat(job: Job, count: number) {
  const sorter = new pc.ComputeRadixSort(graphics, { kind });
  const [keys, values] = job.arrays.map(({ contents = new ArrayBuffer(0), size }) => {
    const buffer = new pc.StorageBuffer(graphics, size, pc.BUFFERUSAGE_COPY_DST);
    buffer.write(0, new Uint32Array(contents), 0, count);
    return buffer;
  });
  let passes = 0;
  /** Records a sort, which leaves its input as it is, and counts its passes. */
  const record = (describePass: (index: number) => GPUComputePassDescriptor = () => ({})) => {
    passes = 0;
    graphics.setupTimeStampWrites = () => describePass(passes++);
    sorter.sort(keys, count, 32, values);
  };
  const runOnce = () =>
    submit(device, () => {
      record();
      graphics.submit();
    });

  try {
    await runOnce();
    const last = passes - 1;
    const sorted = [sorter.sortedKeys, sorter.sortedIndices] as unknown as {
      impl: { buffer: GPUBuffer };
    }[];
    const reads = sorted.map(({ impl }) => download(device, impl.buffer, Uint8Array, 4 * count));
    job.check(await Promise.all(reads));
    for (;;) {
      for (const start = performance.now(); performance.now() - start < warmUpMs;) await runOnce();
      // From the start of the first pass to the end of the last, so buffer clears are not counted.
      const spans = await timeSpans(device, trials, (_, querySet) => {
        for (let trial = 0; trial < trials; trial++) {
          const begin = { timestampWrites: { querySet, beginningOfPassWriteIndex: 2 * trial } };
          const end = { timestampWrites: { querySet, endOfPassWriteIndex: 2 * trial + 1 } };
          record((pass) => (pass === 0 ? begin : pass === last ? end : {}));
        }
        graphics.submit();
      });
      yield { resident_us: typical(spans), raw_us: typical(spans), entry_point: entryPoint };
    }
  } finally {
    for (const held of [keys, values, sorter]) held.destroy();
    graphics.submit(); // It frees buffers at its next submit.
  }
}

const cases = ["sort-pairs-u32"];
const greeting = { device: name, version: `PlayCanvas ${pc.version}`, cases, layouts: ["plain"] };
await serve(greeting, async function* (line) {
  const [task] = await tasksOf({}, undefined, line);
  if (!cases.includes(task.label.case)) throw new Error(`no case is named ${task.label.case}`);
  if (task.needsFile) for (;;) yield { skipped: "it reads no files" };
  yield* repeat(await task.load(), task.label.count);
});
device.destroy();
