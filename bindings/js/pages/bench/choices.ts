// The form that says what to run.

import type { Algorithm } from "upsweep";
import { algorithms, cases, distributions, type Distribution } from "upsweep/bench";
import { byId, element } from "../dom.js";
import { formatSize } from "./format.js";

export interface Choices {
  cases: string[];
  counts: number[];
  variants: { algorithm: Algorithm }[];
  keyBits: number[];
  sources: Distribution[];
  validate: boolean;
}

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

export function showChoices(): void {
  const names = cases.map(({ name }) => name);
  addChips("cases", names, ["scan-u32", "reduce-u32", "sort-keys-u32", "sort-pairs-u32"]);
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
  return {
    cases: chosen("cases", "primitive"),
    counts: sizes.filter((size) => size >= Math.min(...ends) && size <= Math.max(...ends)),
    variants: chosen("algorithms", "algorithm").map((name) => ({ algorithm: name as Algorithm })),
    keyBits: chosen("bits", "key width").map(Number),
    sources: distributions.filter((name) => name === distribution.value),
    validate: byId("validate", HTMLInputElement).checked,
  };
}
