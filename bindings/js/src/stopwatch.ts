import { download } from "./buffers.js";
import { submit, usage } from "./webgpu.js";

/** The most spans that one query set can time. */
export const maxSpans = 2048;

/** The middle one of `samples`, or the upper of the middle two. Zero if there are none. */
export function median(samples: readonly number[]): number {
  return samples.toSorted((a, b) => a - b).at(samples.length >> 1) ?? 0;
}

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/** The step that the spans' timestamps are rounded to, in nanoseconds. */
export const tickOf = (nanoseconds: readonly number[]): number => nanoseconds.reduce(gcd, 0);
/** From here up, rounding hides a short span. */
export const coarseTick = 10_000;

/**
 * The typical one of some spans, in µs. Browsers round timestamps to as much as 100 µs, which
 * makes a short span's median meaningless. The rounding cancels in their mean.
 */
export function typical(nanoseconds: readonly number[]): number {
  const middle = median(nanoseconds);
  const tick = tickOf(nanoseconds);
  const coarse = tick >= coarseTick && middle < 20 * tick;
  const sum = nanoseconds.reduce((a, b) => a + b, 0);
  return (coarse ? sum / nanoseconds.length : middle) / 1000;
}

/**
 * Submits what `record` records and returns `spans` durations in nanoseconds. Span i runs from the
 * query set's timestamp 2i to 2i + 1.
 */
export async function timeSpans(
  device: GPUDevice,
  spans: number,
  record: (encoder: GPUCommandEncoder, querySet: GPUQuerySet) => void,
): Promise<number[]> {
  const querySet = device.createQuerySet({ type: "timestamp", count: 2 * spans });
  const ticks = device.createBuffer({
    size: 16 * spans,
    usage: usage.queryResolve | usage.copySrc,
  });
  try {
    await submit(device, (encoder) => {
      record(encoder, querySet);
      encoder.resolveQuerySet(querySet, 0, 2 * spans, ticks, 0);
    });
    const times = await download(device, ticks, BigInt64Array);
    // A GPU may reset its counter at any time.
    const duration = (i: number) => Math.max(Number(times[2 * i + 1] - times[2 * i]), 0);
    return Array.from({ length: spans }, (_, i) => duration(i));
  } finally {
    querySet.destroy();
    ticks.destroy();
  }
}
