import { refuse } from "./error.js";
import type { Range, ScratchNeed } from "./types.js";
import { usage } from "./webgpu.js";

/**
 * Scratch buffers that grow on demand, by at least half each time. Any calls on one device may share
 * a workspace, in any order. Growing leaves earlier calls their old buffers.
 */
export class Workspace {
  #device: GPUDevice | undefined;
  #buffers: GPUBuffer[] = [];
  /** Unsubmitted commands may use these. They go with the last such call, or with `destroy`. */
  #outgrown: WeakRef<GPUBuffer>[] = [];

  /** Bytes held now. */
  get size(): number {
    return this.#buffers.reduce((bytes, buffer) => bytes + buffer.size, 0);
  }

  /** Lets go of the buffers. Calls that are bound or recorded keep theirs. */
  clear(): void {
    this.#buffers = [];
    this.#outgrown = [];
  }

  /** Frees all its buffers without waiting for the garbage collector. Calls bound to it are spent. */
  destroy(): void {
    this.retire();
    for (const buffer of this.#outgrown) buffer.deref()?.destroy();
    this.clear();
  }

  /** @internal Later calls get new buffers. */
  retire(): void {
    for (const buffer of this.#buffers.splice(0)) this.#outgrown.push(new WeakRef(buffer));
  }

  /** @internal */
  grow(device: GPUDevice, needs: readonly ScratchNeed[]): Range[] {
    if (this.#buffers.length > 0 && this.#device !== device) {
      refuse("workspace: holds buffers of another device; clear it");
    }
    this.#device = device;
    return needs.map(({ size }, index) => {
      const old = this.#buffers.at(index);
      if (old === undefined || old.size < size) {
        if (old) this.#outgrown.push(new WeakRef(old));
        const ahead = Math.min(1.5 * (old?.size ?? 0), device.limits.maxBufferSize);
        this.#buffers[index] = device.createBuffer({
          label: "upsweep scratch",
          size: Math.max(size, ahead - (ahead % 16)),
          usage: usage.storage | usage.uniform | usage.indirect,
        });
      }
      return { buffer: this.#buffers[index], offset: 0, size };
    });
  }
}
