// Only type-checked, against the package's declarations.

import { arrays, benchmark, createBuffer, createContext } from "upsweep";
import { openDevice } from "upsweep/node";

const gpu = await createContext(await openDevice());
const keys = createBuffer(gpu.device, 64);
const sort = await gpu.sort({ key: "f32", order: "descending" });
sort.scratch({ keys: "keys", count: { buffer: "count", capacity: 16 } });

/** @type {number} */
export const time = (await benchmark(gpu, await sort.bind({ keys, count: { buffer: keys } }))).us;
/** @type {bigint} */
export const sum = await arrays.reduce(gpu, new BigInt64Array(1));
/** @type {{ value: number, index: number }} */
export const peak = await arrays.reduce(gpu, new Float32Array(1), { op: "argmax" });
/** @type {import("upsweep").arrays.ScanOptions} */
const options = { exclusive: true };
/** @type {Float32Array} */
export const sums = await arrays.scan(gpu, new Float32Array(1), options);
/** @type {number} */
export const runs = (await arrays.call(gpu, "unique", {}, { keys: new Uint32Array(1) }))
  .outputCount;
/** @type {import("upsweep").RunsArgs & import("upsweep").ReorderArgs} */
export const shared = { keys, count: 1 };
/** @type {Float16Array} */
export const halves = await arrays.sort(gpu, new Float16Array(1));
/** @type {Float32Array} */
export const widened = await arrays.scan(gpu, halves);
const pairs = await gpu.sort({ value: "u32" });
await pairs.bind({ keys, values: keys, count: { capacity: 16 } });

// @ts-expect-error The descriptor has values, and the call has none.
await pairs.bind({ keys, count: 1 });
// @ts-expect-error The same for a payload.
await (await gpu.select({ payload: 8 })).bind({ input: keys, count: 1 });
// @ts-expect-error A misspelt option.
await gpu.sort({ value: "u32", ordre: "descending" });
// @ts-expect-error A misspelt argument.
await arrays.call(gpu, "sort", { value: "u32" }, { key: new Uint32Array(1) });
// @ts-expect-error There is no such type.
await gpu.sort({ key: "float" });
// @ts-expect-error The count is missing.
await sort.bind({ keys });
// @ts-expect-error A name stands for a buffer only in scratch().
await sort.bind({ keys: "keys", count: 1 });
