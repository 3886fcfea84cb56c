// The installed package in a browser: in a plain page, in a worker, and under Vite.

import assert from "node:assert/strict";
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { build, createServer } from "vite";
import { loopback, open, serve, textOf } from "./browser.js";
import { createProject } from "./project.js";

const project = createProject();
const direct = "./node_modules/upsweep/dist/index.js";
const budget = 173_000;

const sorting = (from) => `
  import { arrays, createContext, requestDevice } from "${from}";
  const gpu = await createContext(await requestDevice());
  const keys = await arrays.sort(gpu, Float32Array.of(2.5, -1, 7, 0));
  const result = keys.join() + (gpu.subgroups ? " with" : " without") + " subgroups";`;
const page = (script) => `<!doctype html><output></output><script type="module">${script};
  document.querySelector("output").textContent = result;</script>`;

const files = {
  "plain.html": page(sorting(direct)),
  "index.html": page(sorting("upsweep")),
  "worker.js": `${sorting(direct)} postMessage(result);`,
  "worker.html": page(`const worker = new Worker("worker.js", { type: "module" });
    const { data: result } = await new Promise((resolve) => (worker.onmessage = resolve))`),
};
for (const [name, text] of Object.entries(files)) writeFileSync(join(project, name), text);

const site = await serve(project);
const vite = { root: project, configFile: false, logLevel: "error" };
const gzipped = (contents) => contents.reduce((sum, bytes) => sum + gzipSync(bytes).length, 0);

async function checkSorts(t, url) {
  const opened = await open(t, url);
  const hasIds = await opened.evaluate(() => navigator.gpu.wgslLanguageFeatures.has("subgroup_id"));
  assert.equal(
    await textOf(opened, "output"),
    `-1,0,2.5,7 ${hasIds ? "with" : "without"} subgroups`,
  );
  return opened;
}

test("a plain page sorts, within the download budget", async (t) => {
  const opened = await checkSorts(t, `${site}plain.html`);
  const urls = await opened.evaluate(() =>
    performance.getEntriesByType("resource").map((r) => r.name),
  );
  const scripts = urls.filter((url) => url.includes("node_modules"));
  const bytes = gzipped(scripts.map((url) => readFileSync(join(project, new URL(url).pathname))));
  t.diagnostic(`${bytes} bytes, gzipped`);
  assert(scripts.length > 0 && bytes <= budget, `${bytes} bytes in ${scripts}`);
});

test("a worker sorts", (t) => checkSorts(t, `${site}worker.html`));

test("a browser whose WGSL lacks subgroup_id does without subgroups", async (t) => {
  const opened = await open(t, `${site}plain.html`, () =>
    Object.defineProperty(navigator.gpu, "wgslLanguageFeatures", { value: new Set() }),
  );
  assert.equal(await textOf(opened, "output"), "-1,0,2.5,7 without subgroups");
});

test("Vite's build sorts, within the download budget", async (t) => {
  await build(vite);
  await checkSorts(t, await serve(join(project, "dist")));
  const bytes = gzipped(globSync(join(project, "dist/**/*.*")).map((path) => readFileSync(path)));
  t.diagnostic(`${bytes} bytes, gzipped`);
  assert(bytes <= budget, `${bytes} bytes`);
});

test("Vite's development server sorts", async (t) => {
  const server = await (await createServer({ ...vite, server: loopback })).listen();
  t.after(() => server.close());
  await checkSorts(t, server.resolvedUrls.local[0]);
});
