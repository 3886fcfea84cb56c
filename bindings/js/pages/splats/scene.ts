// Splats in the layout of a .splat file: a position and a scale of 3 f32s each, then 4 bytes of
// colour and 4 of rotation.

export type Vector = [number, number, number];

export interface Scene {
  name: string;
  records: Uint8Array;
  count: number;
  centre: Vector;
  radius: number;
  /** 1 where y points up, and -1 where it points down, as in captured scenes. */
  up: number;
}

const recordBytes = 32;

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
  const bytes = new Uint8Array(records.buffer);
  return {
    name: "A generated knot",
    records: bytes,
    count,
    centre: [0, 0, 0],
    radius: 1.75,
    up: 1,
  };
}

const quantile = (values: number[], share: number) =>
  values.sort((a, b) => a - b)[Math.floor(share * (values.length - 1))];

/** `mostBytes` is the device's largest binding. */
export async function readScene(file: File, mostBytes: number): Promise<Scene> {
  const count = file.size / recordBytes;
  if (count === 0 || !Number.isInteger(count)) {
    throw new Error(
      `a .splat file holds records of ${recordBytes} bytes, and this has ${file.size} bytes`,
    );
  }
  if (file.size > mostBytes) {
    throw new Error(
      `it has ${count} splats; this device holds ${Math.floor(mostBytes / recordBytes)}`,
    );
  }
  const records = new Uint8Array(await file.arrayBuffer());
  const floats = new Float32Array(records.buffer);

  // Quantiles of a sample frame the scene, whatever strays it has.
  const taken = Math.min(count, 2000);
  const sample = Array.from({ length: taken }, (_, i) => {
    const at = 8 * Math.floor((i * count) / taken);
    return [...floats.subarray(at, at + 6)];
  }).filter((numbers) => numbers.every(Number.isFinite) && numbers.slice(3).every((s) => s >= 0));
  if (sample.length < 0.9 * taken)
    throw new Error("its positions and scales are not a .splat file's");
  const centre = [0, 1, 2].map((axis) =>
    quantile(
      sample.map((p) => p[axis]),
      0.5,
    ),
  ) as Vector;
  const reach = (p: number[]) =>
    Math.hypot(...centre.map((c, axis) => p[axis] - c)) + Math.max(...p.slice(3));
  return {
    name: file.name,
    records,
    count,
    centre,
    radius: quantile(sample.map(reach), 0.8) || 1,
    up: -1,
  };
}
