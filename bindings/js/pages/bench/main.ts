import { createContext, requestDevice } from "upsweep";
import { describeDevice } from "upsweep/bench";
import { messageOf } from "../../src/error.js";
import { byId, onFile, showNoWebGpu, showProblem } from "../dom.js";
import { fitSizes, readChoices, showChoices } from "./choices.js";
import { showPlots } from "./plots.js";
import { readReport, saveReport, type Shown } from "./report-file.js";
import { showTables } from "./tables.js";
import type { Job, News } from "./worker.js";

const runButton = byId("run", HTMLButtonElement);
const verifyButton = byId("verify", HTMLButtonElement);
const cancelButton = byId("cancel", HTMLButtonElement);
const exportButton = byId("export", HTMLButtonElement);
const progress = byId("progress", HTMLProgressElement);
const status = byId("status", HTMLElement);

let shown: Shown = { device: { name: "" }, results: [] };
let verifying = false;
let worker: Worker | undefined;

function show(report: Shown): void {
  shown = report;
  const { device, results } = report;
  const subgroups = device.subgroups ? "with" : "without";
  byId("device", HTMLElement).textContent = `${device.name}, ${subgroups} subgroups`;
  byId("results", HTMLElement).hidden = exportButton.disabled = results.length === 0;
  if (results.length === 0) return;
  showPlots(results);
  showTables(results);
}

function summary(): string {
  const failed = shown.results.filter((row) => row.error !== undefined).length;
  return `${shown.results.length} measured${failed > 0 ? `, ${failed} of them failed` : ""}.`;
}

function stop(text: string): void {
  if (worker) runButton.disabled = verifyButton.disabled = false;
  worker?.terminate();
  worker = undefined;
  cancelButton.disabled = true;
  status.textContent = text;
}

function fail(text: string): void {
  stop("Stopped.");
  showProblem(text);
}

function hear(news: News): void {
  switch (news.kind) {
    case "started":
      progress.max = news.rows;
      show(news.report);
      break;
    case "step":
      status.textContent = news.text;
      break;
    case "row":
      progress.value = shown.results.push(news.row);
      show(shown);
      break;
    case "finished":
      stop(`Finished: ${summary()}`);
      break;
    case "case":
      progress.max = news.total;
      progress.value = news.done;
      status.textContent = news.text;
      break;
    case "verified":
      progress.value = progress.max;
      stop(news.summary);
      break;
    case "wrong":
      showProblem(`${byId("problem", HTMLElement).textContent}${news.text}\n`);
      break;
    case "failed":
      fail(news.text);
  }
}

function start(job: Job): void {
  showProblem();
  const started = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  started.addEventListener("message", ({ data }: MessageEvent<News>) => {
    if (worker === started) hear(data);
  });
  started.addEventListener("error", () => {
    fail("The benchmark's worker did not start.");
  });
  started.postMessage(job);
  worker = started;
  verifying = "verify" in job;
  runButton.disabled = verifyButton.disabled = true;
  cancelButton.disabled = false;
  progress.value = 0;
  status.textContent = "Opening the device";
}

/** The worker opens its own device. This one only tells what it will find. */
async function showDevice(): Promise<void> {
  await showChoices();
  const device = await requestDevice();
  fitSizes(device);
  const described = describeDevice(await createContext(device), navigator.userAgent);
  device.destroy();
  if (shown.results.length === 0) show({ device: described, results: [] });
  runButton.disabled = verifyButton.disabled = false;
}

runButton.addEventListener("click", () => {
  try {
    start({ benchmark: readChoices() });
  } catch (error) {
    showProblem(messageOf(error));
  }
});
verifyButton.addEventListener("click", () => {
  start({ verify: { quick: byId("quick", HTMLInputElement).checked } });
});
cancelButton.addEventListener("click", () => {
  stop(verifying ? "Cancelled." : `Cancelled: ${summary()}`);
});
exportButton.addEventListener("click", () => {
  saveReport(shown);
});
onFile(byId("open", HTMLInputElement), async (file) => {
  show(await readReport(file));
  stop(`${file.name}: ${summary()}`);
});
showDevice().catch((error: unknown) => {
  showNoWebGpu(messageOf(error));
});
