import { createContext, requestDevice, type Context } from "upsweep";
import { messageOf } from "../../src/error.js";
import { isLost } from "../../src/webgpu.js";
import { byId, endTurn, foldOnPhones, inTurn, onFile, showNoWebGpu, showProblem } from "../dom.js";
import { Camera } from "./camera.js";
import { createRenderer, type Renderer } from "./renderer.js";
import { readScene } from "./scene-file.js";
import { generateScene, recordBytes, type Scene } from "./scene.js";

const canvas = byId("view", HTMLCanvasElement);
const controls = byId("controls", HTMLDetailsElement);
const counts = byId("count", HTMLSelectElement);
const caption = byId("scene", HTMLElement);
const camera = new Camera(canvas);

/** `choice` is its index in the list of generated scenes, or 0 for a file. */
let current: { scene: Scene; renderer: Renderer; caption: string; choice: number } | undefined;

type Source = (onProgress: (share: number) => void) => Scene | Promise<Scene>;

/** The scene before stays until this one is on the GPU, and also if that fails. */
function load(gpu: Context, name: string, choice: number, source: Source): void {
  inTurn(name, async (signal) => {
    caption.textContent = `Loading ${name}`;
    try {
      // Lets the page show that before a scene is generated.
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      const scene = await source((share) => {
        signal.throwIfAborted();
        caption.textContent = `Loading ${name}: ${Math.floor(100 * share)}%`;
      });
      signal.throwIfAborted();
      const renderer = await createRenderer(
        gpu,
        navigator.gpu.getPreferredCanvasFormat(),
        scene.records,
      );
      if (signal.aborted) {
        renderer.destroy();
        return;
      }
      current?.renderer.destroy();
      const count = (scene.records.length / recordBytes).toLocaleString("en");
      current = { scene, renderer, caption: `${name}: ${count} splats`, choice };
      camera.reset();
    } finally {
      if (!signal.aborted) {
        caption.textContent = current?.caption ?? "No scene";
        counts.selectedIndex = current?.choice ?? 0;
      }
    }
  });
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

/** Until the device is lost. */
async function drawFrames(device: GPUDevice): Promise<void> {
  const surface = canvas.getContext("webgpu") as GPUCanvasContext;
  surface.configure({ device, format: navigator.gpu.getPreferredCanvasFormat() });
  let previousFrame = Promise.resolve(undefined);
  let counted = { frames: 0, since: performance.now() };
  for (let before = performance.now(); !isLost(device);) {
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
  byId("rate", HTMLElement).textContent = "";
}

async function start(device: GPUDevice): Promise<void> {
  device.addEventListener("uncapturederror", ({ error }) => {
    showProblem(error.message);
  });
  const gpu = await createContext(device);
  const { maxStorageBufferBindingSize, maxBufferSize } = device.limits;
  const mostBytes = Math.min(maxStorageBufferBindingSize, maxBufferSize);
  onFile(byId("open", HTMLInputElement), (file) => {
    if (isLost(device)) return;
    load(gpu, file.name, 0, (onProgress) => readScene(file, mostBytes, onProgress));
  });

  for (const count of [25_000, 250_000, 1_000_000, 4_000_000]) {
    counts.add(new Option(count.toLocaleString("en"), String(count)));
  }
  counts.selectedIndex = device.adapterInfo.isFallbackAdapter ? 1 : 2;
  const generate = () => {
    const count = Number(counts.value);
    load(gpu, "A generated knot", counts.selectedIndex, () => generateScene(count));
  };
  counts.addEventListener("change", generate);
  generate();
  foldOnPhones(controls);
  controls.hidden = false;

  void device.lost.then(({ message }) => {
    controls.hidden = true;
    endTurn();
    showProblem(`The GPU was lost; reload the page. ${message}`);
  });
  await drawFrames(device);
}

requestDevice()
  .then(start, (error: unknown) => {
    showNoWebGpu(messageOf(error));
  })
  .catch((error: unknown) => {
    showProblem(messageOf(error));
  });
