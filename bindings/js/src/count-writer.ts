// Puts a host count on the GPU from inside a compute pass. A queue write would land before the whole
// command buffer, and so give every call in it the last count. Instead, a dynamic offset for each
// of the count's bytes picks that byte from a constant table, and a kernel joins them.

import type { Step } from "./call.js";
import { usage, visibility } from "./webgpu.js";

const label = "upsweep count";
const alignment = 256;
const bytes = [0, 1, 2, 3];

const code = `
  ${bytes.map((k) => `@group(0) @binding(${k}) var<uniform> byte${k}: u32;`).join("")}
  @group(0) @binding(4) var<storage, read_write> count: u32;
  @compute @workgroup_size(1) fn main() {
    count = byte0 | (byte1 << 8) | (byte2 << 16) | (byte3 << 24);
  }`;

export class CountWriter {
  /** One word serves all calls, since each reads it before the next writes it. */
  readonly buffer: GPUBuffer;
  readonly #step: Step;

  constructor(device: GPUDevice) {
    const words = new Uint32Array((256 * alignment) / 4);
    for (let byte = 0; byte < 256; byte++) words[(byte * alignment) / 4] = byte;
    const size = words.byteLength;
    const table = device.createBuffer({ label, size, usage: usage.uniform | usage.copyDst });
    device.queue.writeBuffer(table, 0, words);
    this.buffer = device.createBuffer({ label, size: 4, usage: usage.storage });

    const layout = device.createBindGroupLayout({
      entries: [
        ...bytes.map((binding) => ({ binding, visibility, buffer: { hasDynamicOffset: true } })),
        { binding: 4, visibility, buffer: { type: "storage" } },
      ],
    });
    const entries = [
      ...bytes.map((binding) => ({ binding, resource: { buffer: table, size: 4 } })),
      { binding: 4, resource: { buffer: this.buffer } },
    ];
    const pipeline = device.createComputePipeline({
      label,
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module: device.createShaderModule({ label, code }) },
    });
    const bindGroup = device.createBindGroup({ label, layout, entries });
    this.#step = { label: "write count", pipeline, bindGroup, x: 1, y: 1, indirect: undefined };
  }

  stepFor(count: number): Step {
    return { ...this.#step, offsets: bytes.map((k) => ((count >> (8 * k)) & 0xff) * alignment) };
  }
}
