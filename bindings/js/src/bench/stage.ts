import { download, write } from "../buffers.js";
import type { Trip } from "../trip.js";
import type { Count, View } from "../types.js";
import { checked, submit } from "../webgpu.js";
import { wordsOf, type Column, type ColumnType } from "./inputs.js";

/** Where a case's arrays lie. */
export interface Layout {
  /** Every view starts this many elements into its buffer. */
  offset: number;
  gpuCount: boolean;
  /** Of a GPU count; zero for the count itself. */
  capacity: number;
}

interface Placed {
  buffer: GPUBuffer;
  offset: number;
  words: number;
  contents?: Uint32Array;
  isResult: boolean;
}

/** A case's arrays on the GPU. Those that a call writes are its results, in the order declared. */
export class Stage {
  readonly #device: GPUDevice;
  readonly #trip: Trip;
  readonly #count: number;
  readonly #layout: Layout;
  readonly #arrays: Placed[] = [];

  constructor(device: GPUDevice, trip: Trip, count: number, layout: Layout) {
    if (layout.capacity !== 0 && layout.capacity < count) {
      throw new Error(`the capacity ${layout.capacity} is less than the count`);
    }
    this.#device = device;
    this.#trip = trip;
    this.#count = count;
    this.#layout = layout;
  }

  input({ type, count, words }: Column): View {
    return this.#place(type, count, false, words);
  }

  inPlace({ type, count, words }: Column): View {
    return this.#place(type, count, true, words);
  }

  output(type: ColumnType, count = this.#count) {
    return this.#place(type, count, true);
  }

  count(): Count {
    if (!this.#layout.gpuCount) return this.#count;
    const buffer = this.#trip.input(Uint32Array.of(this.#count));
    return { buffer, capacity: this.#layout.capacity || this.#count };
  }

  async upload(): Promise<void> {
    await this.#trip.allocated();
    await checked(this.#device, () => {
      for (const { buffer, offset, contents } of this.#arrays) {
        if (contents) write(this.#device, buffer, offset, contents);
      }
    });
  }

  /** So that no earlier run's result can pass for the next one's. */
  async clearOutputs(): Promise<void> {
    await submit(this.#device, (encoder) => {
      for (const { buffer, contents } of this.#arrays) if (!contents) encoder.clearBuffer(buffer);
    });
  }

  async results(): Promise<Uint32Array[]> {
    const results = [];
    for (const { buffer, offset, words } of this.#arrays.filter((array) => array.isResult)) {
      results.push(await download(this.#device, buffer, Uint32Array, words, offset));
    }
    return results;
  }

  #place(type: ColumnType, count: number, isResult: boolean, contents?: Uint32Array) {
    const bytes = 4 * wordsOf(type);
    const offset = this.#layout.offset * bytes;
    const buffer = this.#trip.output(offset + Math.max(count, this.#layout.capacity) * bytes);
    this.#arrays.push({ buffer, offset, words: count * wordsOf(type), contents, isResult });
    return { buffer, offset };
  }
}
