import type { Scene } from "./scene.js";

/** Orbits a scene, by dragging and scrolling on a canvas. */
export class Camera {
  yaw = 0;
  #pitch = 0;
  #zoom = 1;
  readonly #canvas: HTMLCanvasElement;

  constructor(canvas: HTMLCanvasElement) {
    this.#canvas = canvas;
    canvas.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
      if (buttons === 0) return;
      this.yaw -= movementX / 200;
      this.#pitch = Math.min(Math.max(this.#pitch + movementY / 200, -1.5), 1.5);
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.#zoom = Math.min(Math.max(this.#zoom * Math.exp(event.deltaY / 1000), 0.02), 20);
    });
  }

  reset(): void {
    this.yaw = this.#pitch = 0;
    this.#zoom = 1;
  }

  /** The `Camera` of common.wgsl. */
  uniforms({ centre, radius, up: sign }: Scene): Float32Array {
    const [sinYaw, cosYaw] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    const [sinPitch, cosPitch] = [Math.sin(this.#pitch), Math.cos(this.#pitch)];
    // A scene whose y points down is turned half around its x axis.
    const right = [cosYaw, 0, -sinYaw * sign];
    const up = [-sinYaw * sinPitch, cosPitch * sign, -cosYaw * sinPitch * sign];
    const forward = [-sinYaw * cosPitch, -sinPitch * sign, -cosYaw * cosPitch * sign];
    const eye = centre.map((c, axis) => c - forward[axis] * 3 * radius * this.#zoom);
    const { width, height } = this.#canvas;
    const lens = [width / 2, height / 2, 1.3 * Math.min(width, height), 0];
    return Float32Array.of(...right, 0, ...up, 0, ...forward, 0, ...eye, radius / 20, ...lens);
  }
}
