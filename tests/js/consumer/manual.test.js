// Runs each JavaScript sample of the manual as a module of its own. In a sample, the comment of
// `console.log(value); // EXPECTED` is checked, with typed arrays written as plain ones.

import assert from "node:assert/strict";
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, mock, test } from "node:test";
import * as upsweep from "upsweep/node";
import { samplesOf } from "./samples.js";
import { device, gpu, input, output } from "./support.js";

const root = process.env.UPSWEEP_SOURCE;

function plain(value) {
  if (ArrayBuffer.isView(value) || Array.isArray(value)) return Array.from(value, plain);
  if (typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, plain(part)]));
}

// What a sample may take for granted, besides `encoder`.
Object.assign(globalThis, upsweep, {
  device,
  gpu,
  depths: output(4),
  indices: output(4),
  visible: input(Uint32Array.of(3)),
  checkLogged: (value, expected) => assert.deepEqual(plain(value), expected),
});

// A device that a sample leaves open would keep Node running.
const opened = mock.method(globalThis.GPUAdapter.prototype, "requestDevice");
after(async () => {
  for (const { result } of opened.mock.calls) (await result).destroy();
});

// The recipes need a browser, and have their own test.
const pages = globSync(["README.md", "docs/**/*.md"], { cwd: root, exclude: ["**/recipes.md"] });
assert(pages.length > 0);

for (const page of pages) {
  for (const { line, code } of samplesOf(readFileSync(join(root, page), "utf8"))) {
    test(`${page}:${line}`, async () => {
      const file = `./${page.replace(/\W/g, "-")}-${line}.js`;
      writeFileSync(file, "\n".repeat(line - 1) + code);
      const encoder = (globalThis.encoder = device.createCommandEncoder());
      await import(file);
      await upsweep.submit(device, () => device.queue.submit([encoder.finish()]));
    });
  }
}
