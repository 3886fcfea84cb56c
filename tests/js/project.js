import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

export const root = join(import.meta.dirname, "../..");
export const built = join(root, "build/js");

/** An empty folder outside the checkout, until the tests end. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "upsweep-"));
  after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A new project that has installed the packed tarball, and `others`, by default at the checkout's versions. */
export function createProject(...others) {
  const folder = temporaryFolder();
  const pins = JSON.parse(readFileSync(join(root, "package.json"), "utf8")).devDependencies;
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  const packages = [
    join(built, "upsweep.tgz"),
    ...others.map((name) => (name in pins ? `${name}@${pins[name]}` : name)),
  ];
  const flags = [
    "--prefer-offline",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
    "--loglevel=error",
  ];
  execFileSync("npm", ["install", ...flags, ...packages], { cwd: folder });
  return folder;
}
