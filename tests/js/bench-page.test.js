import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { choose, open, serve, textOf, withoutWebGpu } from "./browser.js";
import { built, temporaryFolder } from "./project.js";

const site = await serve(join(built, "pages"));

const nativeFile = join(temporaryFolder(), "native.json");
const nativeArgs = "bench scan-u32 copy 8 10 --kernels --warm-up 0 --resident-only --json".split(
  " ",
);
execFileSync(process.env.UPSWEEP, [...nativeArgs, nativeFile]);
const native = JSON.parse(readFileSync(nativeFile, "utf8"));

async function pick(page, choices) {
  await page.locator("#run:enabled").waitFor();
  for (const [name, wanted] of Object.entries(choices)) {
    for (const box of await page.locator(`input[name=${name}]`).all()) {
      const differs = (await box.isChecked()) !== wanted.includes(await box.inputValue());
      if (differs) await box.locator("..").click();
    }
  }
}

test("verifies case after case until it is cancelled", async (t) => {
  const page = await open(t, site);
  await page.locator("#verify:enabled").click();
  assert.match(await textOf(page, "#status", /Case [2-9]|Stopped/), /^Case/);
  await page.click("#cancel");
  assert.equal(await textOf(page, "#status", /Cancelled/), "Cancelled.");
  assert(await page.locator("#problem").isHidden());
});

test("runs what was picked, plots it and exports it", async (t) => {
  const page = await open(t, site);
  await pick(page, {
    cases: ["scan-u32", "sort-pairs-u32"],
    algorithms: ["four-bit"],
    bits: ["8"],
  });
  await page.selectOption("#largest", "4K");
  await page.click("#run");
  assert.equal(await textOf(page, "#status", /Finished|Stopped/), "Finished: 4 measured.");
  assert.equal(await page.locator(".uplot canvas").count(), 2);
  assert.deepEqual(await page.locator("#legend span").allTextContents(), [
    "scan-u32",
    "sort-pairs-u32 · four-bit · 8 bits",
  ]);
  assert.match(await textOf(page, "#kernels"), /sort\/pass 1/);
  await page.click("#rows tr");
  assert.equal(await textOf(page, "#breakdown-of"), "scan-u32, 1K elements");

  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#export")]);
  const exported = readFileSync(await download.path(), "utf8");
  const { results, device } = JSON.parse(exported);
  assert.deepEqual(Object.keys(device), Object.keys(native.device));
  assert.deepEqual(
    results.map((row) => row.count),
    [1024, 1024, 4096, 4096],
  );
  assert(results.every((row) => row.validated && row.clock === "gpu" && "cpu_clock_us" in row));
  assert.equal(results[3].algorithm, "four-bit");

  await choose(page, "again.json", exported);
  assert.equal(await textOf(page, "#status", "again"), "again.json: 4 measured.");
});

test("can be cancelled, and keeps what it has", async (t) => {
  const page = await open(t, site);
  await page.click("#run");
  await page.locator("#rows tr").first().waitFor();
  await page.click("#cancel");
  assert.match(await textOf(page, "#status"), /^Cancelled: [1-9]/);
  assert(await page.isEnabled("#run"));
  assert(await page.isEnabled("#export"));

  await pick(page, { cases: [] });
  await page.click("#run");
  assert.equal(await textOf(page, "#problem"), "Choose at least one primitive.");
});

test("without WebGPU, says so and still opens the JSON of upsweep bench", async (t) => {
  const page = await open(t, site, withoutWebGpu);
  assert.match(await textOf(page, "#problem"), /WebGPU is not available.*Try a current/);
  await page.setInputFiles("#open", nativeFile);
  assert.equal(await textOf(page, "#status", "native"), "native.json: 4 measured.");
  assert((await textOf(page, "#device")).startsWith(native.device.name));
  assert.equal(await page.locator("#rows tr").count(), 4);
  assert(await page.isDisabled("#run"));
});

test("opens a version 1 file, whole", async (t) => {
  const page = await open(t, site, withoutWebGpu);
  const path = join(import.meta.dirname, "../bench/report-version-1.json");
  await page.setInputFiles("#open", path);
  assert.match(await textOf(page, "#status", "version-1"), /8 measured, 2 of them failed/);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#export")]);
  const [saved, given] = [await download.path(), path].map((file) =>
    JSON.parse(readFileSync(file)),
  );
  assert.deepEqual(saved, given);
});

test("shows a file's text as text, and names what is wrong with a file", async (t) => {
  const page = await open(t, site);
  const markup = "<img src=x>";
  const [row] = native.results;
  const results = [
    { ...row, case: markup, kernels: [{ label: markup, us: 0 }] },
    { ...row, kernels: undefined, error: markup },
  ];
  await choose(
    page,
    markup,
    `\ufeff${JSON.stringify({ ...native, device: { name: markup }, results })}`,
  );
  for (const id of ["#status", "#device", "#legend", "#kernels", "#rows"])
    await textOf(page, id, markup);
  assert.equal(await page.locator("img").count(), 0);

  const wrong = {
    "cut.json": [JSON.stringify(native).slice(0, 99), /JSON/],
    "newer.json": [JSON.stringify({ ...native, version: 2 }), /version: .*2/],
    "typo.json": [
      JSON.stringify({ ...native, results: [{ ...row, count: "8" }] }),
      /results.0.count/,
    ],
  };
  for (const [name, [contents, cause]] of Object.entries(wrong)) {
    await choose(page, name, contents);
    assert.match(await textOf(page, "#problem", name), cause);
  }
  assert.equal(await page.locator("#rows tr").count(), 2);
});
