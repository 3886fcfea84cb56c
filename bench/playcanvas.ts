// Times sort-pairs-u32 beside PlayCanvas's two sorts, on one device in one process.
//
//   ./dev js && ./dev node build/js/playcanvas.js 24 26

import { Command, Option } from "commander";
import * as pc from "playcanvas";
import {
  checks,
  formatCount,
  generate,
  indices,
  parseSize,
  timeSpans,
  typical,
} from "upsweep/bench";
import {
  adapters,
  benchmark,
  chooseAdapter,
  createContext,
  deviceDescriptor,
  download,
} from "upsweep/node";
import { submit, upload, type Context } from "upsweep/node";

interface Contender {
  /** One turn's median, in µs. */
  time(): Promise<number>;
  /** Sorts once more, and returns the buffers of the sorted keys and values. */
  sort(): Promise<GPUBuffer[]>;
  destroy(): void;
}

interface Input {
  keys: Uint32Array;
  values: Uint32Array;
}

/** The parts of PlayCanvas's WebGPU device that its declarations leave out. */
interface Graphics extends pc.GraphicsDevice {
  initFromGpuDevice(adapter: GPUAdapter, device: GPUDevice): void;
  setupTimeStampWrites(): GPUComputePassDescriptor;
  submit(): void;
}

const warmUpMs = 50;
const trials = 7;
const kinds = { onesweep: pc.RADIX_SORT_ONESWEEP, "four-bit": pc.RADIX_SORT_PORTABLE };
type Peer = keyof typeof kinds;

async function upsweep(gpu: Context, input: Input): Promise<Contender> {
  const [keys, values] = [upload(gpu.device, input.keys), upload(gpu.device, input.values)];
  const sort = await gpu.sort({ key: "u32", value: "u32" });
  const call = await sort.bind({ keys, values, count: input.keys.length });
  return {
    time: async () =>
      (await benchmark(gpu, call, { warmUpMs, minTrials: trials, kernels: false })).us,
    async sort() {
      await submit(gpu.device, call.record.bind(call));
      return [keys, values];
    },
    destroy() {
      for (const held of [keys, values, gpu.workspace]) held.destroy();
    },
  };
}

function playCanvas(graphics: Graphics, device: GPUDevice, peer: Peer, input: Input): Contender {
  const sorter = new pc.ComputeRadixSort(graphics, { kind: kinds[peer] });
  const [keys, values] = [input.keys, input.values].map((words) => {
    const buffer = new pc.StorageBuffer(graphics, words.byteLength, pc.BUFFERUSAGE_COPY_DST);
    buffer.write(0, words, 0, words.length);
    return buffer;
  });

  /** Records a sort, which leaves its input as it is. Returns the number of its passes. */
  const record = (describePass: (index: number) => GPUComputePassDescriptor = () => ({})) => {
    let passes = 0;
    graphics.setupTimeStampWrites = () => describePass(passes++);
    sorter.sort(keys, input.keys.length, 32, values);
    return passes;
  };
  const runOnce = async () => {
    let passes = 0;
    await submit(device, () => {
      passes = record();
      graphics.submit();
    });
    return passes;
  };

  return {
    // From the start of the first pass to the end of the last, so its buffer clears are not counted.
    async time() {
      const last = (await runOnce()) - 1;
      for (const start = performance.now(); performance.now() - start < warmUpMs;) await runOnce();
      const spans = await timeSpans(device, trials, (_, querySet) => {
        for (let trial = 0; trial < trials; trial++) {
          record((pass) => {
            if (pass === 0)
              return { timestampWrites: { querySet, beginningOfPassWriteIndex: 2 * trial } };
            return pass === last
              ? { timestampWrites: { querySet, endOfPassWriteIndex: 2 * trial + 1 } }
              : {};
          });
        }
        graphics.submit();
      });
      return typical(spans);
    },
    async sort() {
      await runOnce();
      const sorted = [sorter.sortedKeys, sorter.sortedIndices] as unknown as {
        impl: { buffer: GPUBuffer };
      }[];
      return sorted.map(({ impl }) => impl.buffer);
    },
    destroy() {
      for (const held of [keys, values, sorter]) held.destroy();
      graphics.submit(); // It frees buffers at its next submit.
    },
  };
}

