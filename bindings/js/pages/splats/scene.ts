// Splats in the layout of a .splat file: a position and a scale of 3 f32s each, then 4 bytes of
// colour and 4 of rotation.

import type { Framing } from "./framing.js";

export interface Scene extends Framing {
  records: Uint8Array;
  /** 1 where y points up, and -1 where it points down, as in captured scenes. */
  up: number;
}

export const recordBytes = 32;

function gaussian(): number {
  return Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
}

/** A rope of strands in a trefoil knot, which passes in front of itself from every side. */
export function generateScene(count: number): Scene {
  const records = new Uint8ClampedArray(count * recordBytes);
  const floats = new Float32Array(records.buffer);
  const size = 2.2 / Math.sqrt(count);
  const strands = 5;
  for (let i = 0; i < count; i++) {
    const t = 2 * Math.PI * Math.random();
    const twist = 8 * t + (2 * Math.PI * (i % strands)) / strands;
    const haze = i % 23 === 0;
    const blur = () => gaussian() * (haze ? 0.2 : 0.022);
    const out = 1 + 0.45 * Math.cos(3 * t) + 0.17 * Math.cos(twist);
    const depth = 0.55 * Math.sin(3 * t) + 0.17 * Math.sin(twist);
    const position = [
      out * Math.cos(2 * t) + blur(),
      out * Math.sin(2 * t) + blur(),
      depth + blur(),
    ];
    floats.set([...position, size, size, size], i * 8);

    const light = 200 + 70 * Math.cos(twist - 1) + 18 * gaussian();
    const channel = (phase: number) => light * (0.62 + 0.42 * Math.cos(t + phase));
    const colour = [channel(0), channel(2.1), channel(4.2), haze ? 45 : 150];
    records.set([...colour, 255, 128, 128, 128], i * recordBytes + 24);
  }
  const framing: Framing = { centre: [0, 0, 0], radius: 1.75, distance: 5.25 };
  return { records: new Uint8Array(records.buffer), ...framing, up: 1 };
}
