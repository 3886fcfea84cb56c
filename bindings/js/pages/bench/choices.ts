// The form that says what to run.

import { names, type Selection } from "upsweep/bench";
import { byId, element } from "../dom.js";
import { formatSize } from "./format.js";

export interface Choices {
  selection: Selection;
  validate: boolean;
}

const algorithms = "auto single-pass hierarchical onesweep reduce-then-scan four-bit".split(" ");
const sizes = [10, 12, 14, 16, 18, 20, 22, 24, 25].map((log2) => 2 ** log2).concat(50 * 2 ** 20);
const smallest = byId("smallest", HTMLSelectElement);
const largest = byId("largest", HTMLSelectElement);
const distribution = byId("distribution", HTMLSelectElement);

function addChips(name: string, values: readonly string[], chosen: string[]): void {
  const chips = values.map((value) => {
    const box = element("input", {
      type: "checkbox",
      name,
      value,
      checked: chosen.includes(value),
    });
    return element("label", { className: "chip" }, box, value);
  });
  byId(name, HTMLElement).replaceChildren(...chips);
}

export async function showChoices(): Promise<void> {
  const { cases, distributions } = await names();
  addChips("cases", cases, ["scan-u32", "reduce-u32", "sort-keys-u32", "sort-pairs-u32"]);
  addChips("algorithms", algorithms, ["auto"]);
  addChips("bits", ["4", "8", "12", "16", "20", "24", "28", "32"], ["32"]);
  distribution.append(...distributions.map((name) => new Option(name)));
  for (const select of [smallest, largest]) {
    select.append(...sizes.map((size) => new Option(formatSize(size), String(size))));
  }
}

/** Offers the sizes whose 32-bit elements fit in a binding. */
export function fitSizes({ limits, adapterInfo }: GPUDevice): void {
  const most = Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize) / 4;
  for (const option of [...smallest.options, ...largest.options]) {
    option.disabled = Number(option.value) > most;
  }
  largest.value = String(adapterInfo.isFallbackAdapter ? 2 ** 16 : 2 ** 22);
}

export function readChoices(): Choices {
  const form = new FormData(byId("choices", HTMLFormElement));
  const chosen = (name: string, what: string) => {
    if (!form.has(name)) throw new Error(`Choose at least one ${what}.`);
    return form.getAll(name) as string[];
  };
  const ends = [smallest, largest].map((select) => Number(select.value));
  const counts = sizes.filter((size) => size >= Math.min(...ends) && size <= Math.max(...ends));
  const selection = {
    words: [...chosen("cases", "primitive"), ...counts.map(String)],
    algorithms: chosen("algorithms", "algorithm"),
    keyBits: chosen("bits", "key width").map(Number),
    distributions: distribution.selectedIndex > 0 ? [distribution.value] : [],
  };
  return { selection, validate: byId("validate", HTMLInputElement).checked };
}
