// Runs the tests of consumer/ as a user's code: in another project, on the packed tarball.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, globSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createProject, root } from "./project.js";

const project = createProject("webgpu", "@webgpu/types");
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
  const { status, output } = node(project, tsc, ...flags, "--types", "@webgpu/types", "typed.js");
  assert.equal(status, 0, output);
});

test("without Dawn, the main entry point loads and upsweep/node says what to install", () => {
  const bare = createProject();
  assert.equal(node(bare, "-e", 'import("upsweep")').status, 0);
  assert.match(node(bare, "-e", 'import("upsweep/node")').output, /npm install webgpu/);
});
