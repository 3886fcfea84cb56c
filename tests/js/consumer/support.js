import { after } from "node:test";
import { createBuffer, createContext, download, openDevice, submit, upload } from "upsweep/node";

export const device = await openDevice();
export const gpu = await createContext(device);
after(() => device.destroy());

/** Enough for several tiles, and a multiple of nothing. */
export const n = 20_001;

/** The same whole numbers below `bound` on every run. */
export function random(count, bound = 2 ** 32, seed = 1) {
  let state = seed;
  return Uint32Array.from({ length: count }, () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state / 2 ** 32) * bound;
  });
}

export const iota = (count) => Uint32Array.from({ length: count }, (_, i) => i);
export const input = (data, usage) => upload(device, data, usage);
export const output = (words, usage) => createBuffer(device, 4 * words, usage);
export const read = (buffer, length, Class = Uint32Array) =>
  download(device, buffer, Class, length);

export async function run(primitive, args, scratch) {
  const call = await (await primitive).bind(args, scratch);
  await submit(device, (encoder) => call.record(encoder));
  return call;
}

export function prefixes(values, combine) {
  const sums = values.slice();
  for (let i = 1; i < sums.length; i++) sums[i] = combine(sums[i - 1], values[i]);
  return sums;
}
