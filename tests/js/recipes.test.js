// Runs the samples of docs/recipes.md in Chromium, with the packed tarball and the real libraries.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { open, serve } from "./browser.js";
import { samplesOf } from "./consumer/samples.js";
import { createProject, root } from "./project.js";

// They are large, so the checkout does not install them.
const libraries = {
  three: "0.188.0",
  "@babylonjs/core": "9.37.1",
  typegpu: "0.12.5",
  "onnxruntime-web": "1.31.1",
};
const project = createProject(...Object.entries(libraries).map((pin) => pin.join("@")));
const samples = samplesOf(readFileSync(join(root, "docs/recipes.md"), "utf8"));

/** A field of a protocol buffer, of fewer than 128 bytes. */
function field(number, ...parts) {
  if (typeof parts[0] === "number") return Buffer.of(number << 3, parts[0]);
  const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.of((number << 3) | 2, bytes.length), bytes]);
}

/** ONNX for `logits = Neg(input)`, on four floats. */
function negatingModel() {
  const type = field(2, field(1, field(1, 1), field(2, field(1, field(1, 4)))));
  const node = field(1, field(1, "input"), field(2, "logits"), field(4, "Neg"));
  const [input, output] = [field(11, field(1, "input"), type), field(12, field(1, "logits"), type)];
  const graph = field(7, node, field(2, "negate"), input, output);
  return Buffer.concat([field(1, 8), graph, field(8, field(2, 13))]);
}

const folder = join(project, "site");
const runtime = "ort-wasm-simd-threaded.asyncify.wasm";
cpSync(join(project, "node_modules/onnxruntime-web/dist", runtime), join(folder, runtime));
writeFileSync(join(folder, "model.onnx"), negatingModel());
writeFileSync(join(folder, "index.html"), "<!doctype html><canvas></canvas>");
const site = await serve(folder);

/** Keeps what a sample logs, the devices that it opens, and WebGPU's errors on them. */
function watch() {
  const seen = (globalThis.seen = { logged: [], devices: [], errors: [] });
  globalThis.checkLogged = (value, expected) => seen.logged.push([[...value], expected]);
  const { prototype } = globalThis.GPUAdapter;
  const { requestDevice } = prototype;
  prototype.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, descriptor);
    device.addEventListener("uncapturederror", ({ error }) => seen.errors.push(error.message));
    seen.devices.push({ subgroups: device.features.has("subgroups") });
    return device;
  };
}

for (const [index, name] of Object.keys(libraries).entries()) {
  test(name, async (t) => {
    const { code } = samples.find((sample) => sample.code.includes(`from "${name}`));
    const outfile = join(folder, `${index}.js`);
    const stdin = { contents: code, resolveDir: project };
    await build({ stdin, outfile, bundle: true, format: "esm", logLevel: "error" });

    const page = await open(t, site, watch);
    const { logged, devices, errors } = await page.evaluate(
      (url) => import(url).then(() => globalThis.seen),
      `${site}${index}.js`,
    );
    assert.deepEqual({ devices, errors }, { devices: [{ subgroups: true }], errors: [] });
    assert(logged.length > 0);
    for (const [value, expected] of logged) assert.deepEqual(value, expected);
  });
}