/** Prints a row. The contenders take turns, since a GPU has slow spells, and each one's best counts. */
async function compare(gpu: Context, graphics: Graphics, peers: Peer[], count: number) {
  const { device } = gpu;
  const input = { keys: generate("u32", count, "uniform").words, values: indices(count).words };
  const contenders = [
    await upsweep(gpu, input),
    ...peers.map((peer) => playCanvas(graphics, device, peer, input)),
  ];
  const best = contenders.map(() => Infinity);
  for (let round = 0; round < 3; round++) {
    for (const [i, contender] of contenders.entries())
      best[i] = Math.min(best[i], await contender.time());
  }

  // A stable sort has one right result, so once ours is checked the others need only equal it.
  let right: Uint32Array[] | undefined;
  const cells = [];
  for (const [i, contender] of contenders.entries()) {
    const [keys, order] = await Promise.all(
      (await contender.sort()).map((buffer) => download(device, buffer, Uint32Array, count)),
    );
    contender.destroy();
    if (right === undefined) {
      checks.checkOrder(input.keys, order);
      checks.checkGathered(input.keys, order, keys);
      right = [keys, order];
      cells.push(best[i].toFixed(1));
      continue;
    }
    try {
      checks.checkEqual("keys", keys, right[0]);
      checks.checkEqual("values", order, right[1]);
      cells.push(best[i].toFixed(1), (best[i] / best[0]).toFixed(2));
    } catch (error) {
      cells.push(`wrong: ${(error as Error).message}`, "-");
      process.exitCode = 1;
    }
  }
  console.log(`| ${[formatCount(count), ...cells].join(" | ")} |`);
}

async function main(sizes: string[], flags: { adapter?: string; peer?: Peer[] }) {
  const counts = sizes.map(parseSize);
  const { name, adapter } = chooseAdapter(await adapters(), flags.adapter);
  const device = await adapter.requestDevice(deviceDescriptor(adapter));
  try {
    if (!device.features.has("timestamp-query")) throw new Error(`${name} has no timestamps`);
    // PlayCanvas's OneSweep waits without bound, and PlayCanvas itself uses it only on NVIDIA.
    const peers =
      flags.peer ?? (adapter.info.vendor === "nvidia" ? ["onesweep", "four-bit"] : ["four-bit"]);
    const canvas = { width: 1, height: 1, getContext: () => null } as unknown as HTMLCanvasElement;
    const graphics = new pc.WebgpuGraphicsDevice(canvas, {}) as unknown as Graphics;
    graphics.initFromGpuDevice(adapter, device);
    const gpu = await createContext(device);

    console.log(`${name}, PlayCanvas ${pc.version}. u32 pairs, validated; GPU time in µs.\n`);
    const headings = [
      "n",
      "Upsweep",
      ...peers.flatMap((peer) => [`PlayCanvas ${peer}`, "Speed-up"]),
    ];
    console.log(`| ${headings.join(" | ")} |\n|${"--:|".repeat(headings.length)}`);
    for (const count of counts) await compare(gpu, graphics, peers, count);
  } finally {
    device.destroy();
  }
}

const program = new Command("playcanvas.js")
  .argument("[sizes...]", "log2 sizes, or counts above 30", ["24"])
  .option("--adapter <name>", "use the adapter whose name contains this")
  .addOption(
    new Option("--peer <names...>", "by default, those safe on this GPU").choices(
      Object.keys(kinds),
    ),
  )
  .action(main);
await program.parseAsync().catch((error: unknown) => program.error(String(error)));
