import type { Row } from "upsweep/bench";
import { byId, element } from "../dom.js";
import { bandwidth, formatNumber, formatSize, formatTime, seriesOf, timesOf } from "./format.js";

const cells = (...contents: (Node | string)[]) =>
  contents.map((content) => element("td", {}, content));

function showKernels(row?: Row): void {
  const kernels = row?.kernels ?? [];
  byId("breakdown", HTMLElement).hidden = kernels.length === 0;
  if (!row) return;
  byId("breakdown-of", HTMLElement).textContent =
    `${seriesOf(row)}, ${formatSize(row.count)} elements`;
  const longest = Math.max(...kernels.map(({ us }) => us));
  const lines = kernels.map(({ label, us }) => {
    const bar = element("div", { className: "bar" });
    bar.style.width = `${(100 * us) / (longest || 1)}%`;
    return element("tr", {}, ...cells(label, formatTime(us), bar));
  });
  byId("kernels", HTMLElement).replaceChildren(...lines);
}

function outcome(row: Row): HTMLElement[] {
  if (row.error !== undefined)
    return [element("td", { className: "failed", colSpan: 5 }, row.error)];
  const { gpu, cpu } = timesOf(row);
  return cells(
    row.algorithm === "auto" ? "" : (row.algorithm ?? ""),
    formatTime(gpu),
    formatTime(cpu),
    formatNumber(bandwidth(row, row.resident_us)),
    // `upsweep bench` validates every row, and does not say so.
    row.validated === false ? "not checked" : "✓ right",
  );
}

let chosen: Row | undefined;

/** The kernels are those of the row last chosen, or else of the last that has any. */
export function showTables(rows: Row[]): void {
  const current = rows.find((row) => row === chosen) ?? rows.findLast((row) => row.kernels);
  const lines = rows.map((row, index) => {
    const choose = () => {
      chosen = row;
      showTables(rows);
      (body.children[index] as HTMLElement).focus();
    };
    const properties = {
      tabIndex: 0,
      ariaCurrent: String(row === current),
      onclick: choose,
      onkeydown: ({ key }: KeyboardEvent) => {
        if (key === "Enter") choose();
      },
    };
    return element(
      "tr",
      properties,
      ...cells(seriesOf(row), formatSize(row.count)),
      ...outcome(row),
    );
  });
  const body = byId("rows", HTMLElement);
  body.replaceChildren(...lines);
  showKernels(current);
}
