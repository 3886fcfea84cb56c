import { refuse } from "./error.js";
import type { Range, ScratchNeed } from "./types.js";
import { usage } from "./webgpu.js";

/**
 * Scratch buffers that grow on demand. Any calls on one device may share a workspace, in any
 * order. Growing leaves earlier calls their old buffers.
 */
export class Workspace {
  #device: GPUDevice | undefined;
  #buffers: GPUBuffer[] = [];

  /** Bytes held now. */
  get size(): number {
    return this.#buffers.reduce((bytes, buffer) => bytes + buffer.size, 0);
  }

  /** Lets go of the buffers. Calls that are bound or recorded keep theirs. */
  clear(): void {
    this.#buffers = [];
  }

  /** Frees the buffers without waiting for the garbage collector. Calls bound to them are spent. */
  destroy(): void {
    for (const buffer of this.#buffers) buffer.destroy();
    this.clear();
  }

  /** @internal */
  grow(device: GPUDevice, needs: readonly ScratchNeed[]): Range[] {
    if (this.#buffers.length > 0 && this.#device !== device) {
      refuse("workspace: holds buffers of another device; clear it");
    }
    this.#device = device;
    return needs.map(({ size }, index) => {
      let buffer = this.#buffers.at(index);
      if (buffer === undefined || buffer.size < size) {
        // The old buffer is not destroyed: commands not yet submitted may use it.
        buffer = this.#buffers[index] = device.createBuffer({
          label: "upsweep scratch",
          size,
          usage: usage.storage | usage.uniform | usage.indirect,
        });
      }
      return { buffer, offset: 0, size };
    });
  }
}
