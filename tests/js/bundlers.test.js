// The installed package in a browser: in a plain page, in a worker, and under Vite.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { build, createServer } from "vite";
import { loopback, open, serve, textOf } from "./browser.js";
import { createProject } from "./project.js";

const project = createProject();
const direct = "./node_modules/upsweep/dist/index.js";
const budget = 134_000;

const sorting = (from) => `
  import { arrays, createContext, requestDevice } from "${from}";
  const gpu = await createContext(await requestDevice());
  const keys = await arrays.sort(gpu, Float32Array.of(2.5, -1, 7, 0));
  const result = keys.join() + (gpu.subgroups ? " with" : " without") + " subgroups";`;
const page = (script) => `<!doctype html><output></output><script type="module">${script};
  document.querySelector("output").textContent = result;</script>`;

const summing = `
  import { arrays, createContext, requestDevice } from "upsweep";
  const sum = requestDevice().then(createContext).then((gpu) => arrays.reduce(gpu, Uint32Array.of(1, 2)));`;

const files = {
  "sums.js": `${summing} sum.then(postMessage);`,
  "sums.html": page(`${summing}
    const worker = new Worker(new URL("./sums.js", import.meta.url), { type: "module" });
    const { data } = await new Promise((resolve) => (worker.onmessage = resolve));
    const result = [await sum, data].join()`),
  "plain.html": page(sorting(direct)),
  "index.html": page(sorting("upsweep")),
  "worker.js": `${sorting(direct)} postMessage(result);`,
  "worker.html": page(`const worker = new Worker("worker.js", { type: "module" });
    const { data: result } = await new Promise((resolve) => (worker.onmessage = resolve))`),
};
for (const [name, text] of Object.entries(files)) writeFileSync(join(project, name), text);

const site = await serve(project);
const vite = { root: project, configFile: false, logLevel: "error" };

/** Checks the size of the scripts that a page has fetched from `folder`. */
async function checkDownload(t, opened, folder) {
  const urls = await opened.evaluate(() =>
    performance.getEntriesByType("resource").map((r) => r.name),
  );
  const scripts = urls.filter((url) => url.endsWith(".js"));
  const size = (url) => gzipSync(readFileSync(join(folder, new URL(url).pathname))).length;
  const bytes = scripts.reduce((sum, url) => sum + size(url), 0);
  t.diagnostic(`${bytes} bytes, gzipped`);
  assert(scripts.length > 0 && bytes <= budget, `${bytes} bytes in ${scripts}`);
}

async function checkSorts(t, url) {
  const opened = await open(t, url);
  const hasIds = await opened.evaluate(() => navigator.gpu.wgslLanguageFeatures.has("subgroup_id"));
  assert.equal(
    await textOf(opened, "output"),
    `-1,0,2.5,7 ${hasIds ? "with" : "without"} subgroups`,
  );
  return opened;
}

/** A page and its worker both load the rest of the core. */
async function checkSums(t, folder) {
  assert.equal(await textOf(await open(t, `${folder}sums.html`), "output"), "3,3");
}

test("a plain page sorts, within the download budget", async (t) => {
  await checkDownload(t, await checkSorts(t, `${site}plain.html`), project);
});

test("a worker sorts", (t) => checkSorts(t, `${site}worker.html`));

test("a browser whose WGSL lacks subgroup_id does without subgroups", async (t) => {
  const opened = await open(t, `${site}plain.html`, () =>
    Object.defineProperty(navigator.gpu, "wgslLanguageFeatures", { value: new Set() }),
  );
  assert.equal(await textOf(opened, "output"), "-1,0,2.5,7 without subgroups");
});

test("Vite's build sorts, within the download budget", async (t) => {
  const input = ["index.html", "sums.html"].map((name) => join(project, name));
  await build({ ...vite, build: { rollupOptions: { input } } });
  const built = await serve(join(project, "dist"));
  await checkDownload(t, await checkSorts(t, built), join(project, "dist"));
  await checkSums(t, built);
});

test("Vite's development server sorts", async (t) => {
  const server = await (await createServer({ ...vite, server: loopback })).listen();
  t.after(() => server.close());
  await checkSorts(t, server.resolvedUrls.local[0]);
  await checkSums(t, server.resolvedUrls.local[0]);
});

test("a second part that cannot be fetched is an UpsweepError, and sorts go on", async (t) => {
  const page = await open(t, `${site}plain.html`);
  await page.route("**/rest-*.js", (route) => route.abort());
  const [error, sorted] = await page.evaluate(async (url) => {
    const { arrays, createContext, requestDevice } = await import(url);
    const [gpu, keys] = [await createContext(await requestDevice()), Uint32Array.of(2, 1)];
    return [await arrays.scan(gpu, keys).catch(String), String(await arrays.sort(gpu, keys))];
  }, direct);
  assert.match(error, /^UpsweepError: .*rest-.*upsweep\/all/);
  assert.equal(sorted, "1,2");
});
