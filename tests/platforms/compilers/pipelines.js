// Makes a pipeline of each WGSL file through Dawn, and names the file first. The driver, which the
// environment chooses, prints its statistics in between.

import { readFileSync, writeSync } from "node:fs";
import { create } from "webgpu";
import { inTintDialect } from "../../tint/dialect.js";

globalThis.dawn = create(["backend=vulkan"]);
const adapter = await globalThis.dawn.requestAdapter();
const limits = ["InvocationsPerWorkgroup", "WorkgroupSizeX", "WorkgroupStorageSize"];
const device = await adapter.requestDevice({
  requiredFeatures: ["subgroups"],
  requiredLimits: Object.fromEntries(
    limits.map((name) => [`maxCompute${name}`, adapter.limits[`maxCompute${name}`]]),
  ),
});
for (const file of process.argv.slice(2)) {
  writeSync(1, `\n=== ${file}\n`);
  const module = device.createShaderModule({ code: inTintDialect(readFileSync(file, "utf8")) });
  await device
    .createComputePipelineAsync({ layout: "auto", compute: { module } })
    .catch((error) => writeSync(1, `${error.message}\n`));
}
process.exit(0);
