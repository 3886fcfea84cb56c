// Runs the tests of consumer/ as a user's code: in another project, on the packed tarball.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, globSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { createProject, root } from "./project.js";

const project = createProject("webgpu", "@webgpu/types", "npyjs");
cpSync(join(import.meta.dirname, "consumer"), project, { recursive: true });

function node(cwd, ...args) {
  // Without this variable, a test file reports in plain text.
  const env = { ...process.env, NODE_TEST_CONTEXT: undefined, UPSWEEP_SOURCE: root };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd,
    env,
    encoding: "utf8",
  });
  return { status, output: stdout + stderr };
}

for (const file of globSync("*.test.js", { cwd: project })) {
  test(file, () => {
    const { status, output } = node(project, "--expose-gc", file);
    assert.equal(status, 0, output);
  });
}

test("the declarations accept right calls and refuse wrong ones", () => {
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  const flags = "--noEmit --strict --allowJs --checkJs --skipLibCheck --module nodenext".split(" ");
  const { status, output } = node(
    project,
    tsc,
    ...flags,
    "--lib",
    "esnext,dom",
    "--types",
    "@webgpu/types",
    "typed.js",
  );
  assert.equal(status, 0, output);
});

test("it installs nothing else; without Dawn it loads, and upsweep/node says what to install", () => {
  const bare = createProject();
  const installed = readdirSync(join(bare, "node_modules")).filter((name) => name[0] !== ".");
  assert.deepEqual(installed, ["upsweep"]);
  assert.equal(node(bare, "-e", 'import("upsweep")').status, 0);
  assert.match(node(bare, "-e", 'import("upsweep/node")').output, /npm install webgpu/);
});

const packed = join(project, "node_modules/upsweep");

test("it holds the manual, whose links all lead somewhere", () => {
  assert.match(readFileSync(join(packed, "docs/primitives/sort.md"), "utf8"), /## Contract/);
  assert.match(readFileSync(join(packed, "README.md"), "utf8"), /\(docs\/primitives\/sort.md\)/);
  for (const page of globSync(join(packed, "**/*.md"))) {
    const prose = readFileSync(page, "utf8").replace(/```[^]*?```/g, "");
    for (const [, target] of prose.matchAll(/\]\((?!\w+:)([^)#]+)/g))
      assert(existsSync(join(dirname(page), target)), `${page} links to ${target}`);
  }
});

test("it sorts with the checkout and its environment out of reach", () => {
  for (const file of globSync(join(packed, "**/*.{js,ts,json}")))
    assert(!readFileSync(file, "utf8").includes(root), `${file} names the checkout`);
  const script = `
    import assert from "node:assert";
    import { readdirSync } from "node:fs";
    import { arrays, createContext, openDevice } from "upsweep/node";
    for (const folder of ${JSON.stringify([root, dirname(process.execPath)])})
      assert.throws(() => readdirSync(folder), { code: "ERR_ACCESS_DENIED" });
    const device = await openDevice();
    console.log((await arrays.sort(await createContext(device), Int32Array.of(3, -1, 2))).join());
    device.destroy();`;
  const fence = ["--permission", `--allow-fs-read=${project}`, "--allow-addons"];
  // A machine without a GPU still needs to be told of a driver.
  const env = { VK_ADD_DRIVER_FILES: process.env.VK_ADD_DRIVER_FILES };
  const options = { cwd: project, env, input: script, encoding: "utf8" };
  const { stdout, stderr } = spawnSync(
    process.execPath,
    [...fence, "--input-type=module"],
    options,
  );
  assert.equal(stdout, "-1,2,3\n", stderr);
});
