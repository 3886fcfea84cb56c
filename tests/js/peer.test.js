import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { built } from "./project.js";

test("the comparison with PlayCanvas validates and times both sides", () => {
  const args = [join(built, "playcanvas.js"), "5001", "--peer", "four-bit"];
  const table = execFileSync(process.execPath, args, { encoding: "utf8" });
  assert.match(table, /^\| 5001( \| [\d.]+){3} \|$/m);
});
