// Compiles every .wgsl file of a folder with Tint, since naga accepts WGSL that browsers refuse.
//
//   ./dev node tests/tint/compile.js build/kernels

import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { create } from "webgpu";
import { inTintDialect } from "./dialect.js";

async function problemsOf(device, code) {
  device.pushErrorScope("validation");
  const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
  const error = await device.popErrorScope();
  return error?.message ?? messages.find(({ type }) => type === "warning")?.message;
}

const folder = process.argv[2] ?? "";
// Only wgpu-native has f64, and only its devices are given such kernels.
const isPortable = (file) => !readFileSync(join(folder, file), "utf8").includes("bitcast<f64>");
const files = folder ? globSync("*.wgsl", { cwd: folder }).filter(isPortable) : [];
if (files.length === 0) {
  console.error(`usage: compile.js FOLDER, with .wgsl files in it; "${folder}" has none`);
  process.exit(1);
}

// Dawn's null back end runs all of Tint's checks, and needs no driver.
globalThis.dawn = create(["backend=null"]);
const adapter = await globalThis.dawn.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: ["subgroups"] });

let failed = 0;
for (const file of files) {
  const path = join(folder, file);
  const problem = await problemsOf(device, inTintDialect(readFileSync(path, "utf8")));
  if (problem === undefined) continue;
  console.error(`${path}: ${problem}`);
  failed += 1;
}
console.log(`${files.length - failed} of ${files.length} kernels compile with Tint`);
device.destroy();
process.exit(failed === 0 ? 0 : 1);
