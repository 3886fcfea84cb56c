// Runs the programs that Emscripten has built into the folder UPSWEEP_PROGRAMS.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { open, serve } from "../../js/browser.js";

const folder = process.env.UPSWEEP_PROGRAMS;
const site = await serve(folder);

// Dawn keeps Node alive, so the program's one line of output ends it.
const inNode = `
  const { create, globals } = require("webgpu");
  Object.assign(globalThis, globals);
  navigator.gpu = create([]);
  console.log = (line) => process.stdout.write(line, () => process.exit(0));
  var __dirname = require("node:path").dirname(process.argv[1]);
  require("node:vm").runInThisContext(require("node:fs").readFileSync(process.argv[1], "utf8"));`;

const programs = [
  { name: "example/frame", prints: /^2\d{4} of 50000 splats are visible/, complains: /^$/ },
  { name: "late_errors", prints: /^errors came late/, complains: /^upsweep: predicate.*unheard/s },
];
const own = (lines) => lines.match(/^upsweep: .*/ms)?.[0] ?? "";

for (const { name, prints, complains } of programs) {
  test(`${name} under Node`, () => {
    const { stdout, stderr } = spawnSync("node", ["-e", inNode, join(folder, `${name}.js`)], {
      encoding: "utf8",
      timeout: 120_000,
    });
    assert.match(stdout, prints, stderr);
    assert.match(own(stderr), complains);
  });

  test(`${name} in Chromium`, async (t) => {
    const page = await open(t, "about:blank");
    const errors = [];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    const printed = page.waitForEvent("console", (message) => message.type() === "log");
    await page.goto(`${site}${name}.html`);
    assert.match((await printed).text(), prints);
    assert.match(own(errors.join("\n")), complains);
  });
}
