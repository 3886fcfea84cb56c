import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { choose, open, phone, serve, textOf, withoutWebGpu } from "./browser.js";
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

async function exportOf(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#export")]);
  return readFileSync(await download.path(), "utf8");
}

/** Makes the worker's readbacks wrong, or its device get lost at one of them. */
function breakWorker(page, faults) {
  function prelude({ wrong, lostAt }) {
    const { createBuffer } = globalThis.GPUDevice.prototype;
    let readbacks = 0;
    globalThis.GPUDevice.prototype.createBuffer = function (descriptor) {
      const buffer = createBuffer.call(this, descriptor);
      if (!(descriptor.usage & GPUBufferUsage.MAP_READ)) return buffer;
      if (++readbacks === lostAt) this.destroy();
      if (wrong) buffer.getMappedRange = () => new ArrayBuffer(buffer.size);
      return buffer;
    };
  }
  const script = readFileSync(join(built, "pages/bench/worker.js"), "utf8");
  const body = `(${prelude})(${JSON.stringify(faults)});${script}`;
  return page.route("**/worker.js", (route) =>
    route.fulfill({ body, contentType: "text/javascript" }),
  );
}

const reportOf = (results, more) => JSON.stringify({ ...native, results, ...more });

test("verifies case after case until it is cancelled, and a file does not end that", async (t) => {
  const page = await open(t, site);
  await page.locator("#verify:enabled").click();
  await page.setInputFiles("#open", nativeFile);
  assert.match(await textOf(page, "#problem"), /native.json: not opened.*in progress/);
  assert.match(await textOf(page, "#status", /Case [2-9]|Stopped/), /^Case/);
  await page.click("#cancel");
  assert.equal(await textOf(page, "#status", /Cancelled/), "Cancelled.");
  assert.match(await textOf(page, "#verdicts"), /[1-9] cases, 0 failed$/);
});

test("Verify's failures outlast a lost device and a file, under their own GPU's name", async (t) => {
  const page = await open(t, site);
  await breakWorker(page, { wrong: true, lostAt: 2 });
  await choose(page, "theirs.json", reportOf(native.results, { device: { name: "Theirs" } }));
  await textOf(page, "#status", "theirs");
  await page.locator("#verify:enabled").click();
  assert.match(await textOf(page, "#problem"), /the device is lost/);
  assert.equal(await textOf(page, "#status"), "Stopped.");
  const verdict = await textOf(page, "#verdicts");
  assert.match(verdict, /FAILED case 0[^]*reproduce[^]*FAILED case 1[^]*lost/);
  assert.doesNotMatch(verdict + (await textOf(page, "header")), /Theirs/);
  const top = async (id) => (await page.locator(id).boundingBox()).y;
  assert((await top("#verdicts")) < (await top("#device")));

  await page.setInputFiles("#open", nativeFile);
  await textOf(page, "#status", "native");
  assert.equal(await textOf(page, "#verdicts"), verdict);
  const exported = await exportOf(page);
  assert.deepEqual(
    JSON.parse(exported).verify.failures.map((failure) => failure.case),
    [0, 1],
  );
  await page.reload();
  await choose(page, "sent.json", JSON.stringify({ ...JSON.parse(exported), results: [] }));
  assert.match(await textOf(page, "#verdicts"), /in the file[^]*FAILED case 1/);
});

test("a run that loses its device stops, and says so", async (t) => {
  const page = await open(t, site);
  await breakWorker(page, { lostAt: 1 });
  await page.click("#run");
  assert.match(await textOf(page, "#status", /Finished|Stopped/), /^Stopped: 1 measured, 1 of/);
  assert.match(await textOf(page, "#problem"), /the device is lost/);
});

test("labels only the algorithms that ran; cancelling the next run counts its own rows", async (t) => {
  const page = await open(t, site);
  const algorithms = ["single-pass", "hierarchical", "onesweep"];
  await pick(page, { cases: ["reduce-u32"], algorithms, bits: ["8", "16"] });
  await page.selectOption("#largest", "1K");
  await page.click("#run");
  assert.equal(await textOf(page, "#status", /Finished|Stopped/), "Finished: 1 measured.");
  assert.deepEqual(await page.locator("#legend span").allTextContents(), ["reduce-u32"]);
  assert.doesNotMatch(await exportOf(page), /forced|key_bits/);

  await page.evaluate(() => ["#run", "#cancel"].map((id) => document.querySelector(id).click()));
  assert.equal(await textOf(page, "#status"), "Cancelled: 0 measured.");
  assert.equal(await page.locator("#rows tr").count(), 1);
});

