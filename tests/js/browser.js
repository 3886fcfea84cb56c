import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { preview } from "vite";

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = process.env.PATH.split(delimiter).flatMap((at) => names.map((n) => join(at, n)));
  const found = process.env.UPSWEEP_CHROMIUM ?? onPath.find((path) => existsSync(path));
  assert(found, "install Chromium, or set UPSWEEP_CHROMIUM to a Chrome's path");
  return found;
}

// SwiftShader computes and draws, so these tests need no GPU and behave alike everywhere.
const args = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  "--use-webgpu-adapter=swiftshader",
  "--disable-quic",
];
const browser = await chromium.launch({ executablePath: findChromium(), args });
after(() => browser.close());

export const loopback = { host: "127.0.0.1", port: 0 };

/** Serves a folder's files as they are, and returns its address. */
export async function serve(folder) {
  const server = await preview({
    root: dirname(folder),
    configFile: false,
    appType: "mpa",
    build: { outDir: folder },
    preview: loopback,
  });
  after(() => server.close());
  return server.resolvedUrls.local[0];
}

export const phone = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };

/** Opens a page for test `t`, which fails if a script throws. `prelude` runs before the scripts. */
export async function open(t, url, prelude = () => {}, screen = {}) {
  const page = await browser.newPage({ viewport: { width: 960, height: 540 }, ...screen });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.setDefaultTimeout(120_000);
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.addInitScript(prelude);
  await page.goto(url);
  return page;
}

export const withoutWebGpu = () => delete Navigator.prototype.gpu;

/** The text of an element, once it matches. */
export const textOf = (page, selector, hasText = /./) =>
  page.locator(selector, { hasText }).textContent();

export const choose = (page, name, contents) =>
  page.setInputFiles("#open", { name, mimeType: "text/plain", buffer: Buffer.from(contents) });
