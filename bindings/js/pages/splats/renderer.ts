// One frame: cull, compact, sort and draw, in one submit. The count of visible splats never leaves
// the GPU.

import { createBuffer, upload, Workspace, type Context } from "upsweep";
import common from "./common.wgsl";
import cullSource from "./cull.wgsl";
import drawSource from "./draw.wgsl";
import type { Scene } from "./scene.js";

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

export async function createRenderer(
  gpu: Context,
  format: GPUTextureFormat,
  scene: Scene,
): Promise<Renderer> {
  const { device } = gpu;
  const { count } = scene;
  const buffers = {
    camera: createBuffer(device, 80, GPUBufferUsage.UNIFORM),
    splats: upload(device, scene.records),
    depths: createBuffer(device, 4 * count),
    keys: createBuffer(device, 4 * count),
    order: createBuffer(device, 4 * count),
    visible: createBuffer(device, 4),
    command: createBuffer(device, 16, GPUBufferUsage.INDIRECT),
  };
  const { camera, splats, depths, keys, order, visible, command } = buffers;

  const workspace = new Workspace();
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

  return {
    draw(view, uniforms, sorted) {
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
    },
    destroy() {
      for (const buffer of Object.values(buffers)) buffer.destroy();
      workspace.destroy();
    },
  };
}
