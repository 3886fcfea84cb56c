import { createContext, requestDevice, type Context } from "upsweep";
import { messageOf } from "../../src/error.js";
import { byId, onFile, showNoWebGpu, showProblem } from "../dom.js";
import { Camera } from "./camera.js";
import { createRenderer, type Renderer } from "./renderer.js";
import { generateScene, readScene, type Scene } from "./scene.js";

const canvas = byId("view", HTMLCanvasElement);
const counts = byId("count", HTMLSelectElement);
const camera = new Camera(canvas);

let current: { scene: Scene; renderer: Renderer } | undefined;
let latest: Scene | undefined;

async function showScene(gpu: Context, scene: Scene): Promise<void> {
  latest = scene;
  const renderer = await createRenderer(gpu, navigator.gpu.getPreferredCanvasFormat(), scene);
  if (latest !== scene) {
    renderer.destroy();
    return;
  }
  current?.renderer.destroy();
  current = { scene, renderer };
  camera.reset();
  byId("scene", HTMLElement).textContent =
    `${scene.name}: ${scene.count.toLocaleString("en")} splats`;
}

function fitCanvas(): void {
  const scale = Math.min(devicePixelRatio, 2);
  for (const [side, length] of [
    ["width", canvas.clientWidth],
    ["height", canvas.clientHeight],
  ] as const) {
    const pixels = Math.max(Math.round(length * scale), 1);
    if (canvas[side] !== pixels) canvas[side] = pixels;
  }
}

async function drawFrames(device: GPUDevice): Promise<never> {
  const surface = canvas.getContext("webgpu") as GPUCanvasContext;
  surface.configure({ device, format: navigator.gpu.getPreferredCanvasFormat() });
  let previousFrame = Promise.resolve(undefined);
  let counted = { frames: 0, since: performance.now() };
  for (let before = performance.now(); ;) {
    const now = await new Promise(requestAnimationFrame);
    if (byId("spin", HTMLInputElement).checked) camera.yaw += Math.min(now - before, 100) / 4000;
    before = now;
    if (!current) continue;

    fitCanvas();
    const target = surface.getCurrentTexture().createView();
    current.renderer.draw(
      target,
      camera.uniforms(current.scene),
      byId("sorted", HTMLInputElement).checked,
    );
    // Two frames in flight keep a fast GPU busy, and a slow one from falling behind.
    const frame = device.queue.onSubmittedWorkDone();
    await previousFrame;
    previousFrame = frame;

    counted.frames++;
    if (now - counted.since < 1000) continue;
    const rate = (1000 * counted.frames) / (now - counted.since);
    byId("rate", HTMLElement).textContent = `${rate.toFixed(rate < 10 ? 1 : 0)} frames a second`;
    counted = { frames: 0, since: now };
  }
}

function report(error: unknown): void {
  showProblem(messageOf(error));
}

async function start(device: GPUDevice): Promise<void> {
  device.addEventListener("uncapturederror", ({ error }) => {
    showProblem(error.message);
  });
  void device.lost.then(({ message }) => {
    showProblem(`The GPU was lost; reload the page. ${message}`);
  });
  const gpu = await createContext(device);
  const { maxStorageBufferBindingSize, maxBufferSize } = device.limits;
  onFile(byId("open", HTMLInputElement), async (file) => {
    await showScene(
      gpu,
      await readScene(file, Math.min(maxStorageBufferBindingSize, maxBufferSize)),
    );
    counts.selectedIndex = -1; // So that any of them brings the knot back.
  });

  for (const count of [25_000, 250_000, 1_000_000, 4_000_000]) {
    counts.add(new Option(count.toLocaleString("en"), String(count)));
  }
  counts.selectedIndex = device.adapterInfo.isFallbackAdapter ? 0 : 1;
  const generate = () => {
    showScene(gpu, generateScene(Number(counts.value))).catch(report);
  };
  counts.addEventListener("change", generate);
  generate();
  byId("controls", HTMLElement).hidden = false;
  await drawFrames(device);
}

requestDevice()
  .then(start, (error: unknown) => {
    showNoWebGpu(messageOf(error));
  })
  .catch(report);
