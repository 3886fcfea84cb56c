import type { Scene } from "./scene.js";

const clamp = (value: number, least: number, most: number) =>
  Math.min(Math.max(value, least), most);

/** Orbits a scene. One pointer turns it; two, or one with Shift or another button, pan it. */
export class Camera {
  yaw = 0;
  #pitch = 0;
  #zoom = 1;
  /** From the scene's centre to what the camera looks at. */
  #shift = [0, 0, 0];
  /** CSS pixels of panning that `uniforms` has yet to add to that. */
  #pan = [0, 0];
  readonly #pointers = new Map<number, PointerEvent>();
  readonly #canvas: HTMLCanvasElement;

  constructor(canvas: HTMLCanvasElement) {
    this.#canvas = canvas;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, event);
    };
    canvas.onpointerup = canvas.onpointercancel = ({ pointerId }) =>
      this.#pointers.delete(pointerId);
    canvas.onpointermove = this.#drag.bind(this);
    canvas.ondblclick = this.reset.bind(this);
    canvas.oncontextmenu = () => false;
    canvas.onwheel = (event) => {
      event.preventDefault();
      // A touchpad's pinch comes as small steps of the wheel, with Ctrl.
      this.#zoomBy(Math.exp(event.deltaY / (event.ctrlKey ? 100 : 1000)));
    };
  }

  reset(): void {
    this.yaw = this.#pitch = 0;
    this.#zoom = 1;
    this.#shift = [0, 0, 0];
  }

  /** The `Camera` of common.wgsl. */
  uniforms({ centre, radius, distance, up: sign }: Scene): Float32Array {
    const [sinYaw, cosYaw] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    const [sinPitch, cosPitch] = [Math.sin(this.#pitch), Math.cos(this.#pitch)];
    // A scene whose y points down is turned half around its x axis.
    const right = [cosYaw, 0, -sinYaw * sign];
    const up = [-sinYaw * sinPitch, cosPitch * sign, -cosYaw * sinPitch * sign];
    const forward = [-sinYaw * cosPitch, -sinPitch * sign, -cosYaw * cosPitch * sign];

    // The subject fits the shorter side. Where a backdrop keeps the eye close, the lens widens.
    const { width, height, clientWidth } = this.#canvas;
    const narrowness = Math.sqrt(Math.max((distance / radius) ** 2 - 1, 1.5));
    const focal = 0.46 * Math.min(width, height) * narrowness;
    const away = distance * this.#zoom;

    const [x, y] = this.#pan.map((pixels) => (pixels * away * width) / clientWidth / focal);
    this.#shift = this.#shift.map((shift, axis) => shift - x * right[axis] + y * up[axis]);
    this.#pan = [0, 0];
    const eye = centre.map((c, axis) => c + this.#shift[axis] - forward[axis] * away);
    const lens = [width / 2, height / 2, focal, 0];
    return Float32Array.of(...right, 0, ...up, 0, ...forward, 0, ...eye, away / 60, ...lens);
  }

  #zoomBy(factor: number): void {
    this.#zoom = clamp(this.#zoom * factor, 0.02, 20);
  }

  #drag(now: PointerEvent): void {
    const before = this.#pointers.get(now.pointerId);
    if (!before) return;
    this.#pointers.set(now.pointerId, now);
    const moved = [now.x - before.x, now.y - before.y];
    const other = [...this.#pointers.values()].find((pointer) => pointer !== now);
    if (other) {
      const span = ({ x, y }: PointerEvent) => Math.max(Math.hypot(x - other.x, y - other.y), 1);
      this.#zoomBy(span(before) / span(now));
    }
    if (other || now.shiftKey || now.buttons > 1) {
      this.#pan = this.#pan.map((pixels, axis) => pixels + moved[axis] / this.#pointers.size);
    } else {
      this.yaw -= moved[0] / 200;
      this.#pitch = clamp(this.#pitch + moved[1] / 200, -1.5, 1.5);
    }
  }
}
