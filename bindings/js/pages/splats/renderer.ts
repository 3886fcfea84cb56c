// One frame: cull, compact, sort and draw, in one submit. The count of visible splats never leaves
// the GPU.

import type { Context } from "upsweep";
import { Trip } from "../../src/trip.js";
import common from "./common.wgsl";
import cullSource from "./cull.wgsl";
import drawSource from "./draw.wgsl";
import { recordBytes } from "./scene.js";

export interface Renderer {
  draw(target: GPUTextureView, camera: Float32Array, sorted: boolean): void;
  destroy(): void;
}

function createPipelines(device: GPUDevice, format: GPUTextureFormat) {
  const moduleOf = (source: string) => device.createShaderModule({ code: common + source });
  const module = moduleOf(drawSource);
  const over = { srcFactor: "one", dstFactor: "one-minus-src-alpha" } as const;
  return Promise.all([
    device.createComputePipelineAsync({
      layout: "auto",
      compute: { module: moduleOf(cullSource) },
    }),
    device.createRenderPipelineAsync({
      layout: "auto",
      vertex: { module },
      fragment: { module, targets: [{ format, blend: { color: over, alpha: over } }] },
      primitive: { topology: "triangle-strip" },
    }),
  ]);
}

/** Rejects, and keeps nothing, if the device has no memory for the splats. */
export async function createRenderer(
  gpu: Context,
  format: GPUTextureFormat,
  records: Uint8Array,
): Promise<Renderer> {
  const memory = new Trip(gpu.device);
  try {
    return {
      draw: await prepare(gpu, memory, format, records),
      destroy: memory.destroy.bind(memory),
    };
  } catch (error) {
    memory.destroy();
    throw error;
  }
}

async function prepare(
  gpu: Context,
  memory: Trip,
  format: GPUTextureFormat,
  records: Uint8Array,
): Promise<Renderer["draw"]> {
  const { device } = gpu;
  const { workspace } = memory;
  const count = records.length / recordBytes;
  const splats = memory.input(records);
  const [depths, keys, order, visible] = [count, count, count, 1].map((n) => memory.output(4 * n));
  const camera = memory.input(new Uint8Array(80), GPUBufferUsage.UNIFORM);
  const command = memory.input(new Uint8Array(16), GPUBufferUsage.INDIRECT);
  await memory.allocated();

  const select = await gpu.select({ type: "f32", predicate: "return x > 0.0;" });
  const sort = await gpu.sort({ key: "f32", value: "u32", order: "descending" });
  const indirect = await gpu.indirect({ command: "draw-instances" });
  const [compact, sortByDepth, writeCommand, [cull, draw]] = await Promise.all([
    select.bind(
      { input: depths, count, output: keys, outputIndices: order, outputCount: visible },
      workspace,
    ),
    sort.bind({ keys, values: order, count: visible }, workspace),
    indirect.bind({ count: visible, output: command, perElement: 4 }, workspace),
    createPipelines(device, format),
  ]);

  const groupOf = (pipeline: GPUPipelineBase, last: GPUBuffer) =>
    device.createBindGroup({
      layout: pipeline.getBindGroupLayout(0),
      entries: [camera, splats, last].map((buffer, binding) => ({ binding, resource: { buffer } })),
    });
  const [cullGroup, drawGroup] = [groupOf(cull, depths), groupOf(draw, order)];

  return (view, uniforms, sorted) => {
    device.queue.writeBuffer(camera, 0, uniforms);
    const encoder = device.createCommandEncoder();

    const compute = encoder.beginComputePass();
    compute.setPipeline(cull);
    compute.setBindGroup(0, cullGroup);
    compute.dispatchWorkgroups(Math.min(Math.ceil(count / 128), 65535));
    compact.record(compute);
    if (sorted) sortByDepth.record(compute);
    writeCommand.record(compute);
    compute.end();

    const clearValue = [0.035, 0.045, 0.07, 1];
    const render = encoder.beginRenderPass({
      colorAttachments: [{ view, clearValue, loadOp: "clear", storeOp: "store" }],
    });
    render.setPipeline(draw);
    render.setBindGroup(0, drawGroup);
    render.drawIndirect(command, 0);
    render.end();
    device.queue.submit([encoder.finish()]);
  };
}
