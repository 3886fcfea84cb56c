import { createContext, requestDevice } from "upsweep";
import { describeDevice } from "upsweep/bench";
import { messageOf } from "../../src/error.js";
import { byId, endTurn, foldOnPhones, inTurn, onFile, showNoWebGpu, showProblem } from "../dom.js";
import { fitSizes, readChoices, showChoices } from "./choices.js";
import { conditionsOf, formatDevice, formatRows } from "./format.js";
import { showPlots } from "./plots.js";
import { readReport, saveReport, type Checked, type Shown } from "./report-file.js";
import { showTables } from "./tables.js";
import { showVerdicts } from "./verdicts.js";
import type { Job, News } from "./worker.js";

const startButtons = ["run", "verify", "tune"].map((id) => byId(id, HTMLButtonElement));
const cancelButton = byId("cancel", HTMLButtonElement);
const exportButton = byId("export", HTMLButtonElement);
const progress = byId("progress", HTMLProgressElement);
const status = byId("status", HTMLElement);
const settings = byId("settings", HTMLDetailsElement);

/** This machine's GPU, if it has one. */
let own: Shown["device"] | undefined;
/** The latest run or file. */
let shown: Shown | undefined;
/** The latest Verify on this machine. Only another Verify replaces it. */
let checked: Checked | undefined;
/** The job in progress. A benchmark has `rows` of its own, even before they are shown. */
let running: { worker: Worker; rows?: Shown["results"] } | undefined;

function showState(): void {
  for (const button of startButtons) button.disabled = !own || !!running;
  cancelButton.disabled = !running;
  exportButton.disabled = !shown?.results.length && !shown?.verify && !checked;
  showVerdicts(checked, shown?.verify);
}

function show(report: Shown): void {
  shown = report;
  showState();
  byId("results", HTMLElement).hidden = report.results.length === 0;
  if (report.results.length === 0) return;
  byId("device", HTMLElement).textContent = formatDevice(report.device);
  byId("conditions", HTMLElement).textContent = conditionsOf(report);
  showPlots(report.results);
  showTables(report.results);
}

function stop(outcome: string, detail = running?.rows && `${formatRows(running.rows)}.`): void {
  status.textContent = detail ? `${outcome}: ${detail}` : `${outcome}.`;
  running?.worker.terminate();
  running = undefined;
  showState();
}

function hear(news: News): void {
  switch (news.kind) {
    case "started":
      show({ ...news.report, results: running?.rows ?? [] });
      break;
    case "step":
      status.textContent = news.text;
      progress.value = news.share;
      break;
    case "row":
      shown?.results.push(news.row);
      if (shown) show(shown);
      break;
    case "checked":
      checked = news.checked;
      showState();
      break;
    case "tuned":
      byId("tuning", HTMLElement).textContent = news.report;
      byId("profile", HTMLElement).textContent = news.profile;
      byId("tuned", HTMLElement).hidden = false;
      break;
    case "finished":
      progress.value = 1;
      stop(news.outcome, news.detail);
      break;
    case "failed":
      stop("Stopped");
      showProblem(news.text);
  }
}

function start(job: Job): void {
  endTurn();
  showProblem();
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.addEventListener("message", ({ data }: MessageEvent<News>) => {
    if (running?.worker === worker) hear(data);
  });
  worker.addEventListener("error", () => {
    hear({ kind: "failed", text: "The benchmark's worker did not start." });
  });
  worker.postMessage(job);
  running = { worker, rows: "benchmark" in job ? [] : undefined };
  hear({ kind: "step", text: "Opening the device", share: 0 });
  foldOnPhones(settings);
  showState();
}

/** The worker opens its own device. This one only tells what it will find. */
async function showOwnDevice(): Promise<void> {
  await showChoices();
  const device = await requestDevice();
  fitSizes(device);
  own = describeDevice(await createContext(device), navigator.userAgent);
  device.destroy();
  byId("own-device", HTMLElement).textContent = `This GPU: ${formatDevice(own)}`;
  showState();
}

byId("run", HTMLButtonElement).addEventListener("click", () => {
  try {
    start({ benchmark: readChoices() });
  } catch (error) {
    showProblem(messageOf(error));
  }
});
byId("verify", HTMLButtonElement).addEventListener("click", () => {
  start({ verify: { quick: byId("quick", HTMLInputElement).checked } });
});
byId("tune", HTMLButtonElement).addEventListener("click", () => {
  start({ tune: { seconds: 5 } });
});
cancelButton.addEventListener("click", () => {
  stop("Cancelled");
});
exportButton.addEventListener("click", () => {
  const empty = { format: "upsweep-bench", version: 1, device: own ?? { name: "" }, results: [] };
  saveReport({ ...(shown ?? empty), verify: checked ?? shown?.verify });
});
onFile(byId("open", HTMLInputElement), (file) => {
  inTurn(file.name, async (signal) => {
    if (running)
      throw new Error("not opened, since a run is in progress. Wait for it, or cancel it.");
    const report = await readReport(file);
    signal.throwIfAborted();
    foldOnPhones(settings);
    show(report);
    progress.value = 0;
    status.textContent = `${file.name}: ${formatRows(report.results)}.`;
  });
});
showOwnDevice().catch((error: unknown) => {
  byId("own-device", HTMLElement).textContent = "No WebGPU here";
  showNoWebGpu(messageOf(error));
});