test("shows a file's conditions", async (t) => {
  const page = await open(t, site, withoutWebGpu);
  const results = ["a=1", "a=2"].map((thresholds) => ({ ...native.results[0], thresholds }));
  const options = { offset: 3, gpu_count: true, silence: 0 };
  await choose(page, "odd.json", reportOf(results, { options }));
  assert.match(await textOf(page, "#conditions"), /^offset: 3 · gpu count: true · Upsweep/);
  assert.equal(await page.locator("#legend span").count(), 2);
});

test("plots times that are too short to tell, or very long", async (t) => {
  const page = await open(t, site, withoutWebGpu);
  const results = [1e-30, 1e-3, 1e12].flatMap((us) =>
    [1, 2 ** 32].map((count) => ({ ...native.results[0], case: `${us}`, count, resident_us: us })),
  );
  await choose(page, "extremes.json", reportOf(results));
  assert.equal(await textOf(page, "#status", "extremes"), "extremes.json: 6 measured.");
});

/** Without WebGPU, and with a list of the text on each canvas. */
function watchText() {
  delete Navigator.prototype.gpu;
  const { prototype } = CanvasRenderingContext2D;
  const { fillText, clearRect } = prototype;
  prototype.clearRect = function (...area) {
    this.canvas.texts = [];
    clearRect.apply(this, area);
  };
  prototype.fillText = function (text, x, y) {
    if (text) this.canvas.texts.push({ text, x, y, half: this.measureText(text).width / 2 });
    fillText.call(this, text, x, y);
  };
}

test("on a phone, the explanation and the times show, and plots can be read", async (t) => {
  const page = await open(t, site, watchText, phone);
  const box = (selector) => page.locator(selector).first().boundingBox();
  await textOf(page, "#problem");
  const problem = await box("#problem");
  assert(problem.y + problem.height < phone.viewport.height);

  const counts = [1024, 1500, 2 ** 12, 100_000, 2 ** 24, 2 ** 25, 50 * 2 ** 20];
  const series = [..."123456789"];
  const results = series.flatMap((n) =>
    counts.map((count) => ({
      ...native.results[0],
      case: `sort-pairs-tile-depth-${n}`,
      algorithm: "reduce-then-scan",
      count,
      resident_us: n * count,
    })),
  );
  await choose(page, "nine.json", reportOf(results));
  await textOf(page, "#status", "nine");
  for (const cell of await page.locator("#rows tr:first-child td, #kernels td").all()) {
    const { x, width } = await cell.boundingBox();
    assert(x + width <= phone.viewport.width, `"${await cell.textContent()}" is off the screen`);
  }

  const texts = await page.locator("#time canvas").evaluate((canvas) => canvas.texts);
  assert.deepEqual(
    texts.map(({ text }) => text).filter((text) => /^\d$/.test(text)),
    series,
  );
  const sizes = texts.filter(({ y }) => y === texts.find(({ text }) => text === "1K").y);
  assert(sizes.length >= 3);
  for (const [i, { x, half, text }] of sizes.slice(1).entries())
    assert(x - half > sizes[i].x + sizes[i].half, `${text} overprints ${sizes[i].text}`);
  const colours = await page
    .locator("#legend i")
    .evaluateAll((dots) => dots.map((dot) => dot.style.background));
  assert.equal(new Set(colours).size, 9);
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

  const exported = await exportOf(page);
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
  assert.deepEqual(JSON.parse(await exportOf(page)), JSON.parse(readFileSync(path)));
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
    "slow.json": [reportOf([{ ...row, resident_us: 1e300 }]), /results.0.resident_us/],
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

test("tunes in its worker, and shows the profile", async (t) => {
  const page = await open(t, site, () => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (job) {
      postMessage.call(this, {
        tune: { ...job.tune, seconds: 0.1, workloads: ["sort-pairs"], maxLog2: 10 },
      });
    };
  });
  await page.locator("#tune:enabled").click();
  assert.equal(await textOf(page, "#status", /Tuned|Stopped/), "Tuned.");
  assert.match(await textOf(page, "#tuning"), /sort-pairs: tried \d+ .*\n +2\^10: built in \d/);
  assert.doesNotMatch(await textOf(page, "#tuning"), /left out/);
  assert.match(await textOf(page, "#profile"), /^upsweep-profile 2\nadapter google swiftshader/);
});
